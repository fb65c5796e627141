#pragma once

#include <map>
#include <string>
#include <vector>

#include "apps/datasets/fio_file.hpp"
#include "apps/workloads/io/io_job.hpp"
#include "platform/api/machine.hpp"
#include "platform/core/config.hpp"

namespace nearside {

/// Expands the variables in the values of a job file: `${NAME}` from the environment, and fio's
/// `$pagesize`, `$ncpus` and `$mb_memory`, which describe the simulated host.
class JobVariables {
 public:
  explicit JobVariables(const Machine& machine);

  /// Throws ValueError for a variable that has no value.
  std::string expand(std::string text);

  /// The values that it has put in, by the variable as it was written.
  [[nodiscard]] const std::map<std::string, std::string>& used() const { return used_; }

 private:
  std::map<std::string, std::string> keywords_;
  std::map<std::string, std::string> used_;
};

/// The jobs of a file's sections, in which the `workload.` keys that are set replace the file's
/// values. One warning names the options that have no effect. Throws InputError for a bad value,
/// and for an option that changes the requests in a way that is not simulated.
std::vector<IoJob> read_jobs(const std::vector<FioSection>& sections, const Config& config,
                             JobVariables& variables);

/// The one job that the `workload.` keys describe without a file.
IoJob job_of_keys(const Config& config);

}  // namespace nearside
