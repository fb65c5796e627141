#include "apps/cli/report/report_file.hpp"

#include "apps/cli/report/page/page.hpp"
#include "platform/core/output_file.hpp"
#include "platform/text/text.hpp"

namespace nearside::report {

ReportFile::ReportFile(const std::optional<std::string>& path,
                       const std::vector<std::string>& other_files)
    : path_(path.value_or("")) {
  if (!path) return;
  const Location where = Location::named(path_);
  check_can_report(where);
  for (const std::string& other : other_files) {
    if (OutputFile::is_same(path_, other))
      throw InputError(where, "the report cannot go there, because this command uses that file");
  }
  file_.emplace(path_);
}

void ReportFile::write(const std::string& page) {
  prepare(page);
  commit();
  announce();
}

void ReportFile::prepare(const std::string& page) {
  if (!file_) return;
  file_->write(page);
  file_->close();
}

void ReportFile::commit() {
  if (file_) file_->commit();
}

void ReportFile::announce() const {
  if (file_ && !takes_standard_output()) tell("Wrote " + harmless(path_) + "\n");
}

}  // namespace nearside::report
