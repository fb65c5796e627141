#include "apps/cli/run/run_description.hpp"

#include <unordered_map>
#include <utility>

#include "platform/core/format_version.hpp"
#include "platform/text/text.hpp"

namespace nearside {
namespace {

/// Or the text, for a key that also takes words: "auto".
Json number_in(const std::string& text) {
  try {
    return tidy_number(parse_quantity(text, dimension::number));
  } catch (const ValueError&) {
    return text;
  }
}

Json typed_value(const BoundValue& value) {
  const std::string& text = value.setting.text;
  if (value.type == ValueType::flag) return to_lower(text) == "true" || text == "1";
  if (value.type == ValueType::numbers) {
    Json numbers = Json::array();
    for (const std::string& item : list_items(text)) numbers.push_back(number_in(item));
    return numbers;
  }
  return value.type == ValueType::number ? number_in(text) : Json(text);
}

/// What an automatic `system.stripes_in_flight` comes to for the run's placement.
std::vector<BoundValue> read_ahead_of(const Job& job, const PlannedRun& run) {
  if (job.system.general.stripes_in_flight) return {};
  Setting setting;
  setting.text =
      std::to_string(job.system.stripes_in_flight(run.machine, *run.machine.find(run.placement)));
  setting.source = Source::assumed;
  setting.note = "auto: sized from the system";
  return {{"system.stripes_in_flight", ValueType::number, setting}};
}

void add_values(Json& result, const Job& job, const PlannedRun& run) {
  // An object would search all its members for each that is added.
  std::unordered_map<std::string, std::size_t> places;
  const auto member = [&places](Json& object, std::string path, const std::string& name) -> Json& {
    if (object.is_null()) object = Json::object();
    auto& members = object.get_ref<Json::object_t&>();
    const auto [place, is_new] = places.try_emplace(std::move(path), members.size());
    if (is_new) members.emplace_back(name, nullptr);
    return std::next(members.begin(), static_cast<std::ptrdiff_t>(place->second))->second;
  };
  const std::vector<BoundValue> read_ahead = read_ahead_of(job, run);
  for (const std::vector<BoundValue>* values : {&job.values, &run.values, &read_ahead}) {
    for (const BoundValue& value : *values) {
      const std::string& key = value.key;
      Json* slot = &result["config"];
      for (std::size_t begin = 0, dot = 0; dot != std::string::npos; begin = dot + 1) {
        dot = key.find('.', begin);
        slot = &member(*slot, "config." + key.substr(0, dot), key.substr(begin, dot - begin));
      }
      *slot = typed_value(value);
      member(result["sources"], "sources." + key, key) = to_text(value.setting.source);
      if (!value.setting.note.empty())
        member(result["notes"], "notes." + key, key) = value.setting.note;
    }
  }
}

}  // namespace

Json describe_run(const Job& job, const PlannedRun& run, const Options& options) {
  Json result{{"schema", format_version}, {"version", NEARSIDE_VERSION}, {"seed", options.seed}};
  result["title"] = job.title;
  if (!job.preset.empty()) result["preset"] = job.preset;
  if (options.calibration) result["calibration"] = *options.calibration;
  if (options.script) result["script"] = *options.script;
  if (options.trace) result["trace"] = *options.trace;
  if (options.program) {
    result["program"] = *options.program;
    result["arguments"] = options.program_arguments;
  } else if (job.workload && !options.trace) {
    result["workload"] = job.workload_name;
  }
  if (options.input) result["input"] = *options.input;

  result["mode"] = to_text(job.workload ? job.workload->mode() : Mode::size_only);
  result["placement"] = to_text(run.placement);
  if (job.system.data().is_named()) result["data"] = job.system.data().name;
  if (run.machine.find(run.placement)->is_hypothetical) result["hypothetical"] = true;
  add_values(result, job, run);
  return result;
}

}  // namespace nearside
