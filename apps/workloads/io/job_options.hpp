#pragma once

#include <vector>

#include "apps/workloads/io/io_job.hpp"
#include "platform/core/parameters.hpp"

namespace nearside {

/// One of fio's options, as a key under `workload.` and as a line of a job file.
struct JobOption {
  struct Kind {
    ValueType type;
    const char* accepts;
  };

  const char* name;
  const char* alias;  ///< Its other name in job files, or empty.
  Kind kind;
  const char* default_text;                ///< "auto" is no value at all.
  const char* help;                        ///< Null for one that only a job file can have.
  void (*apply)(IoJob&, const JobValue&);  ///< Throws ValueError.
};

/// To add an option, add a row.
const std::vector<JobOption>& job_options();

}  // namespace nearside
