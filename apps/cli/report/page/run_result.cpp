#include "apps/cli/report/page/run_result.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "platform/core/error.hpp"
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

RunResult::Latencies latencies_of(std::string operation, const Json& figures) {
  return {std::move(operation),         figures.at("count").get<std::uint64_t>(),
          amount_at(figures, "iops"),   amount_at(figures, "bytes_per_s"),
          amount_at(figures, "mean_s"), amount_at(figures, "p50_s"),
          amount_at(figures, "p99_s"),  amount_at(figures, "p999_s"),
          amount_at(figures, "max_s"),  figures.value("percentiles_s", std::vector<double>())};
}

}  // namespace

RunResult::RunResult(const Json& result) try
    : placement(result.at("placement")),
      label(placement),
      time_s(amount_at(result, "time_s")),
      energy_j(amount_at(result, "energy_j")),
      average_w(amount_at(result, "average_w")),
      peak_w(amount_at(result, "peak_w")),
      peak_window_s(result.value("peak_window_s", 0.0)),
      bottleneck_class(
          result.at("components").at(result.at("bottleneck").get<std::string>()).at("class")),
      limit(limit_in_words(result, result)),
      use(use_in_words(result)),
      is_hypothetical(result.value("hypothetical", false)),
      rests_on(deciding_keys_in(result)),
      host_link(result.at("host_link").at("name")),
      host_link_bytes(result.at("host_link").at("bytes").get<std::uint64_t>()),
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
  if (result.contains("requests") && result.at("requests").at("count") != 0) {
    requests = latencies_of("all", result.at("requests"));
    for (const auto& operation : result.at("requests").at("operations").items())
      operations.push_back(latencies_of(operation.key(), operation.value()));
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
  warnings = result.value("warnings", warnings);
  for (const char* option : {"preset", "calibration", "script", "workload", "program", "arguments",
                             "input", "trace", "data", "seed"}) {
    if (result.contains(option)) command[option] = text_of(result.at(option));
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
  if (!result.contains("runs")) {
    runs.emplace_back(result);
    return;
  }
  for (const Json& run : result.at("runs")) runs.emplace_back(run);
  if (runs.empty()) throw ValueError("it has no runs");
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
  constexpr std::array options{"script", "workload", "program", "arguments", "input", "trace"};
  return std::count(options.begin(), options.end(), setting.substr(0, setting.find('.'))) > 0;
}

std::string cause_of(const Json::exception& error) {
  if (dynamic_cast<const Json::type_error*>(&error) != nullptr) return "a field has the wrong type";
  const std::string_view text = error.what();
  const std::size_t number_end = text.find("] ");
  return harmless(number_end == std::string_view::npos ? text : text.substr(number_end + 2));
}

}  // namespace nearside::report
