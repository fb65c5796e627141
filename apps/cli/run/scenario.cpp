#include "apps/cli/run/scenario.hpp"

#include <fmt/format.h>

#include "apps/cli/command/exit_status.hpp"
#include "apps/cli/command/key_help.hpp"
#include "apps/cli/command/scenario_help.hpp"
#include "apps/cli/report/page/result_rows.hpp"
#include "apps/cli/report/page/run_page.hpp"
#include "apps/cli/run/additions.hpp"
#include "apps/cli/run/comparison.hpp"
#include "apps/cli/run/simulate.hpp"
#include "apps/cli/run/summary.hpp"
#include "models/builder/builder.hpp"
#include "models/builder/graph_config.hpp"
#include "models/ssd/ftl.hpp"
#include "platform/core/output_file.hpp"
#include "platform/text/json_text.hpp"
#include "platform/text/text.hpp"

namespace nearside {
namespace {

std::string check_report(const Job& job) {
  std::string report = fmt::format("No errors in {}. Nothing was simulated.\n", job.title);
  if (job.runs.empty()) return report;
  for (const BoundValue& value : job.runs.front().first().values) {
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
  for (const PartType& type : added_part_types()) {
    Config config;
    const std::shared_ptr<PartSpec> part = example_of(type, config);
    Parameters keys;
    declare_part(*part, keys);
    text += type.is_single
                ? fmt::format("\nIts own component {}:\n", type.table)
                : fmt::format("\nIts own parts [{}.NAME]: {}\n", type.table, type.summary);
    text += describe_keys(keys, {});
  }
  return text;
}

PartType type_of(const ComponentEntry& entry) {
  struct Spec final : PartSpec {
    explicit Spec(ComponentEntry its_entry) : entry(std::move(its_entry)) {}
    void declare(Parameters& keys) override {
      if (entry.declare) keys.group(entry.name, entry);
    }
    ComponentEntry entry;
  };
  return {
      entry.name,
      "",
      "",
      [entry] { return std::make_shared<Spec>(entry); },
      [entry](const PartSpec& /*spec*/, Builder& builder) { entry.build(builder.simulation()); },
      true};
}

void register_additions(const Additions& additions) {
  for (const WorkloadEntry& entry : additions.workloads) add_workload(entry);
  std::vector<PartType> types = additions.part_types;
  for (const ComponentEntry& entry : additions.components) types.push_back(type_of(entry));
  for (const PartType& type : types) {
    if (to_lower(type.table) != type.table)
      throw InputError(Location::named(type.table),
                       "a component's name must be in lower case, as keys are");
    for (const PartType& known : part_types()) {
      if (known.table == type.table)
        throw InputError(Location::named(type.table),
                         "there is a type of part with that name already");
    }
    added_part_types().push_back(type);
  }
}

void run_command(const Scenario& scenario, const Options& options) {
  if (options.fast_forward && !(added_part_types().empty() && added_ftls().empty())) {
    throw InputError({}, "--fast-forward cannot tell when this program's own parts have settled");
  }
  const Stopwatch watch;
  const Job job = plan_job(scenario, options);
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

  const bool compares = options.compare || (options.alone && job.tenants.size() > 1);
  const Json result = [&] {
    if (compares) return simulate_and_compare(job, options, outputs, watch);
    if (options.fast_forward) return simulate_with_skips(job, options, outputs, watch);
    return simulate(job, job.runs.front(), options, outputs.of_run(0), watch);
  }();
  if (OutputFile* file = outputs.json()) file->write(json_text(result));
  if (OutputFile* file = outputs.csv()) file->write(report::result_as_csv(json_text(result)));
  // From the saved form, so that `nearside report` makes the same page of it.
  if (OutputFile* file = outputs.report())
    file->write(report::run_page(report::Comparison(report::Json::parse(json_text(result)))));
  outputs.commit();
  if (outputs.takes_standard_output()) return;
  print(compares ? summarise_comparison(job.title, result) : summarise_run(job.title, result));
  if (!outputs.names().empty()) print("\nWrote " + list_in_words(outputs.names(), "and") + "\n");
}

}  // namespace

int run_scenario(const Scenario& scenario, const Additions& additions, int argc, char** argv) {
  return run_main([&] {
    register_additions(additions);
    Options options = parse_options(scenario, {argv + 1, argv + argc});
    options.has_own_workloads = !additions.workloads.empty();
    if (options.help) {
      print(scenario_help(scenario).text() + help_on(additions));
    } else if (options.version) {
      print("nearside " NEARSIDE_VERSION "\n");
    } else {
      run_command(scenario, options);
    }
  });
}

int run_scenario(std::string_view name, int argc, char** argv) {
  return run_scenario(*find_scenario(name), {}, argc, argv);
}

}  // namespace nearside
