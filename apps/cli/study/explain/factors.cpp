#include "apps/cli/study/explain/factors.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "apps/cli/catalogue/key_reference.hpp"
#include "platform/core/error.hpp"
#include "platform/text/text.hpp"
#include "platform/text/wildcards.hpp"

namespace nearside::decision {
namespace {

/// Nothing for a word or zero, or for a list of anything but times, rates or powers.
std::vector<Amount> scalable(const UsedValue& value) try {
  std::vector<Amount> amounts;
  for (const std::string& item : list_items(value.text)) amounts.push_back(Amount::parse(item));
  const auto is_zero = [](const Amount& amount) { return amount.number == 0; };
  if (std::all_of(amounts.begin(), amounts.end(), is_zero)) return {};
  const Dimension kind = amounts.front().worth.dimension;
  if (starts_with(value.text, "[") && (kind == dimension::number || kind == dimension::size))
    return {};
  return amounts;
} catch (const ValueError&) {
  return {};
}

bool is_in_a_family(const std::string& key) {
  return matches_any(key, {"*.cpi.*", "*.operations.*", "*disk.power.*", "*disk.seek.shortest",
                           "*disk.seek.average", "*disk.seek.longest"});
}

/// Of a component that a scenario adds. Only its author knows which of those matter.
bool is_of_an_addition(const std::string& key) {
  static const std::vector<std::string> built_in = all_keys();
  const std::string group = key.substr(0, key.find('.') + 1);
  return group != "drives." &&
         std::none_of(built_in.begin(), built_in.end(),
                      [&group](const std::string& known) { return starts_with(known, group); });
}

bool is_main(const UsedValue& value, const std::set<std::string>& workloads) {
  // A preset has the overheads of many workloads.
  if (starts_with(value.key, "overhead."))
    return workloads.count(value.key.substr(value.key.find('.') + 1)) > 0;
  // A second drive makes an array, which is another design.
  if (matches_any(value.key, {"drive.count", "drives.*.count"}) &&
      !matches_any(value.key, {"*.queues.count"}))
    return value.text != "1";
  if (value.source == "fitted" || is_of_a_script(value.key) || is_in_a_family(value.key) ||
      is_of_an_addition(value.key))
    return true;
  if (matches_any(value.key, {"*.dram.*_power"})) return false;
  return matches_any(value.key, {"tenants.*.rate",
                                 "tenants.*.rate_iops",
                                 "*.cores",
                                 "*.clock",
                                 "*.width",
                                 "*bandwidth",
                                 "*ssd.channels",
                                 "*ssd.dies",
                                 "*ssd.read_time",
                                 "*ssd.program_time",
                                 "*disk.rpm",
                                 "network.latency",
                                 "network.nic.cycles_per_byte",
                                 "system.stripes_in_flight",
                                 "*.dynamic_power",
                                 "*.static_power",
                                 "*.base_power",
                                 "*ssd.read_power",
                                 "*pcie.energy",
                                 "*ssd.channel_energy"});
}

/// Of those that matter only on a drive with zones or compression, if the run has one.
bool is_of_an_interface(const UsedValue& value, const std::vector<UsedValue>& all) {
  const auto drive_has = [&](const char* key, const char* text) {
    const std::string full = value.key.substr(0, value.key.rfind("ssd.")) + key;
    return std::any_of(all.begin(), all.end(), [&](const UsedValue& other) {
      return other.key == full && other.text == text;
    });
  };
  if (matches_any(value.key, {"*ssd.erase_time", "*ssd.zones.reset_time"}))
    return drive_has("ssd.interface", "zoned");
  return matches_any(value.key, {"*ssd.compression.latency", "*ssd.compression.power"}) &&
         drive_has("ssd.compression.enabled", "true");
}

std::string why_it_gives_none(const std::string& pattern, const Trial& baseline) {
  std::vector<std::string> keys;
  for (const UsedValue& value : baseline.values) {
    if (matches_any(value.key, {pattern}))
      return fmt::format("{} is {}, which cannot be halved or doubled; give it a number with --set",
                         value.key, in_quotes(value.text));
    keys.push_back(value.key);
  }
  return "this run has no key like " + in_quotes(pattern) +
         suggestion(pattern, keys, "; the scenario's --check lists them");
}

bool is_a_guess(const UsedValue& value, Dimension kind, const std::set<std::string>& workloads) {
  if ((value.source != "assumed" && value.source != "fitted") || kind == dimension::size)
    return false;
  if (is_of_a_script(value.key)) return true;
  if (matches_any(value.key, {"workload.*", "trace.*", "tenants.*", "*.count", "*.rated_*",
                              "system.stripes_in_flight"}))
    return false;
  return kind != dimension::number || is_main(value, workloads) ||
         matches_any(value.key, {"*cycles*", "*operations", "*latency*", "*rate", "*rate.*",
                                 "*variation", "*jitter", "*.outstanding_misses"});
}

/// The predicate gets a value and its first number.
template <class Predicate>
std::vector<Factor> factors_where(const Trial& baseline, Predicate is_wanted) {
  std::vector<Factor> factors;
  for (const UsedValue& value : baseline.values) {
    const std::vector<Amount> amounts = scalable(value);
    if (amounts.empty() || !is_wanted(value, amounts.front())) continue;
    const std::string name =
        is_in_a_family(value.key) ? value.key.substr(0, value.key.rfind('.')) + ".*" : value.key;
    // The values come sorted by key, so a family's are together.
    if (factors.empty() || factors.back().name != name) factors.push_back({name, value.source, {}});
    Factor& factor = factors.back();
    factor.members.push_back({value.key, amounts});
    if (!factor.is_uncertain() || value.source == "assumed") factor.source = value.source;
  }
  return factors;
}

}  // namespace

Changes Factor::changed(
    const std::function<double(const std::string& key, const Amount&)>& change) const {
  Changes changes;
  for (const Member& member : members) {
    std::vector<std::string> texts;
    texts.reserve(member.values.size());
    for (const Amount& value : member.values)
      texts.push_back(value.with_number(change(member.key, value)).text());
    changes.emplace_back(
        member.key, texts.size() == 1 ? texts.front() : fmt::format("[{}]", fmt::join(texts, ",")));
  }
  return changes;
}

Changes Factor::times(double multiple) const {
  return changed([multiple](const std::string& /*key*/, const Amount& value) {
    return value.number * multiple;
  });
}

Changes Factor::rounded_times(double multiple) const {
  return changed([multiple](const std::string& /*key*/, const Amount& value) {
    const double exact = value.number * multiple;
    return value.number == std::floor(value.number) ? std::ceil(exact) : exact;
  });
}

bool is_of_a_script(const std::string& key) {
  return matches_any(key, {"script.*", "tenants.*.set.script.*"});
}

std::string values_in_words(const Changes& changes) {
  const std::string& first = changes.front().second;
  const auto is_alike = [&first](const Coordinate& change) { return change.second == first; };
  return std::all_of(changes.begin(), changes.end(), is_alike) ? first : "various";
}

std::vector<Factor> main_factors(const Trial& baseline) {
  return factors_where(baseline, [&baseline](const UsedValue& value, const Amount& /*first*/) {
    return is_main(value, baseline.workloads) || is_of_an_interface(value, baseline.values);
  });
}

std::vector<Factor> uncertain_factors(const Trial& baseline,
                                      const std::set<std::string>& left_out) {
  return factors_where(baseline, [&](const UsedValue& value, const Amount& first) {
    return left_out.count(value.key) == 0 &&
           is_a_guess(value, first.worth.dimension, baseline.workloads);
  });
}

std::vector<Factor> named_factors(const Trial& baseline, const std::string& patterns) {
  const std::vector<std::string_view> listed = split_list(patterns);
  const std::vector<std::string> wanted(listed.begin(), listed.end());
  std::vector<Factor> factors;
  for (const UsedValue& value : baseline.values) {
    const std::vector<Amount> amounts = scalable(value);
    if (!amounts.empty() && matches_any(value.key, wanted))
      factors.push_back({value.key, value.source, {{value.key, amounts}}});
  }
  for (const std::string& pattern : wanted) {
    const auto fits = [&pattern](const Factor& factor) {
      return matches_any(factor.name, {pattern});
    };
    if (std::none_of(factors.begin(), factors.end(), fits))
      throw InputError(Location::named("--keys " + patterns), why_it_gives_none(pattern, baseline));
  }
  return factors;
}

}  // namespace nearside::decision
