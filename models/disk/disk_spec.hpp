#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "models/disk/layout_spec.hpp"
#include "platform/core/parameters.hpp"

namespace nearside {
namespace disk {

/// Either a measured table, or the three figures of a datasheet.
struct SeekSpec {
  std::vector<std::uint64_t> distances;
  std::vector<Duration> times;
  std::optional<Duration> shortest;
  std::optional<Duration> average;
  std::optional<Duration> longest;
  Duration head_switch;
  Duration write_settle;

  void declare(Parameters& keys);
};

struct BusSpec {
  Bandwidth bandwidth;
  std::optional<Bandwidth> write_bandwidth;
  double read_threshold = 0;
  EnergyPerByte energy;

  void declare(Parameters& keys);
  [[nodiscard]] Bandwidth bandwidth_of_writes() const {
    return write_bandwidth.value_or(bandwidth);
  }
};

/// The firmware's time for a command. Each list has one time, or one for a command that follows
/// a read and one for a command that follows a write.
struct OverheadSpec {
  std::vector<Duration> read_hit;
  std::vector<Duration> read_miss;
  std::vector<Duration> cached_write;
  std::vector<Duration> direct_write;
  Duration write_setup;
  Duration reconnect;
  Duration read_completion;
  Duration write_completion;

  void declare(Parameters& keys);
};

/// How far the drive reads on after a request.
enum class ReadAhead : std::uint8_t { none, track, next_track, cylinder, segment, stream };

struct CacheSpec {
  std::uint32_t segments = 0;
  Bytes segment_size;
  ReadAhead read_ahead = ReadAhead::none;
  std::optional<Bytes> read_ahead_limit;
  Bytes read_ahead_minimum;
  bool read_ahead_on_hit = false;
  bool keeps_passing_sectors = false;
  bool keeps_writes = false;
  bool write_back = false;
  std::uint32_t write_segments = 0;

  void declare(Parameters& keys);
};

struct PowerSpec {
  Power seek;
  Power transfer;
  Power idle;
  Power standby;
  Power spin_up;

  void declare(Parameters& keys);
};

enum class Scheduler : std::uint8_t { fcfs, sstf, clook, sptf };

}  // namespace disk

/// A hard disk drive.
struct DiskSpec {
  disk::LayoutSpec layout;
  double rpm = 0;
  disk::SeekSpec seek;
  bool zero_latency_read = false;
  bool zero_latency_write = false;
  disk::BusSpec bus;
  disk::OverheadSpec overhead;
  disk::CacheSpec cache;
  disk::Scheduler scheduler = disk::Scheduler::fcfs;
  Duration ageing_time;
  std::uint32_t queue_depth = 0;
  disk::PowerSpec power;
  Duration spin_down_after;
  Duration spin_up_time;
  std::string prefix;  ///< Of its keys.

  void declare(Parameters& keys);
  /// Throws InputError for values that cannot work together.
  void check(const Config& config) const;
  void check(const disk::Refusal& refuse) const;

  /// Lays out the whole disk, so keep the result.
  [[nodiscard]] Bytes capacity() const;
  [[nodiscard]] Duration revolution() const { return from_seconds(60 / rpm); }
  [[nodiscard]] std::uint64_t segment_sectors() const {
    return cache.segment_size.value() / layout.sector_size.value();
  }
};

}  // namespace nearside
