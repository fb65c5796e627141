#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "apps/workloads/io/block_distribution.hpp"
#include "apps/workloads/io/job_values.hpp"
#include "platform/api/load.hpp"
#include "platform/core/error.hpp"

namespace nearside {

/// The sizes from `least` to `most` in steps of `least`, all equally likely.
struct SizeRange {
  Bytes least;
  Bytes most;
  double weight = 1;
};

/// What a job says of its reads, of its writes or of its trims.
struct Direction {
  Access access = Access::read;
  std::vector<SizeRange> sizes;
  Bytes alignment;  ///< 0 is the smallest size.
  std::uint64_t random_percent = 100;
  std::uint64_t iops_limit = 0;
  std::uint64_t rate_limit = 0;

  [[nodiscard]] Bytes smallest() const;
  [[nodiscard]] Bytes largest() const;
};

/// One of fio's jobs. A count, a size or a time of 0 is no limit.
struct IoJob {
  enum class Pattern : std::uint8_t { read, write, trim, mixed, trim_then_write };

  std::string name;
  Location location;
  /// None for the storage itself, and empty if each copy has a file of its own.
  std::optional<std::string> file;

  Pattern pattern = Pattern::read;
  bool is_random = false;
  std::int64_t modifier = 0;  ///< Bytes to skip in sequence, or requests for each random offset.
  std::uint64_t read_percent = 0;
  std::array<Direction, 3> directions{
      {{Access::read, {}, {}}, {Access::write, {}, {}}, {Access::trim, {}, {}}}};
  BlockDistribution distribution;
  std::optional<bool> repeats_blocks;
  std::uint64_t seed = 0;

  SizeOrShare offset, offset_increment, size, io_size;
  std::uint64_t file_size = 0;
  std::uint64_t number_ios = 0;
  std::uint64_t loops = 1;
  Duration runtime, start_delay, think_time;
  std::uint64_t requests_a_thought = 1;
  bool time_based = false;
  bool has_poisson_arrivals = false;

  std::uint64_t depth = 1;
  std::uint64_t clones = 1;
  bool waits_for_earlier = false;
  // fio has two options for each of these, and heeds both.
  std::uint64_t writes_a_flush = 0, writes_a_data_flush = 0;
  bool ends_with_flush = false, closes_with_flush = false;
  bool forces_writes = false;

  /// Whether its pattern has requests of that kind.
  [[nodiscard]] bool issues(Access access) const;
  /// Of those that it issues.
  [[nodiscard]] const Direction& first_direction() const;
};

}  // namespace nearside
