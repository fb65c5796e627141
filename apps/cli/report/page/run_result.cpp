#include "apps/cli/report/page/run_result.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "platform/core/error.hpp"
#include "platform/text/compact_json.hpp"
#include "platform/text/text.hpp"

namespace nearside::report {
namespace {

/// No result nests so deeply, and a damaged one must not exhaust the stack.
constexpr int deepest_value = 16;

double amount_at(const Json& object, const char* field) {
  const Json& value = object.at(field);
  if (!value.is_number() || value.get<double>() < 0)
    throw ValueError(fmt::format("{} is not a number from 0 up", field));
  return value.get<double>();
}

/// Lists and objects within a list, such as the rows of a query, get a line each.
std::string text_of(const Json& value, int depth = 0) {
  constexpr std::size_t most_items = 12;
  if (depth > deepest_value) throw ValueError("its values nest too deeply");
  if (value.is_string()) return value.get<std::string>();
  if (value.is_primitive()) return value.dump();
  std::string items;
  std::size_t shown = 0;
  for (const auto& item : value.items()) {
    if (shown == most_items) return fmt::format("[{} and {} more]", items, value.size() - shown);
    if (shown++ > 0) items += depth == 0 && item.value().is_structured() ? ",\n" : ", ";
    if (value.is_object()) items += item.key() + " = ";
    items += text_of(item.value(), depth + 1);
  }
  return "[" + items + "]";
}

/// Calls `visit` with the dotted name of each leaf. An item of a list that has a name goes by that.
template <class Visit>
void for_each_leaf(const Json& value, const std::string& name, const Visit& visit, int depth = 0) {
  if (depth > deepest_value) throw ValueError("its values nest too deeply");
  const bool has_names = value.is_array() && !value.empty() && value.front().contains("name");
  if (!value.is_object() && !has_names) {
    visit(name, value);
    return;
  }
  for (const auto& member : value.items()) {
    if (depth > 0 && member.key() == "name" && member.value().is_string()) continue;
    const std::string key = has_names ? text_of(member.value().at("name")) : member.key();
    for_each_leaf(member.value(), name.empty() ? key : fmt::format("{}.{}", name, key), visit,
                  depth + 1);
  }
}

const Json& section_of(const Json& result, const char* name) {
  static const Json none = Json::object();
  return result.contains(name) ? result.at(name) : none;
}

RunFigures::Latencies latencies_of(std::string name, const Json& figures) {
  return {std::move(name),
          figures.at("count").get<std::uint64_t>(),
          amount_at(figures, "iops"),
          amount_at(figures, "bytes_per_s"),
          amount_at(figures, "mean_s"),
          amount_at(figures, "p50_s"),
          amount_at(figures, "p99_s"),
          amount_at(figures, "p999_s"),
          amount_at(figures, "max_s"),
          figures.value("percentiles_s", std::vector<double>())};
}

std::optional<RunFigures::Latencies> requests_of(std::string name, const Json& owner) {
  if (!owner.contains("requests") || owner.at("requests").at("count") == 0) return std::nullopt;
  return latencies_of(std::move(name), owner.at("requests"));
}

std::optional<RunFigures::Latencies> latencies_beside_first(std::string name, const Json& tenant) {
  const Json& figures = requests_beside_first(tenant);
  if (figures.at("count") == 0) return std::nullopt;
  return latencies_of(std::move(name), figures);
}

std::vector<RunFigures::LatencySample> history_of(const Json& tenant, double end_s) {
  std::vector<RunFigures::LatencySample> samples;
  if (!tenant.contains("latency_over_time")) return samples;
  const Json& lists = tenant.at("latency_over_time");
  const double interval = amount_at(lists, "interval_s");
  for (std::size_t step = 0; step < lists.at("count").size(); ++step) {
    if (lists.at("count").at(step) == 0) continue;
    const double start = static_cast<double>(step) * interval;
    samples.push_back(
        {(start + std::min(start + interval, end_s)) / 2, lists.at("p50_s").at(step).get<double>(),
         lists.at("p99_s").at(step).get<double>(), lists.at("max_s").at(step).get<double>()});
  }
  return samples;
}

/// Those that say what a tenant runs.
constexpr std::array work_options{"script", "workload", "program", "arguments", "input", "trace"};

template <class Run>
std::vector<Run> runs_in(const Json& result) {
  std::vector<Run> runs;
  if (!result.contains("runs")) runs.emplace_back(result);
  for (const Json& run : section_of(result, "runs")) runs.emplace_back(run);
  if (runs.empty()) throw ValueError("it has no runs");
  if (!result.contains("runs")) return runs;
  const Json& alone = section_of(result, "alone");
  for (Run& run : runs) {
    for (RunFigures::Tenant& tenant : run.tenants) {
      if (alone.contains(tenant.name)) tenant.alone = requests_of("alone", alone.at(tenant.name));
    }
  }
  return runs;
}

bool is_detail(const JsonPath& path) {
  static constexpr std::array<std::string_view, 6> of_a_run{
      "config", "sources", "notes", "system", "components", "power_over_time"};
  // A comparison has its runs in a list.
  const std::size_t depth = path.size() - (path.size() > 2 && path.front() == "runs" ? 2 : 0);
  if (depth == 1) return std::count(of_a_run.begin(), of_a_run.end(), path.back()) > 0;
  // Within these, the user chooses the names.
  const std::string_view owner = path[path.size() - 2];
  return owner != "tenants" && owner != "alone" &&
         (path.back() == "percentiles_s" || path.back() == "latency_over_time");
}

}  // namespace

std::string excerpt_of(std::string_view result) {
  return compact_json(result, is_detail);
}

std::vector<RunFigures> figures_in(const Json& result) try {
  return runs_in<RunFigures>(result);
} catch (const Json::exception& error) {
  throw ValueError(cause_of(error));
}

RunFigures::RunFigures(const Json& result) try
    : placement(result.at("placement")),
      warnings(result.value("warnings", std::vector<std::string>())),
      time_s(amount_at(result, "time_s")),
      program_s(program_seconds(result)),
      energy_j(amount_at(result, "energy_j")),
      average_w(amount_at(result, "average_w")),
      peak_w(amount_at(result, "peak_w")),
      limit_name(result.contains("limit") ? result.at("limit").at("name").get<std::string>()
                                          : limit_in_words(result, result).name),
      is_hypothetical(result.value("hypothetical", false)),
      host_link_bytes(result.at("host_link").at("bytes").get<std::uint64_t>()) {
  const Json& cost = section_of(result, "cost");
  if (cost.contains("system")) system_cost = amount_at(cost, "system");
  if (cost.contains("run")) run_cost = amount_at(cost, "run");
  read_tenants(result);
  read_requests(result);
} catch (const Json::exception& error) {
  throw ValueError(cause_of(error));
}

bool RunFigures::is_faster_than(const RunFigures& other) const {
  return std::tie(is_hypothetical, program_s, energy_j) <
         std::tie(other.is_hypothetical, other.program_s, other.energy_j);
}

RunResult::RunResult(const Json& result) try
    : RunFigures(result),
      label(placement),
      peak_window_s(result.value("peak_window_s", 0.0)),
      bottleneck_class(
          result.at("components").at(result.at("bottleneck").get<std::string>()).at("class")),
      limit(limit_in_words(result, result)),
      use(use_in_words(result)),
      cost(system_cost_in_words(result)),
      rests_on(deciding_keys_in(result)),
      host_link(result.at("host_link").at("name")),
      classes(total_by_class(result.at("components"))),
      graph(graph_in(result)) {
  read_command(result);
  read_energy(result);
  read_phases(result);
  for (const auto& [field, name] : {std::pair{"compute_s", "Compute"},
                                    {"io_s", "I/O"},
                                    {"communication_s", "Communication"},
                                    {"idle_s", "Idle"}}) {
    time_split.push_back({name, amount_at(result.at("time_split"), field)});
  }
  for (const char* section : {"answer", "metrics"}) {
    for_each_leaf(section_of(result, section), "",
                  [this](const std::string& name, const Json& value) {
                    answer.emplace_back(name, text_of(value));
                  });
  }
} catch (const Json::exception& error) {
  throw ValueError(cause_of(error));
}

void RunResult::read_command(const Json& result) {
  title = result.value("title", "A run");
  version = result.value("version", "");
  is_fast_forwarded = result.contains("fast_forward");
  const auto take = [this](const Json& from, const auto& options, const std::string& prefix) {
    for (const char* option : options) {
      if (from.contains(option)) command[prefix + option] = text_of(from.at(option));
    }
  };
  take(result, std::array{"preset", "calibration", "data", "seed"}, "");
  // The result repeats its first tenant's program, which is the command line's only in these cases.
  const Json& all = section_of(result, "tenants");
  const bool is_a_list = result.value("workload", "").find('+') != std::string::npos;
  if (all.empty() || all.contains("main") || is_a_list) take(result, work_options, "");
  for (const auto& tenant : all.items()) {
    if (tenant.key() != "main" && !is_a_list)
      take(tenant.value(), work_options, "tenants." + tenant.key() + ".");
  }
  for_each_leaf(result.at("config"), "", [&](const std::string& key, const Json& value) {
    config[key] = {text_of(value), result.at("sources").value(key, ""),
                   section_of(result, "notes").value(key, "")};
  });
}

void RunResult::read_energy(const Json& result) {
  const Json& over_time = section_of(result, "power_over_time");
  power_interval_s = over_time.value("interval_s", 0.0);
  for (const auto& [field, name] : {std::pair{"hosts", "Host"},
                                    {"drives", "Drives"},
                                    {"network", "Network"},
                                    {"buffers", "Buffer nodes"},
                                    {"nodes", "Nodes"}}) {
    if (!result.at("equipment").contains(field)) continue;
    energy_split.push_back({name, amount_at(result.at("equipment").at(field), "energy_j")});
    if (over_time.empty()) continue;
    power.push_back({name, over_time.at(std::string(field) + "_w").get<std::vector<double>>()});
    if (power.back().watts.size() != power.front().watts.size())
      throw ValueError("the lists of power_over_time differ in length");
  }
}

void RunResult::read_phases(const Json& result) {
  for (const Json& phase : section_of(result, "phases")) {
    phases.push_back(
        {phase.at("name"), amount_at(phase, "time_s"), amount_at(phase, "energy_j"), ""});
    if (phase.contains("bottleneck"))
      phases.back().bottleneck = limit_in_words(result, phase).text();
  }
}

void RunFigures::read_tenants(const Json& result) {
  const std::string first = result.value("tenant", "");
  for (const auto& entry : section_of(result, "tenants").items()) {
    const Json& fields = entry.value();
    tenants.insert(
        entry.key() == first ? tenants.begin() : tenants.end(),
        {entry.key(), fields.at("title"), fields.at("placement"), fields.at("priority"),
         fields.at("background").get<bool>(), amount_at(fields, "time_s"),
         amount_at(fields, "energy_share"), requests_of(entry.key(), fields), std::nullopt,
         history_of(fields, time_s), latencies_beside_first(entry.key(), fields)});
  }
}

void RunFigures::read_requests(const Json& result) {
  for (const auto& [name, figures] : side_by_side_groups(result))
    branches.push_back(latencies_of(name, *figures));
  if (!has_several_tenants()) requests = requests_of("all", result);
  if (!requests) return;
  for (const auto& operation : result.at("requests").at("operations").items())
    operations.push_back(latencies_of(operation.key(), operation.value()));
}

const RunFigures::Tenant* RunFigures::find_tenant(const std::string& name) const {
  const auto found = std::find_if(tenants.begin(), tenants.end(),
                                  [&name](const Tenant& each) { return each.name == name; });
  return found == tenants.end() ? nullptr : &*found;
}

const ClassTotals* RunResult::find_class(const std::string& name) const {
  const auto found = std::find_if(classes.begin(), classes.end(),
                                  [&name](const ClassTotals& each) { return each.name == name; });
  return found == classes.end() ? nullptr : &*found;
}

std::string RunResult::bottleneck_in_words() const {
  return time_s == 0 ? "none" : limit.text();
}

Comparison::Comparison(const Json& result) try {
  rests_on = deciding_keys_in(result);
  runs = runs_in<RunResult>(result);
  if (!result.contains("runs")) return;
  warnings = result.value("warnings", warnings);
  if (result.contains("answers_agree") && runs.size() > 1) {
    remarks.emplace_back(result.at("answers_agree").get<bool>()
                             ? "Every placement computed the same answer."
                             : "The placements' answers differ.");
  }
  for (const Json& run : section_of(result, "left_out")) {
    remarks.push_back(
        fmt::format("{} is left out: {}", text_of(run.at("placement")), text_of(run.at("reason"))));
  }
} catch (const Json::exception& error) {
  throw ValueError(cause_of(error));
}

bool describes_work(const std::string& setting) {
  std::string_view key = setting;
  const auto drop_first_part = [&key] { key.remove_prefix(key.find('.') + 1); };
  if (starts_with(key, "tenants.")) {
    drop_first_part();
    drop_first_part();
    if (starts_with(key, "set.")) drop_first_part();
  }
  return std::count(work_options.begin(), work_options.end(), key.substr(0, key.find('.'))) > 0;
}

std::string cause_of(const Json::exception& error) {
  if (dynamic_cast<const Json::type_error*>(&error) != nullptr) return "a field has the wrong type";
  const std::string_view text = error.what();
  const std::size_t number_end = text.find("] ");
  return harmless(number_end == std::string_view::npos ? text : text.substr(number_end + 2));
}

}  // namespace nearside::report
