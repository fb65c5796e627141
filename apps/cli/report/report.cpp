#include "apps/cli/report/report.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "apps/cli/command/arguments.hpp"
#include "apps/cli/command/exit_status.hpp"
#include "apps/cli/report/loose_runs.hpp"
#include "apps/cli/report/page/check_page.hpp"
#include "apps/cli/report/page/claims_page.hpp"
#include "apps/cli/report/page/findings_page.hpp"
#include "apps/cli/report/page/page.hpp"
#include "apps/cli/report/page/search_page.hpp"
#include "apps/cli/report/page/sweep_page.hpp"
#include "apps/cli/report/report_file.hpp"
#include "apps/cli/report/saved_sweep.hpp"
#include "apps/cli/sweep/sweep_folder.hpp"
#include "platform/core/output_file.hpp"
#include "platform/text/text.hpp"

namespace nearside::report {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<std::string>;

bool is_folder(const std::string& path) {
  std::error_code error;
  return fs::is_directory(path, error);
}

/// The table, if the paths are one sweep's folder or the table itself.
std::optional<fs::path> sweep_table_among(const Paths& paths) {
  if (paths.size() != 1) return std::nullopt;
  const fs::path path = paths.front();
  fs::path table = is_folder(path) ? path / "results.csv" : path;
  SweepFolder::check_version(table.parent_path());
  std::error_code error;
  if (to_lower(table.extension().string()) != ".csv" || !fs::exists(table, error))
    return std::nullopt;
  return table;
}

/// Each folder gives way to its results: a sweep's points, or else its own JSON files.
Paths files_among(const Paths& paths) {
  Paths files;
  for (const std::string& path : paths) {
    if (!is_folder(path)) {
      files.push_back(path);
      continue;
    }
    const fs::path points = fs::path(path) / "points";
    const auto before = static_cast<long>(files.size());
    std::error_code error;
    for (const auto& entry :
         fs::directory_iterator(is_folder(points) ? points.string() : path, error)) {
      if (entry.path().extension() == ".json" &&
          !starts_with(entry.path().filename().string(), "."))
        files.push_back(entry.path());
    }
    if (files.begin() + before == files.end())
      throw InputError(Location::named(path), "the folder has no results.csv and no JSON file");
    std::sort(files.begin() + before, files.end());
  }
  return files;
}

/// What makes the page of a result that shares none with others, or null.
auto own_page_of(const Json& result) -> std::string (*)(const Json&) {
  if (holds_findings(result)) return findings_page;
  if (holds_a_search(result)) return search_page;
  return holds_a_check(result) ? check_page : nullptr;
}

std::optional<std::string> page_of_files(const Paths& files, SavedResults& results) {
  std::vector<SavedRuns> runs;
  JudgedClaims judged;
  std::optional<std::string> page_of_findings;
  for (const std::string& file : files) {
    results.read(file, [&](const Json& result) {
      if (const auto own_page = own_page_of(result)) {
        if (files.size() > 1) {
          throw InputError(
              Location::named(file),
              "the result of breakeven, explain, calibrate or a search needs a page of its own");
        }
        page_of_findings = own_page(result);
      } else if (result.contains("claims")) {
        judged.add(result);
      } else {
        runs.push_back({file, Comparison(result)});
      }
    });
  }
  if (!runs.empty() && !judged.claims.empty()) {
    throw InputError(Location::named(runs.front().file),
                     "a run cannot share a page with the result of reproduce; make one of each");
  }
  if (!judged.claims.empty()) return claims_page(judged, results.warnings());
  if (!runs.empty()) return page_of_runs(std::move(runs), results.warnings());
  return page_of_findings;
}

std::optional<std::string> page_of(const Paths& paths, SavedResults& results) {
  const std::optional<fs::path> table = sweep_table_among(paths);
  if (!table) {
    for (const std::string& path : paths) {
      std::error_code error;
      if (is_folder(fs::path(path) / "points") &&
          !fs::exists(fs::path(path) / "results.csv", error))
        results.caution("The sweep in " + in_quotes(path) +
                        " has not finished, so some of its points are missing.");
    }
    return page_of_files(files_among(paths), results);
  }
  if (const std::optional<SweepData> sweep = read_sweep(*table, results))
    return sweep_page(*sweep, results.warnings());
  if (!is_folder(paths.front())) return std::nullopt;
  return page_of_files(files_among(paths), results);
}

/// A name that the user did not choose replaces nothing but an earlier report.
std::string default_page_path(const Paths& paths) {
  fs::path path = "report.html";
  std::error_code error;
  if (paths.size() == 1 && is_folder(paths.front())) {
    path = paths.front() / path;
  } else if (paths.size() == 1 && fs::is_regular_file(paths.front(), error)) {
    path = fs::path(paths.front()).replace_extension(".html");
  }
  std::string beginning(512, '\0');
  std::ifstream(path).read(beginning.data(), static_cast<long>(beginning.size()));
  if (fs::exists(path, error) && beginning.find(generator_mark) == std::string::npos)
    throw InputError(Location::named(path), "this is not a report; name another page with --out");
  return path;
}

}  // namespace

CommandHelp report_help() {
  CommandHelp help("report", "Make an HTML page of saved results, or of a sweep's folder");
  help.usages = {"RESULT.json... [--out FILE]", "DIR [--out FILE]"};
  help.description = "Makes one HTML page of what --json or a sweep has saved.";
  // clang-format off
  help.options.add_options()
    ("out", one_value("FILE"), "the page; default: RESULT.html, DIR/report.html, or for several, report.html")
    ("report", one_value("FILE"), "the same as --out");
  // clang-format on
  add_help_option(help.options);
  help.examples = {"run.json", "before.json after.json --out change.html", "runs"};
  help.exit_status = "0 done, 2 bad usage, or a damaged result was skipped";
  return help;
}

void report_command(const CommandHelp& help, const std::vector<std::string>& arguments) {
  const Arguments given(arguments, help.options);
  const Paths& paths = given.words();
  if (paths.empty()) throw InputError({}, "name a saved result or a sweep's folder; see --help");
  if (given.has("out") && given.has("report"))
    throw InputError({}, "--out and --report are the same; give one");
  const std::optional<std::string> chosen = given.text(given.has("out") ? "out" : "report");
  const std::string path = chosen ? *chosen : default_page_path(paths);

  SavedResults results;
  const std::optional<std::string> page = page_of(paths, results);
  if (!page) throw InputError({}, "no result could be used, so no page was written");
  ReportFile(path, results.inputs()).write(*page);
  if (results.skipped() > 0) {
    tell(fmt::format("Skipped {}.\n", counted(results.skipped(), "result")));
    throw ReportedFailure(2);
  }
}

}  // namespace nearside::report
