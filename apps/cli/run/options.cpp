#include "apps/cli/run/options.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "apps/cli/command/scenario_help.hpp"
#include "platform/core/error.hpp"
#include "platform/core/quantity.hpp"
#include "platform/text/numbers.hpp"
#include "platform/text/text.hpp"

namespace nearside {
namespace {

void read_window(const std::string& option, const std::string& text, TraceSelection& selection) {
  const Location where = Location::named(fmt::format("--{} {}", option, text));
  const std::size_t dots = text.find("..");
  if (dots == std::string::npos) throw InputError(where, "expected FROM..TO, such as 1ms..2ms");
  const auto read_end = [&where](const std::string& end, Instant& time) {
    if (end.empty()) return;
    try {
      const double seconds = end == "0" ? 0 : parse_quantity(end, dimension::time);
      if (seconds < 0) throw ValueError("a time cannot be negative");
      time = seconds < to_seconds(longest_duration) ? from_seconds(seconds) : longest_duration;
    } catch (const ValueError& error) {
      throw InputError(where, error.what());
    }
  };
  read_end(text.substr(0, dots), selection.from);
  read_end(text.substr(dots + 2), selection.to);
  if (selection.from >= selection.to)
    throw InputError(where, "the window must end after it begins");
}

/// From the options --TRACE-filter and --TRACE-window.
TraceSelection read_selection(const Arguments& given, const std::string& trace) {
  const std::string filter = trace + "-filter";
  const std::string window = trace + "-window";
  TraceSelection selection;
  selection.patterns = given.texts(filter.c_str());
  if (const auto text = given.text(window.c_str())) read_window(window, *text, selection);
  return selection;
}

Bytes read_perfetto_limit(const std::string& text) {
  try {
    const double bytes = parse_quantity(text, dimension::size);
    if (bytes < 1e3 || bytes > 1e12) throw ValueError("expected a size from 1KB to 1TB");
    return Bytes(static_cast<std::uint64_t>(bytes));
  } catch (const ValueError& error) {
    throw InputError(Location::named("--perfetto-limit " + text), error.what());
  }
}

void check_combinations(const Arguments& given) {
  for (const auto& [one, other] : {std::pair{"script", "workload"},
                                   {"script", "input"},
                                   {"script", "output"},
                                   {"trace", "script"},
                                   {"trace", "workload"},
                                   {"trace", "input"},
                                   {"trace", "output"},
                                   {"program", "script"},
                                   {"program", "workload"},
                                   {"program", "trace"},
                                   {"alone", "no-alone"},
                                   {"fast-forward", "vcd"},
                                   {"fast-forward", "perfetto"},
                                   {"fast-forward", "latency"},
                                   {"on", "compare"}}) {
    if (given.has(one) && given.has(other)) {
      throw InputError({}, fmt::format("--{} and --{} cannot be used together", one, other));
    }
  }
  for (const auto& [option, needed] : {std::pair{"format", "trace"},
                                       {"vcd-filter", "vcd"},
                                       {"vcd-window", "vcd"},
                                       {"perfetto-filter", "perfetto"},
                                       {"perfetto-window", "perfetto"},
                                       {"perfetto-limit", "perfetto"}}) {
    if (given.has(option) && !given.has(needed))
      throw InputError({}, fmt::format("--{} needs --{}", option, needed));
  }
}

}  // namespace

Options parse_options(const Scenario& scenario, const std::vector<std::string>& arguments) {
  const CommandHelp help = scenario_help(scenario);
  const auto divider = std::find(arguments.begin(), arguments.end(), "--");
  const Arguments given({arguments.begin(), divider}, help.options);
  if (!given.words().empty()) {
    throw InputError(
        {}, fmt::format("unexpected argument {}; a file goes after --input, --script, "
                        "--program, --trace or --config, each KEY=VALUE after its own --set, "
                        "and a program's arguments after --",
                        in_quotes(given.words().front())));
  }

  Options options;
  options.version = given.has("version");
  options.help = given.has("help");
  if (options.version || options.help) return options;

  check_combinations(given);
  options.config = given.text("config");
  options.calibration = given.text("calibration");
  options.assignments = given.texts("set");
  options.script = given.text("script");
  options.workload = given.text("workload");
  options.program = given.text("program");
  if (divider != arguments.end()) options.program_arguments.assign(divider + 1, arguments.end());
  if (!options.program && !options.program_arguments.empty())
    throw InputError({}, "the arguments after -- are for a --program, and there is none");
  options.input = given.text("input");
  options.traces = given.texts("trace");
  if (std::count(options.traces.begin(), options.traces.end(), "") > 0)
    throw InputError(Location::named("--trace"), "its value is empty");
  options.format = given.text("format");
  options.compare = given.has("compare");
  options.alone = given.has("alone") || (options.compare && !given.has("no-alone"));
  options.check = given.has("check");
  options.fast_forward = given.has("fast-forward");
  options.output = given.text("output");
  options.json = given.text("json");
  options.csv = given.text("csv");
  options.report = given.text("report");
  options.latency = given.text("latency");
  options.files_read = given.text("files-read");
  options.vcd = given.text("vcd");
  options.vcd_selection = read_selection(given, "vcd");
  options.perfetto = given.text("perfetto");
  options.perfetto_selection = read_selection(given, "perfetto");
  if (const auto limit = given.text("perfetto-limit"))
    options.perfetto_limit = read_perfetto_limit(*limit);
  options.placement = given.text("on");
  options.data = given.text("data");
  if (const auto seed = given.text("seed")) {
    const std::optional<std::uint64_t> number = parse_count(*seed);
    if (!number)
      throw InputError(Location::named("--seed " + *seed), "expected a whole number from 0 up");
    options.seed = *number;
  }
  return options;
}

}  // namespace nearside
