#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "apps/workloads/io/io_job.hpp"

namespace nearside {

/// Lays the files of a job file end to end on the storage, as a fresh file system would.
class JobFiles {
 public:
  explicit JobFiles(Bytes capacity) : capacity_(capacity) {}

  /// Where the file of a copy of the job begins. Without a file or a size, that is 0.
  Bytes start_of(const IoJob& job, std::uint64_t clone);

 private:
  Bytes place(const IoJob& job, std::uint64_t last_clone);

  Bytes capacity_;
  Bytes free_;
  std::map<std::string, Bytes> named_;
  bool has_warned_ = false;
};

}  // namespace nearside
