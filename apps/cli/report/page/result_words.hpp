#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "platform/text/text.hpp"

namespace nearside {

// What the terminal's table and the report say alike of a result, which they hold in different
// kinds of JSON.

/// "97.0%"
inline std::string percent(double fraction) {
  return fmt::format("{:.1f}%", 100 * fraction);
}

inline constexpr const char* hypothetical_mark = " (hypothetical)";
inline constexpr const char* hypothetical_in_words =
    "the real drive runs no programs (drive.programmable is false)";

/// With a space before it, to follow a verdict that draws on such runs.
inline std::string hypothetical_caveat() {
  return fmt::format(" Runs on the drive's own processor are hypothetical: {}.",
                     hypothetical_in_words);
}

struct LimitInWords {
  std::string name;  ///< "NAND buses", "flash read latency".
  std::string load;  ///< "94.7% busy", "81.0% of the time".

  [[nodiscard]] std::string text() const { return name + ", " + load; }
};

/// Of a result, or of one of its phases, which is then the `span`.
template <class AnyJson>
LimitInWords limit_in_words(const AnyJson& result, const AnyJson& span) {
  const auto number = [](const AnyJson& object, const char* field) {
    return object.at(field).template get<double>();
  };
  const AnyJson& component =
      result.at("components").at(span.at("bottleneck").template get<std::string>());
  const auto group = component.at("class").template get<std::string>();
  if (!span.contains("limit")) {  // Release 1.0 saved only the component.
    const double busy = number(span.contains("utilization") ? span : component, "utilization");
    const double queued = number(component, "queued_s");
    return {group, busy > 0 || queued == 0 ? percent(busy) + " busy"
                                           : percent(queued / number(span, "time_s")) + " full"};
  }
  const AnyJson& limit = span.at("limit");
  LimitInWords words{limit.at("name").template get<std::string>(), percent(number(limit, "share"))};
  const AnyJson& kind = limit.at("kind");
  if (kind == "buffer") return {words.name, words.load + " full"};
  words.load += kind == "saturation" ? " busy" : " of the time";
  if (kind == "barrier") {
    words.load += ", while most nodes wait";
  } else if (limit.contains("units") &&
             2 * number(limit, "busy_units") <= number(limit, "share") * number(limit, "units")) {
    words.load +=
        fmt::format(", with {:.0f} of {:.0f}{} {}", std::max(1.0, number(limit, "busy_units")),
                    number(limit, "units"), group == words.name ? "" : " " + group,
                    kind == "saturation" ? "in use" : "busy");
  }
  return words;
}

/// What of its placement a run computed on: "8 x 2 cores", "1 of 16 cores", "16 accelerators".
template <class AnyJson>
std::string use_in_words(const AnyJson& result) {
  const auto count = [&result](const char* field) {
    return result.at("used").at(field).template get<std::uint64_t>();
  };
  if (!result.contains("used")) return "-";
  const std::uint64_t cores = count("cores");
  std::string words =
      count("accelerators") > 0 ? counted(count("accelerators"), "accelerator") : "";
  if (cores == 0) return words.empty() ? "-" : words;
  if (!words.empty()) words += ", ";
  if (cores < count("of_cores"))
    return words + fmt::format("{} of {} cores", cores, count("of_cores"));
  if (count("nodes") > 1) words += fmt::format("{} x ", count("nodes"));
  return words + counted(cores / count("nodes"), "core");
}

/// In no currency, which is the user's: "12400", "89.99", "3.21e-06".
inline std::string money_in_words(double amount) {
  if (amount < 1) return fmt::format("{:.3g}", amount);
  return fmt::format("{:.{}f}", amount, amount == std::floor(amount) ? 0 : 2);
}

/// What the runs of a comparison share of their `cost`: "12400 for the system, without the
/// prices of host and electricity". Empty without prices.
template <class AnyJson>
std::string system_cost_in_words(const AnyJson& result) {
  if (!result.contains("cost")) return "";
  const AnyJson& cost = result.at("cost");
  if (!cost.contains("system")) return "electricity alone, since no part has a price";
  const std::vector<std::string> unpriced = cost.at("unpriced");
  return money_in_words(cost.at("system").template get<double>()) + " for the system" +
         (unpriced.empty() ? "" : "; no price was given for " + list_in_words(unpriced));
}

/// An entry of `rests_on`.
struct DecidingKey {
  std::string key;
  std::string source;        ///< "assumed", "paper: Minglani 2018".
  bool decides_time = true;  ///< Or else the energy.

  bool operator==(const DecidingKey& other) const {
    return key == other.key && source == other.source;
  }
};
using DecidingKeys = std::vector<DecidingKey>;

/// Of a run or a comparison.
template <class AnyJson>
DecidingKeys deciding_keys_in(const AnyJson& result) {
  DecidingKeys keys;
  for (const AnyJson& entry : result.value("rests_on", AnyJson::array())) {
    std::string source = entry.at("source");
    if (entry.contains("paper")) source += ": " + entry.at("paper").template get<std::string>();
    keys.push_back(
        {entry.at("key").template get<std::string>(), source, entry.at("decides") == "time"});
  }
  return keys;
}

/// "Rests on host.cpi.add and host.cpi.other (assumed); the energy also on pcie.energy (user)."
inline std::string rests_on_in_words(const DecidingKeys& list) {
  const auto by_source = [&list](bool of_time) {
    std::vector<std::pair<std::string, std::vector<std::string>>> groups;
    for (const DecidingKey& entry : list) {
      if (entry.decides_time != of_time) continue;
      auto group = std::find_if(groups.begin(), groups.end(), [&entry](const auto& known) {
        return known.first == entry.source;
      });
      if (group == groups.end()) group = groups.insert(group, {entry.source, {}});
      group->second.push_back(entry.key);
    }
    std::string words;
    for (const auto& [source, keys] : groups)
      words +=
          fmt::format("{}{} ({})", words.empty() ? "" : ", ", list_in_words(keys, "and"), source);
    return words;
  };
  const std::string time = by_source(true);
  const std::string energy = by_source(false);
  if (time.empty()) return "The energy rests on " + energy + ".";
  return "Rests on " + time + (energy.empty() ? "" : "; the energy also on " + energy) + ".";
}

/// A tenant's requests while the first tenant was at work.
template <class Json>
const Json& requests_beside_first(const Json& tenant) {
  return tenant.at(tenant.contains("beside_first") ? "beside_first" : "requests");
}

/// The time by which runs are compared: of several tenants the first one's, and else the run's.
template <class Json>
double program_seconds(const Json& result) {
  const Json& timed = result.contains("tenant")
                          ? result.at("tenants").at(result.at("tenant").template get<std::string>())
                          : result;
  return timed.at("time_s").template get<double>();
}

/// The names and request figures of a script's phases and branches, if those of any ran side by
/// side. Their latencies are then not to be pooled.
template <class AnyJson>
std::vector<std::pair<std::string, const AnyJson*>> side_by_side_groups(const AnyJson& result) {
  std::vector<std::pair<std::string, const AnyJson*>> groups;
  std::vector<std::pair<double, double>> spans;
  const auto add = [&](const AnyJson& group, const AnyJson& figures) {
    groups.emplace_back(group.at("name").template get<std::string>(), &figures);
    spans.emplace_back(figures.at("start_s").template get<double>(),
                       figures.at("time_s").template get<double>());
  };
  if (!result.contains("script")) return {};
  if (result.contains("phases")) {
    for (const AnyJson& phase : result.at("phases")) {
      if (phase.contains("requests")) add(phase, phase.at("requests"));
    }
  }
  if (result.contains("branches")) {
    for (const AnyJson& branch : result.at("branches")) add(branch, branch);
  }
  std::sort(spans.begin(), spans.end());
  // Less than a picosecond is rounding.
  const auto overlap = [](const auto& a, const auto& b) {
    return a.first + a.second > b.first + 5e-13;
  };
  if (std::adjacent_find(spans.begin(), spans.end(), overlap) == spans.end()) return {};
  return groups;
}

}  // namespace nearside
