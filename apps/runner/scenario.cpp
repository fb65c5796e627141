#include "apps/runner/scenario.hpp"

#include <fmt/format.h>

#include "apps/report/run_page.hpp"
#include "apps/runner/answer_lines.hpp"
#include "apps/runner/child_process.hpp"
#include "apps/runner/comparison.hpp"
#include "apps/runner/exit_status.hpp"
#include "apps/runner/key_help.hpp"
#include "apps/runner/scenario_help.hpp"
#include "apps/runner/simulate.hpp"
#include "apps/runner/summary.hpp"
#include "platform/core/json_text.hpp"
#include "platform/core/text.hpp"

namespace nearside {
namespace {

/// Begins a child's reply in place of a result.
constexpr char does_not_fit = '!';

std::string answers_of(const std::vector<Json>& results) {
  std::string lines;
  for (const Json& result : results) {
    lines += fmt::format("\n  {}: {} (digest {})", result.value("placement", ""),
                         answer_in_words(result.value("answer", Json::object())),
                         result.value("answer_digest", ""));
  }
  return lines;
}

Json compare(const Job& job, const Options& options, Outputs& outputs, const Stopwatch& watch) {
  std::vector<Json> results;
  results.reserve(job.runs.size());
  Json left_out;
  for (std::size_t i = 0; i < job.runs.size(); ++i) {
    const std::string reply = run_in_child([&] {
      try {
        return pack_result(simulate(job, job.runs[i], options, outputs.of_run(i), watch));
      } catch (const DoesNotFit& error) {
        if (i == 0) throw;  // It is the baseline.
        return does_not_fit + std::string(error.what());
      }
    });
    if (reply.front() != does_not_fit) {
      results.push_back(unpack_result(reply));
      continue;
    }
    const std::string place = to_text(job.runs[i].placement);
    warn({}, fmt::format("{} is left out. {}", place, reply.substr(1)));
    left_out.push_back({{"placement", place}, {"reason", reply.substr(1)}});
    outputs.drop_traces(i);
  }
  Json comparison = compare_results(results);
  if (!left_out.empty()) comparison["left_out"] = std::move(left_out);
  if (!comparison.value("answers_agree", true)) {
    if (job.workload->answers_must_agree())
      throw SimulationError("the placements computed different answers:" + answers_of(results));
    warn(Location::named(options.program.value_or("")),
         job.runs.front().program->reports_key_values()
             ? "the counts differ between the placements, as they do if a store fills up or a "
               "phase is cut short"
             : "its output differs between the placements; it may print times, or add "
               "floating-point numbers or merge results in a way that depends on their order");
  }
  return comparison;
}

std::string check_report(const Job& job) {
  std::string report = fmt::format("No errors in {}. Nothing was simulated.\n", job.title);
  if (job.runs.empty()) return report;
  for (const BoundValue& value : job.runs.front().values) {
    report += fmt::format("  {} = {}\n", value.key, value.setting.text);
  }
  return report;
}

std::string help_on(const Additions& additions) {
  std::string text;
  for (const WorkloadEntry& entry : additions.workloads) {
    const std::unique_ptr<Workload> workload = entry.make();
    Parameters keys;
    keys.group("workload", *workload);
    text += fmt::format("\nIts own workload {}: {}\n{}", entry.name, entry.summary,
                        describe_keys(keys, {}));
  }
  for (const ComponentEntry& entry : additions.components) {
    Parameters keys;
    if (entry.declare) keys.group(entry.name, entry);
    text += fmt::format("\nIts own component {}:\n{}", entry.name, describe_keys(keys, {}));
  }
  return text;
}

void run_command(const Scenario& scenario, const Additions& additions, const Options& options) {
  const Stopwatch watch;
  const Job job = plan_job(scenario, additions.components, options);
  Outputs outputs(options, job);
  if (options.check) {
    check_system(job, options);
    if (outputs.takes_standard_output()) {
      tell(check_report(job));
    } else {
      print(check_report(job));
    }
    return;
  }

  const Json result = options.compare
                          ? compare(job, options, outputs, watch)
                          : simulate(job, job.runs.front(), options, outputs.of_run(0), watch);
  if (OutputFile* file = outputs.json()) file->write(json_text(result));
  // From the saved form, so that `nearside report` makes the same page of it.
  if (OutputFile* file = outputs.report())
    file->write(report::run_page(report::Comparison(report::Json::parse(json_text(result)))));
  outputs.commit();
  if (outputs.takes_standard_output()) return;
  print(options.compare ? summarise_comparison(job.title, result)
                        : summarise_run(job.title, result));
  if (!outputs.names().empty()) print("\nWrote " + list_in_words(outputs.names(), "and") + "\n");
}

}  // namespace

int run_scenario(const Scenario& scenario, const Additions& additions, int argc, char** argv) {
  return run_main([&] {
    for (const WorkloadEntry& entry : additions.workloads) add_workload(entry);
    const Options options = parse_options(scenario, {argv + 1, argv + argc});
    if (options.help) {
      print(scenario_help(scenario).text() + help_on(additions));
    } else if (options.version) {
      print("nearside " NEARSIDE_VERSION "\n");
    } else {
      run_command(scenario, additions, options);
    }
  });
}

int run_scenario(std::string_view name, int argc, char** argv) {
  return run_scenario(*find_scenario(name), {}, argc, argv);
}

}  // namespace nearside
