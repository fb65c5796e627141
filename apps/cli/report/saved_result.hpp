#pragma once

#include <functional>
#include <string>
#include <vector>

#include "apps/cli/report/page/run_result.hpp"
#include "platform/core/error.hpp"

namespace nearside::report {

/// Reads saved results, and keeps count of those that are damaged.
class SavedResults {
 public:
  /// Hands the file's JSON to `take`. If it cannot be read, is not a result in a known format, or
  /// `take` throws ValueError, the file is skipped.
  void read(const std::string& path, const std::function<void(const Json&)>& take);
  /// Those of a file's runs, from as little of it as will do. None, if it is skipped.
  std::vector<RunFigures> read_figures(const std::string& path);
  /// Says so on standard error, and keeps it for the page.
  void skip(const InputError& error);
  /// Says it now and on the page, though nothing is skipped.
  void caution(const std::string& sentence);
  void note_input(const std::string& path) { inputs_.push_back(path); }

  [[nodiscard]] const std::vector<std::string>& inputs() const { return inputs_; }
  [[nodiscard]] std::size_t skipped() const { return causes_.size(); }
  /// For the top of a page.
  [[nodiscard]] std::vector<std::string> warnings() const;

 private:
  std::vector<std::string> inputs_;
  std::vector<std::string> causes_;
  std::vector<std::string> cautions_;
};

}  // namespace nearside::report
