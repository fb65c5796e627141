#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "apps/workloads/io/io_job.hpp"
#include "platform/core/permutation.hpp"

namespace nearside {

/// Where one copy of a job works on some storage, and when it ends.
struct JobPlan {
  static constexpr std::uint64_t default_requests = 10000;

  /// Throws InputError if the region cannot hold a request.
  JobPlan(const IoJob& planned, std::uint64_t clone, Bytes file_start, Bytes capacity);

  /// How many requests it will issue, roughly. 0 if only time will tell.
  [[nodiscard]] double expected_requests() const;

  const IoJob& job;
  std::uint64_t begin = 0;
  Bytes length;
  bool is_cut_short = false;  ///< Its size reaches past the end of the storage.
  bool covers_blocks = true;  ///< No random block comes again until all have.
  bool needs_time_to_end = false;
  // It ends at either of these. 0 is no limit.
  Bytes most_bytes;
  std::uint64_t most_requests = 0;
};

/// Makes the requests of one copy of a job, one after another.
class JobRequests {
 public:
  JobRequests(const JobPlan& plan, std::uint32_t queue, std::uint64_t seed);

  /// As Load::next.
  std::optional<PacedRequest> next(Duration elapsed);

 private:
  /// How far the job has come in one direction.
  struct Cursor {
    const Direction* direction = nullptr;
    Bytes alignment;
    std::uint64_t position = 0;  ///< In the region.
    std::uint64_t requests = 0;
    Bytes bytes;
    Duration due;  ///< When its limits allow the next request.
  };

  Cursor& choose_cursor(Duration elapsed);
  Bytes choose_size(const Direction& direction);
  std::uint64_t choose_offset(Cursor& cursor, Bytes size);
  std::uint64_t random_offset(Bytes alignment, Bytes size);
  [[nodiscard]] bool is_over(Duration at) const;
  PacedRequest issue(Cursor& cursor, std::uint64_t offset, Bytes size);
  PacedRequest flush();
  void check_time_passes(Duration elapsed);

  const JobPlan& plan_;
  const IoJob& job_;
  std::uint32_t queue_;
  Random random_;
  std::vector<Cursor> cursors_;  ///< Of the directions that it has, in their order.
  std::optional<Permutation> order_;
  std::uint64_t blocks_drawn_ = 0;
  std::optional<BlockRequest> trimmed_;  ///< What is to be written next.
  std::uint64_t requests_ = 0;
  Bytes bytes_;
  std::uint64_t unflushed_writes_ = 0;
  bool has_written_ = false;
  Duration last_elapsed_;
  std::uint64_t requests_at_once_ = 0;
};

}  // namespace nearside
