#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "apps/workloads/io/io_job.hpp"

namespace nearside {

/// Where a job's file lies. A size of 0 is not known.
struct JobFile {
  Bytes start;
  Bytes size;
};

/// Lays the files of a job file end to end on the storage, as a fresh file system would.
class JobFiles {
 public:
  explicit JobFiles(Bytes capacity) : capacity_(capacity) {}

  /// That of a copy of the job. One that no job so far has given a size is the whole storage.
  JobFile file_of(const IoJob& job, std::uint64_t clone);

 private:
  JobFile place(const IoJob& job, std::uint64_t last_clone);

  Bytes capacity_;
  Bytes free_;
  std::map<std::string, JobFile> named_;
  bool has_warned_ = false;
};

}  // namespace nearside
