#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "apps/workloads/io/zone_steering.hpp"
#include "platform/core/permutation.hpp"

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

/// Makes the requests of one copy of a job, one after another.
class JobRequests final : public LikeRequests {
 public:
  /// If it `is_endless`, it keeps its pace, and no count, size or time ends it. One that heeds
  /// zones needs the `zones`.
  JobRequests(const JobPlan& plan, std::uint32_t queue, std::uint64_t seed, bool is_endless = false,
              KnownZones* zones = nullptr);

  /// When its rates allow another. One that heeds zones must not be asked for it earlier.
  [[nodiscard]] Duration due() const;
  /// As Load::next.
  std::optional<PacedRequest> next(Duration elapsed);
  /// In place of that, for a job that writes: its next write or trim, without pace or end.
  BlockRequest next_write();
  /// How often it has gone over all of its region.
  [[nodiscard]] std::uint64_t passes() const { return passes_; }

  /// Whether any can be skipped, which those cannot that go by what was written before.
  [[nodiscard]] bool are_alike() const;
  [[nodiscard]] std::uint64_t period() const override;
  [[nodiscard]] Remainder left(Duration elapsed) const override;
  void skip(std::uint64_t requests, Duration time) override;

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

  /// A request that waits for its zone to be readied.
  struct Wanted {
    Cursor* cursor = nullptr;
    std::uint64_t offset = 0;
    Bytes size;
  };

  PacedRequest make(const Wanted& wanted);
  std::optional<PacedRequest> make_in_zone(Wanted wanted, Duration at);
  std::optional<ZoneSteering::Step> steer(Wanted& wanted);
  Wanted choose(Cursor& cursor);
  void stride(Bytes moved);
  WriteOptions options_for(std::uint64_t address);
  std::optional<PacedRequest> finish(Duration at);
  PacedRequest read_back(ReadBack& written);
  void count(PacedRequest& paced);
  Cursor& choose_cursor(Duration elapsed);
  Bytes choose_size(const Cursor& cursor);
  std::uint64_t choose_offset(Cursor& cursor, Bytes size);
  std::uint64_t random_offset(Bytes alignment, Bytes size);
  [[nodiscard]] std::uint64_t among_files(std::uint64_t offset, Bytes size) const;
  [[nodiscard]] bool is_over(Duration at) const;
  [[nodiscard]] bool is_out_of_time(Duration at) const;
  PacedRequest issue(Cursor& cursor, std::uint64_t offset, Bytes size);
  void pace(Cursor& cursor);
  [[nodiscard]] bool is_flush_due() const;
  PacedRequest flush();
  /// Without any that were skipped.
  [[nodiscard]] std::uint64_t requests_made() const;
  void check_time_passes(Duration elapsed);

  const JobPlan& plan_;
  const IoJob& job_;
  std::uint32_t queue_;
  bool is_endless_;
  Random random_;
  std::vector<Cursor> cursors_;          ///< Of the directions that it has, in their order.
  std::optional<BlockChooser> chooser_;  ///< Unless the distribution is uniform.
  std::optional<Permutation> order_;
  std::uint64_t blocks_drawn_ = 0;
  std::optional<BlockRequest> trimmed_;  ///< What is to be written next.
  std::optional<ReadBack> read_back_;
  std::optional<ZoneSteering> steering_;
  Bytes zone_size_;
  std::optional<Wanted> wanted_;
  bool has_run_dry_ = false;  ///< No zone had anything for it.
  // The part of the region that it works in now, which is all of it unless it is strided.
  std::uint64_t range_start_ = 0;
  Bytes range_;
  Bytes moved_in_range_;
  std::uint64_t placements_ = 0;
  std::uint64_t requests_ = 0;
  Bytes bytes_;
  Bytes bytes_read_back_;
  Bytes bytes_in_pass_;
  std::uint64_t passes_ = 0;
  bool is_ramping_;
  std::uint64_t writes_ = 0;
  bool has_unflushed_writes_ = false;
  bool has_closed_file_ = false;
  std::uint64_t last_flushes_ = 0;  ///< Those that it will end with.
  Duration last_elapsed_;
  std::uint64_t requests_at_once_ = 0;
  std::uint64_t flushes_ = 0;
  Duration skipped_time_;
};

}  // namespace nearside
