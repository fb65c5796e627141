#pragma once

#include <algorithm>
#include <utility>

#include "platform/api/work.hpp"
#include "platform/core/absent_part.hpp"
#include "platform/core/parameters.hpp"

namespace nearside {

/// A pipeline of fixed logic beside a node's cores, which is bound by the bytes that go in or by
/// the operations on them.
struct AcceleratorSpec {
  bool enabled = false;
  Bandwidth bandwidth;
  double peak_rate = 0;
  double arithmetic_rate = 0;
  Duration latency;
  Power dynamic_power;
  Power static_power;
  std::string prefix;  ///< Of its keys.

  /// Reads whether the one under `group` is enabled.
  void choose(Config& config, const std::string& group) {
    read_early(config, group, *this, group + ".enabled");
    if (!enabled)
      remove_absent_part(config, {group + "."}, group + ".enabled", "there is no accelerator");
  }

  void declare(Parameters& keys) {
    constexpr Range power{"0W", "10kW"};
    keys.add("enabled", enabled, "Whether an accelerator takes the passes over data off the cores")
        .or_default("false");
    if (!enabled) return;
    prefix = keys.prefix();
    keys.add("bandwidth", bandwidth, {"1KB/s", "1PB/s"}, "The most data that it takes in")
        .or_default("3GB/s");
    keys.add("peak_rate", peak_rate, {"1", "1e18"}, "The most operations that it does in a second")
        .or_default("1.18e12");
    keys.add("arithmetic_rate", arithmetic_rate, {"1", "1e18"},
             "The most of those that can be additions and multiplications of words")
        .or_default("50e9");
    keys.add("latency", latency, {"0s", "1s"},
             "From the last byte in to its result; more data may go in meanwhile")
        .or_default("0s");
    keys.add("dynamic_power", dynamic_power, power,
             "What it draws on top of its static power while data goes in")
        .or_default("0W");
    keys.add("static_power", static_power, power, "What it always draws").or_default("0W");
  }

  /// How long the work holds it, and the last part of the key that decides that.
  [[nodiscard]] std::pair<double, const char*> seconds_for(const Work& work) const {
    const double arithmetic =
        work.operations[Operation::add] + work.operations[Operation::multiply];
    return std::max<std::pair<double, const char*>>(
        {{static_cast<double>(work.scanned.value()) / bandwidth.value(), "bandwidth"},
         {(arithmetic + work.operations[Operation::other]) / peak_rate, "peak_rate"},
         {arithmetic / arithmetic_rate, "arithmetic_rate"}},
        [](const auto& a, const auto& b) { return a.first < b.first; });
  }

  /// Only counted operations on a run of data. The instructions of a compiled program need a core.
  [[nodiscard]] bool takes(const Work& work) const {
    if (!enabled || work.scanned == Bytes() || work.cycles > 0) return false;
    return std::any_of(PerOperation::kinds.begin(), PerOperation::kinds.end(),
                       [&work](Operation kind) { return work.operations[kind] > 0; });
  }
};

}  // namespace nearside
