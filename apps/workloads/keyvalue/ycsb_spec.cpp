#include "apps/workloads/keyvalue/ycsb_spec.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "apps/workloads/workload.hpp"
#include "platform/text/text.hpp"

namespace nearside::ycsb {
namespace {

/// Lets three thirds be written as 0.33.
constexpr double proportion_slack = 0.0101;

constexpr std::array<CoreMix, 6> core_mixes{{{"a", {0.5, 0.5, 0, 0, 0}, Popularity::zipfian},
                                             {"b", {0.95, 0.05, 0, 0, 0}, Popularity::zipfian},
                                             {"c", {1, 0, 0, 0, 0}, Popularity::zipfian},
                                             {"d", {0.95, 0, 0.05, 0, 0}, Popularity::latest},
                                             {"e", {0, 0, 0.05, 0.95, 0}, Popularity::zipfian},
                                             {"f", {0.5, 0, 0, 0, 0.5}, Popularity::zipfian}}};

std::vector<CoreMix> mixes_in(const std::string& list) {
  std::vector<CoreMix> mixes;
  if (to_lower(list) == "none") return mixes;
  for (const std::string& item : list_items(list)) {
    const auto* const found =
        std::find_if(core_mixes.begin(), core_mixes.end(),
                     [&item](const CoreMix& mix) { return to_lower(item) == mix.name; });
    if (found == core_mixes.end())
      throw ValueError("YCSB has no workload " + in_quotes(item) + "; its workloads are a to f");
    mixes.push_back(*found);
  }
  return mixes;
}

void check_proportions(const Spec& spec, const Config& config) {
  double total = 0;
  double given_total = 0;
  std::vector<std::string> given_keys;
  std::vector<std::string> terms;
  for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
    const std::string key = workload_prefix + kinds.at(kind).property;
    const double share = spec.proportions.at(kind);
    const Setting* given = config.find(key);
    total += share;
    if (given != nullptr) {
      given_total += share;
      // An error points at the first: what was changed for this run, if anything was.
      given_keys.insert(given->from_command_line() ? given_keys.begin() : given_keys.end(), key);
    }
    if (share > 0) {
      terms.push_back(fmt::format("{} is {:g}{}", kinds.at(kind).property, share,
                                  given == nullptr ? " by default" : ""));
    }
  }
  if (std::abs(total - 1) <= proportion_slack) return;
  if (total == 0)
    refuse_settings(config, given_keys, "every proportion is 0, so there is nothing to run");
  const std::string sum =
      fmt::format("the proportions add up to {:g}, not 1: {}", total, list_in_words(terms, "and"));
  if (std::abs(given_total - 1) > proportion_slack) refuse_settings(config, given_keys, sum);
  warn(config.find(given_keys.front())->value_location,
       sum + "; they are scaled down, as YCSB does");
}

}  // namespace

void Spec::declare(Parameters& keys) {
  keys.add_text("workload", workload_class,
                "YCSB's class, which must be its CoreWorkload, or go-ycsb's core")
      .or_default("site.ycsb.workloads.CoreWorkload");
  keys.add("recordcount", record_count, {"1", "2147483647"}, "Records when the run starts")
      .or_default("1000");
  keys.add("operationcount", operation_count, {"0", "2147483647"},
           "Operations of the run; 0 goes on until maxexecutiontime")
      .or_default("1000");
  keys.add("insertstart", insert_start, {"0", "2147483647"}, "The first record that is loaded")
      .or_default("0");
  keys.add("insertcount", insert_count, {"1", "2147483647"},
           "How many are loaded; auto is the rest")
      .or_default("auto");
  keys.add_choice("insertorder", insert_order, {"hashed", "ordered"},
                  "Whether a key holds a hash of the record's number, or the number")
      .or_default("hashed");
  keys.add("zeropadding", zero_padding, {"0", "65536"}, "The fewest digits in a key")
      .or_default("1");

  keys.add("fieldcount", field_count, {"1", "100000"}, "Fields in a record").or_default("10");
  or_plain_bytes(
      keys.add("fieldlength", field_length, {"0B", "2GiB"}, "Of each field, or of the longest"))
      .or_default("100B");
  or_plain_bytes(keys.add("minfieldlength", min_field_length, {"0B", "2GiB"},
                          "Of the shortest field, if they vary"))
      .or_default("1B");
  keys.add_choice("fieldlengthdistribution", field_lengths, {"uniform", "zipfian", "constant"},
                  "How the lengths of fields vary")
      .or_default("constant");
  keys.add("readallfields", reads_all_fields, "Either way a read gets the record's one value")
      .or_default("true");
  keys.add("writeallfields", writes_all_fields,
           "If not, an update must get the record before it puts it")
      .or_default("false");

  for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
    keys.add(kinds.at(kind).property, proportions.at(kind), {"0", "1"}, kinds.at(kind).help)
        .or_default(kinds.at(kind).by_default);
  }
  keys.add_choice("requestdistribution", popularity,
                  {"uniform", "zipfian", "latest", "hotspot", "sequential", "exponential"},
                  "How an operation chooses its record")
      .or_default("uniform");
  keys.add("hotspotdatafraction", hot_data_fraction, {"0", "1"},
           "Share of the records that are hot")
      .or_default("0.2");
  keys.add("hotspotopnfraction", hot_operation_fraction, {"0", "1"},
           "Share of the operations that go to them")
      .or_default("0.8");
  keys.add("exponential.percentile", exponential_percentile, {"1", "99.9999"},
           "Percent of the operations that go to the newest records")
      .or_default("95");
  keys.add("exponential.frac", exponential_fraction, {"1e-9", "1"},
           "Share of the records that count as the newest")
      .or_default("0.8571428571");
  keys.add("minscanlength", min_scan_length, {"1", "1e7"}, "Records in the shortest scan")
      .or_default("1");
  keys.add("maxscanlength", max_scan_length, {"1", "1e7"}, "Records in the longest")
      .or_default("1000");
  keys.add_choice("scanlengthdistribution", scan_lengths, {"uniform", "zipfian"},
                  "How the lengths of scans vary")
      .or_default("uniform");

  keys.add("threadcount", threads, {"1", "1000"}, "Each does one operation at a time")
      .or_default("1");
  keys.add("target", target, {"0", "1e9"}, "Operations a second, at most; 0 is no limit")
      .or_default("0");
  keys.add("maxexecutiontime", most_seconds, {"0", "1e6"},
           "Seconds after which the run starts no more operations; 0 is no limit")
      .or_default("0");

  Parameter& list = keys.add_text("sequence", sequence_list,
                                  "YCSB's own workloads to run in turn after one load, each with "
                                  "its own proportions and distribution");
  list.accepts = "none, or a list of a, b, c, d, e and f";
  list.fill = [this](const Setting& given) { sequence = mixes_in(sequence_list = given.text); };
  list.or_default("none");
  keys.add("pause", pause, {"0s", "1000000s"}, "For which the client is idle before each run")
      .or_default("0s");
  keys.add("settle", settles, "Wait for compaction to end before each run").or_default("true");
  client.declare(keys);
}

Spec Spec::with(const CoreMix& mix) const {
  Spec mixed = *this;
  mixed.proportions = mix.proportions;
  mixed.popularity = mix.popularity;
  return mixed;
}

void Spec::check(const Config& config) const {
  if (workload_class.substr(workload_class.rfind('.') + 1) != "CoreWorkload" &&
      workload_class != "core") {
    refuse_settings(config, {"workload.workload"},
                    "only YCSB's CoreWorkload is simulated, not " + in_quotes(workload_class));
  }
  if (sequence.empty()) check_proportions(*this, config);
  if (insert_start + insert_count.value_or(1) > record_count) {
    refuse_settings(config, {"workload.insertcount", "workload.insertstart"},
                    fmt::format("the load would go past the recordcount of {}", record_count));
  }
  if (operation_count == 0 && most_seconds == 0) {
    refuse_settings(config, {"workload.operationcount"},
                    "with an operationcount of 0 the run never ends; set it, or maxexecutiontime");
  }
  if (min_scan_length > max_scan_length) {
    refuse_settings(config, {"workload.minscanlength", "workload.maxscanlength"},
                    fmt::format("minscanlength is {}, but maxscanlength only {}", min_scan_length,
                                max_scan_length));
  }
  if (field_lengths != Lengths::constant && min_field_length > field_length) {
    refuse_settings(config, {"workload.minfieldlength", "workload.fieldlength"},
                    fmt::format("minfieldlength is {}, but fieldlength only {}",
                                min_field_length.value(), field_length.value()));
  }
}

}  // namespace nearside::ycsb
