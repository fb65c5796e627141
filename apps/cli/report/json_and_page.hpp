#pragma once

#include <optional>
#include <string>
#include <vector>

#include "apps/cli/command/arguments.hpp"
#include "apps/cli/report/page/run_result.hpp"
#include "apps/cli/report/report_file.hpp"

namespace nearside::report {

/// The --json and --report of a command whose page is made from its JSON. They are opened before
/// the work, and both appear or neither.
class JsonAndPage {
 public:
  /// Throws InputError if one cannot be written, or is among the `inputs`.
  JsonAndPage(const Arguments& given, const std::vector<std::string>& inputs);

  /// Prints the `text` too, unless one of the two takes its place on standard output.
  void deliver(const std::string& json, std::string (*make_page)(const Json&),
               const std::string& text);

 private:
  ReportFile page_;
  std::optional<OutputFile> json_;
  bool prints_text_;
};

}  // namespace nearside::report
