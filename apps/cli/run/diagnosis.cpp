#include "apps/cli/run/diagnosis.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "apps/cli/report/page/result_words.hpp"
#include "platform/sim/bottleneck.hpp"
#include "platform/sim/energy_monitor.hpp"

namespace nearside {
namespace {

/// By key: the share of the run's time or energy that follows its value.
using Shares = std::map<std::string, double>;

Shares shares_of_time(const Simulation& simulation, const Interval& interval,
                      const std::string& workload) {
  const CriticalPath& path = simulation.critical_path();
  Shares shares;
  for (const CriticalPath::Share& part : path.shares(interval.critical_path)) {
    for (const Cause::Key& key : part.cause->keys()) {
      shares[key.name == overhead_key ? key.name + "." + workload : key.name] +=
          key.weight * to_seconds(part.time) / to_seconds(interval.time);
    }
  }
  return shares;
}

/// A node puts a program's cycles down to its own keys, even where they were measured.
Shares with_native_time(Shares shares, const Json& result) {
  const Json cores = result.value("cores", Json::object());
  if (!cores.contains("host") || !cores.at("host").contains("native_s")) return shares;
  for (const char* key : {"host.clock", "host.cpi.other"})
    shares["program.native_time"] += std::exchange(shares[key], 0);
  return shares;
}

Shares shares_of_energy(const Simulation& simulation) {
  const double total = simulation.energy().value();
  Shares shares;
  if (total <= 0) return shares;
  for (const EnergyMonitor* monitor : simulation.monitors()) {
    const Component& component = monitor->component();
    shares[component.idle_key] +=
        component.idle_power.value() * component.units * to_seconds(simulation.elapsed()) / total;
    for (std::size_t index = 0; index < component.activities.size(); ++index) {
      shares[component.activities[index].power_key] +=
          monitor->energy_above_idle(index, simulation.now()).value() / total;
    }
  }
  return shares;
}

/// Appends the keys with the largest shares. The nth is left out below the nth of `least_shares`.
void add_largest(Json& list, const Shares& shares, const char* decides,
                 const std::vector<double>& least_shares, const std::vector<BoundValue>& values) {
  std::vector<std::pair<double, const BoundValue*>> ranked;
  for (const BoundValue& value : values) {
    if (const auto share = shares.find(value.key); share != shares.end())
      ranked.emplace_back(std::min(share->second, 1.0), &value);
  }
  std::sort(ranked.begin(), ranked.end(), [](const auto& a, const auto& b) {
    return a.first != b.first ? a.first > b.first : a.second->key < b.second->key;
  });
  for (std::size_t n = 0; n < std::min(ranked.size(), least_shares.size()); ++n) {
    const auto [share, value] = ranked[n];
    if (share < least_shares[n]) return;
    list.push_back({{"key", value->key},
                    {"value", value->setting.text},
                    {"source", to_text(value->setting.source)},
                    {"decides", decides},
                    {"share", share}});
    if (const std::string paper = value->setting.paper(); !paper.empty())
      list.back()["paper"] = paper;
  }
}

}  // namespace

void add_bottleneck(Json& fields, const Simulation& simulation, const Interval& interval,
                    bool nodes_wait) {
  static constexpr std::array kinds{"saturation", "buffer", "latency"};  // By Kind.
  const Bottleneck found = find_bottleneck(simulation, interval);
  const bool is_latency = found.kind == Bottleneck::Kind::latency;
  fields["bottleneck"] = found.component->component().name;
  fields["utilization"] =
      interval.time == Duration()
          ? 0
          : interval.busy_seconds[found.component->index()] / to_seconds(interval.time);
  Json& limit = fields["limit"] = {
      {"kind",
       is_latency && nodes_wait ? "barrier" : kinds.at(static_cast<std::size_t>(found.kind))},
      {"name", found.name},
      {"share", found.share}};
  if (found.units > 0) limit.update({{"units", found.units}, {"busy_units", found.busy_units}});
}

void add_rests_on(Json& result, const Simulation& simulation, const Interval& interval,
                  const Job& job, const PlannedProgram& run) {
  const CriticalPath& path = simulation.critical_path();
  Json causes = Json::array();
  for (const CriticalPath::Share& part : path.shares(interval.critical_path)) {
    causes.push_back({{"name", part.cause->name()}, {"time_s", to_seconds(part.time)}});
    if (!part.cause->group().empty()) causes.back()["class"] = part.cause->group();
  }
  result["critical_path"] = std::move(causes);

  std::vector<BoundValue> values = job.values;
  values.insert(values.end(), run.values.begin(), run.values.end());
  Json list = Json::array();
  add_largest(
      list,
      with_native_time(shares_of_time(simulation, interval, job.first().workload_name()), result),
      "time", {0.05, 0.2, 0.3}, values);
  add_largest(list, shares_of_energy(simulation), "energy", {0.05, 0.4}, values);
  result["rests_on"] = std::move(list);
}

Json verdict_rests_on(const std::vector<Json>& runs) {
  Json list = runs.front().at("rests_on");
  const auto rival =
      std::min_element(runs.begin() + 1, runs.end(), [](const Json& a, const Json& b) {
        return std::pair(a.contains("hypothetical"), program_seconds(a)) <
               std::pair(b.contains("hypothetical"), program_seconds(b));
      });
  if (rival == runs.end()) return list;
  for (const Json& entry : rival->at("rests_on")) {
    const auto known = std::find_if(list.begin(), list.end(), [&entry](const Json& other) {
      return other.at("key") == entry.at("key");
    });
    if (known == list.end()) {
      list.push_back(entry);
    } else {
      known->at("share") = std::max(known->at("share"), entry.at("share"));
    }
  }
  return list;
}

}  // namespace nearside
