#pragma once

#include <vector>

#include "apps/datasets/fio_file.hpp"
#include "apps/workloads/io/io_job.hpp"
#include "apps/workloads/io/job_variables.hpp"
#include "platform/core/config.hpp"

namespace nearside {

/// The jobs of a file's sections, in which the `workload.` keys that are set replace the file's
/// values. One warning names the options that have no effect. Throws InputError for a bad value,
/// and for an option that changes the requests in a way that is not simulated.
std::vector<IoJob> read_jobs(const std::vector<FioSection>& sections, const Config& config,
                             JobVariables& variables);

/// The one job that the `workload.` keys describe without a file.
IoJob job_of_keys(const Config& config);

}  // namespace nearside
