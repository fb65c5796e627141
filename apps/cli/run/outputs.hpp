#pragma once

#include <array>
#include <list>
#include <string>
#include <vector>

#include "apps/cli/run/job.hpp"
#include "platform/core/output_file.hpp"

namespace nearside {

/// The files that one run writes. Each is null unless it was asked for.
struct RunFiles {
  OutputFile* vcd = nullptr;
  OutputFile* gtkwave_save = nullptr;
  OutputFile* perfetto = nullptr;
  OutputFile* latency = nullptr;
  OutputFile* answer = nullptr;
  std::string vcd_path;  ///< The save file refers to it.

  [[nodiscard]] std::array<OutputFile*, 4> traces() const {
    return {vcd, gtkwave_save, perfetto, latency};
  }
};

/// Every file that a job writes. All are opened before anything is simulated, and appear only when
/// everything has been.
class Outputs {
 public:
  /// Throws InputError for a file that is unwritable, named twice, or one of the job's inputs.
  Outputs(const Options& options, const Job& job);

  [[nodiscard]] const RunFiles& of_run(std::size_t run) const { return runs_.at(run); }
  [[nodiscard]] OutputFile* json() const { return json_; }
  [[nodiscard]] OutputFile* csv() const { return csv_; }
  [[nodiscard]] OutputFile* report() const { return report_; }
  [[nodiscard]] bool takes_standard_output() const;
  /// The real files among them.
  [[nodiscard]] std::vector<std::string> names() const;

  /// For a run of a comparison that did not finish.
  void drop_traces(std::size_t run);
  void commit();

 private:
  OutputFile* open(const char* option, const std::optional<std::string>& path);

  std::vector<std::string> inputs_;
  std::vector<std::string> paths_;
  std::list<OutputFile> files_;  ///< In the order of `paths_`.
  std::vector<RunFiles> runs_;
  OutputFile* json_ = nullptr;
  OutputFile* csv_ = nullptr;
  OutputFile* report_ = nullptr;
};

}  // namespace nearside
