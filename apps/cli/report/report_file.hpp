#pragma once

#include <optional>
#include <string>
#include <vector>

#include "platform/core/output_file.hpp"

namespace nearside::report {

/// The file of a command's --report. It is opened before the work, so that a bad name costs none.
class ReportFile {
 public:
  /// Without a `path`, it does nothing. Throws InputError if it cannot be written, or is among
  /// `other_files`, which the command reads or writes.
  ReportFile(const std::optional<std::string>& path, const std::vector<std::string>& other_files);

  [[nodiscard]] bool is_wanted() const { return file_.has_value(); }
  [[nodiscard]] bool takes_standard_output() const { return OutputFile::is_standard_output(path_); }

  /// Commits the page, and says where it is.
  void write(const std::string& page);
  /// The same in steps, for a page that must appear together with another file.
  void prepare(const std::string& page);
  void commit();
  void announce() const;

 private:
  std::string path_;
  std::optional<OutputFile> file_;
};

}  // namespace nearside::report
