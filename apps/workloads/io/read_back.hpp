#pragma once

#include <cstdint>
#include <deque>

#include "apps/workloads/io/job_plan.hpp"

namespace nearside {

/// The reads with which fio's `verify` checks what a job has written.
class ReadBack {
 public:
  explicit ReadBack(const JobPlan& plan)
      : backlog_(plan.job.verify_backlog),
        may_overwrite_(
            plan.bytes_a_pass > plan.length ||
            (plan.job.is_random && (!plan.covers_blocks || plan.job.distribution.law !=
                                                               BlockDistribution::Law::uniform))) {}

  void note_write(const BlockRequest& write);
  /// Makes all that has been written due.
  void end_pass();

  [[nodiscard]] bool is_due() const { return due_ > 0; }
  /// The next that is due, without its queue.
  BlockRequest take();

 private:
  struct Block {
    std::uint64_t address;
    Bytes size;
  };

  std::uint64_t backlog_;
  bool may_overwrite_;
  std::deque<Block> written_;
  std::size_t due_ = 0;
};

}  // namespace nearside
