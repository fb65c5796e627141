#include "apps/cli/run/outputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <iterator>

#include "apps/cli/report/page/page.hpp"
#include "platform/sim/gtkwave_save.hpp"

namespace nearside {
namespace {

namespace fs = std::filesystem;

/// In a comparison, each placement has its own trace: run.vcd becomes run.host.vcd.
std::optional<std::string> for_placement(const char* option, const std::optional<std::string>& path,
                                         Placement placement) {
  if (!path) return path;
  if (OutputFile::is_special(*path)) {
    throw InputError(Location::named(fmt::format("{} {}", option, *path)),
                     "--compare writes one for each placement, so this must be the name of a file");
  }
  fs::path named(*path);
  return named.replace_extension(to_text(placement) + named.extension().string()).string();
}

}  // namespace

Outputs::Outputs(const Options& options, const Job& job) : inputs_(job.input_files) {
  json_ = open("--json", options.json);
  csv_ = open("--csv", options.csv);
  if (options.report) report::check_can_report(Location::named("--report " + *options.report));
  report_ = open("--report", options.report);
  if (OutputFile* list = open("--files-read", options.files_read)) {
    for (const std::string& input : inputs_) list->write(input + "\n");
  }
  // The placements' answers are the same, so the first run writes it.
  OutputFile* answer = open("--output", options.output);
  for (const PlannedRun& run : job.runs) {
    const auto path_of = [&](const char* option, const std::optional<std::string>& path) {
      return options.compare ? for_placement(option, path, run.first().placement) : path;
    };
    RunFiles files;
    if (const std::optional<std::string> vcd = path_of("--vcd", options.vcd)) {
      files.vcd = open("--vcd", vcd);
      files.vcd_path = *vcd;
      if (!OutputFile::is_special(*vcd))
        files.gtkwave_save = open("the save file", gtkwave_save_path(*vcd));
    }
    files.perfetto = open("--perfetto", path_of("--perfetto", options.perfetto));
    files.latency = open("--latency", path_of("--latency", options.latency));
    if (runs_.empty()) files.answer = answer;
    runs_.push_back(files);
  }
}

OutputFile* Outputs::open(const char* option, const std::optional<std::string>& path) {
  if (!path) return nullptr;
  const Location where = Location::named(fmt::format("{} {}", option, *path));
  const auto is_this_file = [&path](const std::string& other) {
    return OutputFile::is_same(*path, other);
  };
  if (std::any_of(inputs_.begin(), inputs_.end(), is_this_file)) {
    throw InputError(where, "this would overwrite an input of the run");
  }
  if (std::any_of(paths_.begin(), paths_.end(), is_this_file)) {
    throw InputError(where, "another output already goes there");
  }
  paths_.push_back(*path);
  return &files_.emplace_back(*path);
}

bool Outputs::takes_standard_output() const {
  return std::any_of(paths_.begin(), paths_.end(), OutputFile::is_standard_output);
}

std::vector<std::string> Outputs::names() const {
  std::vector<std::string> names;
  std::remove_copy_if(paths_.begin(), paths_.end(), std::back_inserter(names),
                      OutputFile::is_special);
  return names;
}

void Outputs::drop_traces(std::size_t run) {
  const auto traces = runs_.at(run).traces();
  auto path = paths_.begin();
  for (auto file = files_.begin(); file != files_.end();) {
    const bool goes = std::find(traces.begin(), traces.end(), &*file) != traces.end();
    file = goes ? files_.erase(file) : std::next(file);
    path = goes ? paths_.erase(path) : std::next(path);
  }
  runs_.at(run) = {};
}

void Outputs::commit() {
  // A full disk then shows before any of them has appeared.
  for (OutputFile& file : files_) file.close();
  const DeferredSignals deferred;  // So that all appear, or none.
  for (OutputFile& file : files_) file.commit();
}

}  // namespace nearside
