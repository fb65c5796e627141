#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "models/disk/access_queue.hpp"
#include "models/disk/disk_counts.hpp"
#include "models/disk/segment_cache.hpp"
#include "platform/sim/simulation.hpp"

namespace nearside::disk {

/// An access whose owner hears how it goes.
class MediaJob : public QueuedAccess {
 public:
  virtual ~MediaJob() = default;

  Sectors requested;  ///< All of a read, with what was cached or has been read.
  Origin origin;

  /// A read's sectors are on their way into the buffer, as the pass says.
  virtual void reading(const Pass& /*pass*/) {}
  /// Called before the arm chooses again, so that a job submitted here can follow without a gap.
  virtual void left_medium() = 0;
};

/// The arm and the spindle at work. It serves jobs in the scheduler's order, reads ahead into the
/// cache while it has none, and spins down when it has been idle for long enough.
class Mechanism {
 public:
  /// The spec and the counts must outlive it.
  Mechanism(Simulation& simulation, std::string name, const std::string& group,
            const DiskSpec& spec, DiskCounts& counts);

  /// The number of sectors that the drive offers.
  [[nodiscard]] std::uint64_t sectors() const { return sectors_; }

  /// Of waiting for sectors that are passing under the head.
  [[nodiscard]] Cause& transfers() const {
    return *causes_[static_cast<std::size_t>(State::transferring)];
  }

  void submit(MediaJob& job);
  /// The first sector of a read that is not in the cache. It keeps the read-ahead in front of it.
  std::uint64_t look_up(Sectors read);
  /// Tells the cache of sectors that have been given new data.
  void note_write(Sectors written);

 private:
  /// The monitor's activities, in their order, and then what it counts as idle.
  enum class State : std::uint8_t { seeking, rotating, transferring, spinning_up, idle, standby };

  [[nodiscard]] bool is_reading_ahead() const { return access_ == &ahead_; }
  void enter(State state);
  void enter_until(State state, Instant end);
  void state_ended();

  void start_next();
  MediaJob& choose_waiting();
  void serve_reads_from(Segment segment);
  void start_pass();
  void follow_pass();
  void finish_pass();
  [[nodiscard]] Sectors sectors_seen() const;

  void plan_read_ahead(Segment segment, Sectors request);
  void cache_what_was_read_ahead();
  void stop_reading_ahead();
  void wind_down();

  void rest();
  void idle_timer_ended();

  Agenda& agenda_;
  const DiskSpec& spec_;
  DiskCounts& counts_;
  EnergyMonitor monitor_;
  std::array<Cause*, 4> causes_;  ///< By State.
  PassPlanner planner_;
  SegmentCache cache_;
  std::uint64_t sectors_;

  AccessQueue waiting_;                       ///< All are MediaJobs.
  const MediaAccess* passed_over_ = nullptr;  ///< The oldest of those, at the last choice.
  Instant passed_over_since_;
  MediaAccess* access_ = nullptr;  ///< A MediaJob, `ahead_`, or none.
  MediaAccess ahead_;
  std::uint64_t committed_end_ = 0;  ///< Up to here, `ahead_` goes before the jobs.
  Pass pass_;
  Segment filled_segment_;  ///< The one that the medium was last read into.
  std::uint64_t next_sector_ = 0;

  State state_ = State::idle;
  UnitState shown_ = UnitState::idle;  ///< What the monitor has.
  Instant state_end_;  ///< An event at any other time is left over from a pass that was cut short.
  Instant idle_since_;
  bool idle_timer_runs_ = false;
  bool winding_down_ = false;
};

}  // namespace nearside::disk
