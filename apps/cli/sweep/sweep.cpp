#include "apps/cli/sweep/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "apps/cli/command/arguments.hpp"
#include "apps/cli/command/exit_status.hpp"
#include "apps/cli/count_options.hpp"
#include "apps/cli/report/page/sweep_page.hpp"
#include "apps/cli/report/report_file.hpp"
#include "apps/cli/report/saved_sweep.hpp"
#include "apps/cli/sweep/result_table.hpp"
#include "apps/cli/sweep/runs/process_pool.hpp"
#include "apps/cli/sweep/runs/run_file.hpp"
#include "apps/cli/sweep/slurm/executor.hpp"
#include "apps/cli/sweep/sweep_folder.hpp"
#include "platform/core/interruption.hpp"
#include "platform/core/memo.hpp"
#include "platform/core/output_file.hpp"
#include "platform/text/compact_json.hpp"
#include "platform/text/text.hpp"

namespace nearside {
namespace {

using Words = std::vector<std::string>;

RunSet from_file(const std::string& path) {
  const TomlDocument document{TextReader(path)};
  document.check_keys(document.root(), run_set_keys());
  return read_run_set(document, {&document.root()}, std::filesystem::path(path).parent_path());
}

RunSet read_runs(const Arguments& given, const std::optional<Words>& command) {
  if (given.words().size() != (command ? 0 : 1)) {
    throw InputError(
        {}, "give either one sweep file, or -- and then a scenario with its options; see --help");
  }
  RunSet runs = command ? RunSet(*command, "", Location::named("after --"))
                        : from_file(given.words().front());
  for (const std::string& text : given.texts("vary")) {
    const Location where = Location::named("--vary " + text);
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos)
      throw InputError(where, "expected KEY=A,B,C, such as ssd.channels=8,16,32");
    RunSet::Axis axis{std::string(trim(text.substr(0, equals))), {}, where};
    for (const std::string_view value : split_list(std::string_view(text).substr(equals + 1))) {
      axis.values.emplace_back(without_quotes(value));
    }
    runs.vary(std::move(axis));
  }
  if (runs.axes().empty())
    throw InputError({}, "nothing is varied; use --vary, or [vary] in the sweep file");
  return runs;
}

class Sweep {
 public:
  Sweep(const RunSet& runs, const std::string& folder, const Arguments& given)
      : runs_(runs),
        folder_(folder),
        table_(runs),
        page_(given.text("report"), files_used(given)) {}

  void run_here(std::size_t jobs) {
    prepare();
    const SharedMemos memos(folder_.for_temporaries());
    std::map<std::size_t, TemporaryFile> file_lists;
    run_simulations(
        to_run_.size(), jobs, Progress::always,
        [&](std::size_t i) {
          const Launch point = launch(to_run_[i]);
          file_lists.try_emplace(i, folder_.file_list(point));
          return listing_files(point, file_lists.at(i).path());
        },
        [&](std::size_t i, const Outcome& outcome) {
          record(to_run_[i], outcome, file_lists.at(i).path());
          file_lists.erase(i);
        });
    finish();
  }

  void run_on(const SlurmSettings& settings) {
    prepare();
    const SharedMemos memos(folder_.for_temporaries());
    run_on_slurm(
        settings, folder_.path(),
        {to_run_.size(), [this](std::size_t i) { return launch(to_run_[i]); },
         [this](std::size_t i, const Outcome& outcome, const std::filesystem::path& file_list) {
           record(to_run_[i], outcome, file_list);
         }});
    finish();
  }

 private:
  [[nodiscard]] Words files_used(const Arguments& given) const {
    Words files = runs_.possible_files();
    files.insert(files.end(), given.words().begin(), given.words().end());
    files.push_back(folder_.table_path());
    return files;
  }

  void prepare() {
    advise_on_interruption("The same command goes on from the finished points.");
    cancel_abandoned_jobs(folder_.path());
    for (std::size_t point = 0; point < runs_.points(); ++point) {
      if (const std::optional<std::string> result = folder_.find(launch(point))) {
        table_.add_result(point, *result, SweepFolder::result_name(launch(point)));
      } else {
        folder_.forget(launch(point));
        to_run_.push_back(point);
      }
    }
    if (!to_run_.empty()) folder_.set_table_aside();
  }

  [[nodiscard]] Launch launch(std::size_t point) const {
    return {runs_.program(), runs_.arguments(point), runs_.folder()};
  }

  void record(std::size_t point, const Outcome& outcome, const std::filesystem::path& file_list) {
    const std::string messages = runs_.attributed(point, outcome.messages);
    const bool is_news = !messages.empty() && messages_shown_.insert(messages).second;
    if (outcome.status == 0) {
      const std::string result = compact_json(outcome.result) + "\n";
      folder_.store(launch(point), result, file_list);
      table_.add_result(point, result, SweepFolder::result_name(launch(point)));
    } else {
      table_.add_failure(point, messages);
      ++failures_;
      if (outcome.status == 2) ++refusals_;
      if (is_news) tell("The point " + to_text(runs_.coordinates(point)) + " failed:\n");
    }
    if (is_news) tell(messages);
  }

  void finish() {
    if (const std::optional<std::string> file = folder_.changed_input()) {
      throw SimulationError(in_quotes(*file) + " changed during the sweep; run the sweep again");
    }
    OutputFile file(folder_.table_path());
    table_.write(file);
    file.commit();
    const std::string summary =
        fmt::format("{}: {} simulated, {} already done, {} failed. Wrote {}\n",
                    counted(runs_.points(), "point"), to_run_.size() - failures_,
                    runs_.points() - to_run_.size(), failures_, folder_.table_path());
    if (!page_.takes_standard_output()) print(summary);
    if (page_.is_wanted()) {
      report::SavedResults results;
      if (const auto sweep = report::read_sweep(folder_.table_path(), results))
        page_.write(report::sweep_page(*sweep, results.warnings()));
    }
    if (failures_ > 0) throw ReportedFailure(refusals_ == runs_.points() ? 2 : 1);
  }

  const RunSet& runs_;
  SweepFolder folder_;
  ResultTable table_;
  report::ReportFile page_;
  std::vector<std::size_t> to_run_;
  std::size_t failures_ = 0;
  std::size_t refusals_ = 0;  ///< Failures for bad input.
  std::set<std::string> messages_shown_;
};

}  // namespace

CommandHelp sweep_help() {
  CommandHelp help("sweep", "Run a scenario for every combination of some values");
  help.usages = {"--vary KEY=A,B,C ... --out DIR -- SCENARIO [OPTION]...", "FILE.toml --out DIR"};
  help.description =
      "Runs a scenario for every combination of values. Run again, it does only the points that\n"
      "are missing, failed or out of date.";
  // clang-format off
  help.options.add_options()
    ("vary", many_values("KEY=A,B,C"), "a key, or config, script, workload, program, input, trace, format, on or seed; repeatable")
    ("out", one_value("DIR"), "the folder for results.csv and each point's JSON")
    ("report", one_value("FILE"), "an HTML page with curves, a heat map and the Pareto front")
    ("jobs", one_value("N"), "how many points to run at once; default: one for each core. With Slurm, how many jobs to have in its queue; default: 500")
    ("executor", one_value("NAME"), "local or slurm; default: local");
  // clang-format on
  add_help_option(help.options);
  help.options.add(slurm_options());
  help.examples = {"--vary ssd.channels=8,32 --vary on=host,coproc --out runs -- spu",
                   "--vary workload.k=8,64 --out runs -- spu --workload kmeans --compare",
                   "study.toml --out runs --executor slurm --partition short --time 30"};
  help.exit_status = "0 done, 1 some points failed, 2 bad usage, or bad input at every point";
  return help;
}

void sweep(const CommandHelp& help, const Words& arguments) {
  const auto divider = std::find(arguments.begin(), arguments.end(), "--");
  const Arguments given({arguments.begin(), divider}, help.options);
  const RunSet runs = read_runs(given, divider == arguments.end()
                                           ? std::nullopt
                                           : std::optional(Words(divider + 1, arguments.end())));
  const std::optional<std::string> folder = given.text("out");
  if (!folder) throw InputError({}, "name a folder for the results with --out");
  const std::optional<SlurmSettings> slurm = read_slurm_settings(given);
  const std::size_t jobs = slurm ? slurm->jobs : jobs_from(given.text("jobs"));
  Sweep points(runs, *folder, given);
  if (slurm) {
    points.run_on(*slurm);
  } else {
    points.run_here(jobs);
  }
}

}  // namespace nearside
