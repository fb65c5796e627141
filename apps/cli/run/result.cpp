#include "apps/cli/run/result.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <set>
#include <stdexcept>
#include <utility>

#include "apps/cli/run/diagnosis.hpp"
#include "platform/runtime/runtime.hpp"
#include "platform/sim/bottleneck.hpp"
#include "platform/text/numbers.hpp"
#include "platform/text/text.hpp"

namespace nearside {
namespace {

constexpr double joules_in_a_watt_hour = 3600;

Json components(const Simulation& simulation) {
  Json all = Json::object();
  // Appended, because the names are distinct and a lookup would search them all.
  auto& entries = all.get_ref<Json::object_t&>();
  entries.reserve(simulation.monitors().size());
  for (const EnergyMonitor* monitor : simulation.monitors()) {
    const Usage usage = monitor->usage(simulation.now());
    entries.emplace_back(
        monitor->component().name,
        Json{{"class", monitor->component().group},
             {"units", monitor->component().units},
             {"busy_s", usage.busy_seconds},
             {"held_s", usage.held_seconds},
             {"queued_s", to_seconds(monitor->time_with_queue(simulation.now()))},
             {"utilization", ratio(usage.busy_seconds, to_seconds(simulation.elapsed()))},
             {"active_j", usage.active_energy.value()},
             {"idle_j", usage.idle_energy.value()},
             {"bytes", monitor->bytes().value()}});
  }
  return all;
}

Json energy_figures(Energy energy, Power peak, Duration elapsed) {
  const double average = ratio(energy.value(), to_seconds(elapsed));
  // The two are summed apart, and rounding must not put a constant power's peak below its average.
  return {{"energy_j", energy.value()},
          {"energy_wh", energy.value() / joules_in_a_watt_hour},
          {"average_w", average},
          {"peak_w", std::max(peak.value(), average)}};
}

/// A part's own components are listed with it, and those that join it to its parent with that link.
Json graph(const Simulation& simulation, const SystemSpec& spec) {
  static constexpr std::array roles{"works", "holds", "carries", "up", "down", "both"};  // By Role.
  std::map<const Part*, std::array<Json, 2>> classes;
  std::set<std::string_view> known;
  for (const EnergyMonitor* monitor : simulation.monitors()) {
    const Component& component = monitor->component();
    if (!known.insert(component.group).second) continue;
    const bool is_on_link = component.role >= Role::up && !monitor->part().parent.empty();
    classes[&monitor->part()]
        .at(is_on_link ? 1 : 0)
        .push_back({{"class", component.group},
                    {"role", roles.at(static_cast<std::size_t>(component.role))}});
  }
  Json system{{"parts", Json::array()}, {"links", Json::array()}};
  for (const Part& part : simulation.parts()) {
    const auto listed = [&](std::size_t where) {
      const Json& list = classes[&part].at(where);
      return list.is_null() ? Json::array() : list;
    };
    Json fields{{"name", part.name}, {"type", part.type}, {"count", part.count}};
    if (!part.like.empty()) fields["like"] = part.like;
    if (part.name == spec.data().name) fields["holds_data"] = true;
    fields["components"] = listed(0);
    system["parts"].push_back(std::move(fields));
    if (!part.parent.empty())
      system["links"].push_back(
          {{"from", part.parent}, {"to", part.name}, {"components", listed(1)}});
  }
  return system;
}

/// Of the parts of one type.
std::uint64_t units_of(const Simulation& simulation, const std::string& type) {
  std::uint64_t count = 0;
  for (const Part& part : simulation.parts()) count += part.type == type ? part.count : 0;
  return count;
}

Json equipment(const Simulation& simulation) {
  const Instant end = simulation.elapsed();
  std::array<std::optional<Energy>, equipment_names.size()> energies;
  for (const EnergyMonitor* monitor : simulation.monitors()) {
    std::optional<Energy>& total = energies.at(static_cast<std::size_t>(monitor->equipment()));
    total = total.value_or(Energy()) + monitor->usage(simulation.now()).energy();
  }

  Json all = Json::object();
  for (std::size_t index = 0; index < energies.size(); ++index) {
    const std::optional<Energy>& energy = energies[index];
    if (!energy) continue;
    const auto kind = static_cast<Equipment>(index);
    Json& fields = all[equipment_names.at(index)] = Json::object();
    if (kind != Equipment::network)
      fields["count"] =
          units_of(simulation, kind == Equipment::hosts ? "host" : equipment_names.at(index));
    fields.update(energy_figures(*energy, simulation.meter().peak(kind, simulation.now()), end));
  }
  return all;
}

/// Six digits are plenty for a chart, and a sweep keeps thousands of these.
Json power_over_time(const Simulation& simulation, const Json& equipment_present) {
  Json fields;
  for (std::size_t index = 0; index < equipment_names.size(); ++index) {
    const std::string name = equipment_names.at(index);
    if (!equipment_present.contains(name)) continue;
    const PowerMeter::History history =
        simulation.meter().history(static_cast<Equipment>(index), simulation.now());
    fields["interval_s"] = to_seconds(history.interval);
    Json& watts = fields[name + "_w"] = Json::array();
    for (const Power power : history.averages) watts.push_back(to_six_digits(power.value()));
  }
  return fields;
}

Json split_of_time(const std::vector<Node*>& nodes, Instant end) {
  const auto mean = [&](Occupation occupation) {
    double seconds = 0;
    for (const Node* node : nodes) seconds += to_seconds(node->time_split().time(occupation, end));
    return seconds / static_cast<double>(nodes.size());
  };
  return {{"compute_s", mean(Occupation::compute)},
          {"io_s", mean(Occupation::storage)},
          {"communication_s", mean(Occupation::protocol) + mean(Occupation::message)},
          {"idle_s", mean(Occupation::idle)}};
}

/// Of the hosts, this counts all: those that stay idle are charged too.
Json use_of(const System& system, Placement placement) {
  const Machine& machine = system.machine();
  const Tier* tier = machine.find(placement);
  if (tier == nullptr) throw std::logic_error("a run was on a placement that its system lacks");
  const std::uint32_t count = placement == Placement::host ? machine.hosts : tier->nodes;
  std::uint64_t nodes = 0;
  std::uint64_t cores = 0;
  std::uint64_t accelerators = 0;
  for (std::uint32_t index = 0; index < count; ++index) {
    const Node& node = system.node({placement, index});
    nodes += node.cores_used() > 0 || node.has_used_accelerator() ? 1 : 0;
    cores += node.cores_used();
    accelerators += node.has_used_accelerator() ? 1 : 0;
  }
  return {{"nodes", nodes},
          {"of_nodes", count},
          {"cores", cores},
          {"of_cores", std::uint64_t{count} * tier->cores},
          {"accelerators", accelerators}};
}

bool has_accelerator(const Job& job, const SystemSpec& system, Placement placement) {
  for (const PlacedProcessor& processor : system.processors()) {
    if (processor.placement != placement) continue;
    const std::string key = processor.prefix + "accelerator.enabled";
    for (const BoundValue& value : job.values) {
      if (value.key == key)
        return to_lower(value.setting.text) == "true" || value.setting.text == "1";
    }
  }
  return false;
}

}  // namespace

void add_measurements(Json& result, const Simulation& simulation, const System& system,
                      const Runtime& runtime, const PlannedProgram& run) {
  result["time_s"] = to_seconds(simulation.elapsed());
  result.update(energy_figures(simulation.energy(), simulation.meter().peak(simulation.now()),
                               simulation.elapsed()));
  result["peak_window_s"] = to_seconds(std::min(PeakWindow::length, simulation.elapsed()));
  if (const FastForward* forward = runtime.fast_forward()) {
    result["fast_forward"] = {{"skips", forward->skips()},
                              {"skipped_s", to_seconds(simulation.skipped())},
                              {"estimated_error", forward->estimated_error()}};
  }
  result["equipment"] = equipment(simulation);
  result["power_over_time"] = power_over_time(simulation, result.at("equipment"));
  result["host_link"] = {{"name", system.host_link_name()},
                         {"bytes", system.host_link_bytes().value()}};
  std::vector<Node*> nodes = system.nodes(run.placement);
  if (run.program->uses_one_node()) nodes.resize(1);
  result["time_split"] = split_of_time(nodes, simulation.now());
  const bool nodes_wait =
      nodes.size() > 1 && runtime.tenancies().size() == 1 &&
      2 * result.at("time_split").at("idle_s").get<double>() > to_seconds(simulation.elapsed());
  add_bottleneck(result, simulation, runtime.interval_of_first(), nodes_wait);
  result["used"] = use_of(system, run.placement);
  // A run outside the drives may still have put servers in them.
  for (const Tier& tier : system.machine().tiers) {
    if (tier.is_hypothetical && run.placement != Placement::coproc &&
        use_of(system, tier.placement).at("nodes") > 0)
      result["hypothetical"] = true;
  }
  result["system"] = graph(simulation, system.spec());
  result["components"] = components(simulation);
  for (const PhaseLog::Phase& phase : runtime.phases()) {
    result["phases"].push_back({{"name", phase.name},
                                {"runs", phase.runs},
                                {"start_s", to_seconds(phase.first_start)},
                                {"time_s", to_seconds(phase.interval.time)},
                                {"energy_j", phase.energy.value()}});
    if (phase.interval.time == Duration()) continue;
    Json& fields = result["phases"].back();
    add_bottleneck(fields, simulation, phase.interval, false);
  }
}

void add_metrics(Json& result, const std::vector<Metric>& metrics) {
  for (const Metric& metric : metrics) result["metrics"][metric.name] = tidy_number(metric.value);
}

void add_cores(Json& result, const Job& job, const SystemSpec& system,
               const std::vector<CoreFigures>& cores) {
  if (cores.empty()) return;
  Json all;
  std::uint64_t instructions = 0;
  for (const CoreFigures& each : cores) {
    Json& fields = all[to_text(each.placement)];
    for (const Metric& figure : each.figures) fields[figure.name] = tidy_number(figure.value);
    const ProcessorSpec& processor = system.processor_at(each.placement);
    const char* modelled = processor.timing == TimingModel::fixed ? "fixed" : "pipeline";
    fields["timing"] = fields.contains("native_s") ? "native" : modelled;
    if (has_accelerator(job, system, each.placement)) fields["accelerator_unused"] = true;
    instructions += fields.at("instructions").get<std::uint64_t>();
  }
  result["instructions"] = instructions;
  result["cores"] = std::move(all);
}

void add_answer(Json& result, const Answer& answer) {
  answer.summarise(result["answer"]);
  result["answer_kind"] = answer.noun();
  result["answer_digest"] = answer.digest().text();
}

Json tidy_number(double number) {
  const bool whole = number == std::floor(number) && std::abs(number) < 0x1p53;
  return whole ? Json(static_cast<std::int64_t>(number)) : Json(number);
}

}  // namespace nearside
