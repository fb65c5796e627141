#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "platform/core/output_file.hpp"
#include "platform/core/units.hpp"

namespace nearside {

/// The syntax of a Perfetto trace: a stream of protocol buffers, each a track's descriptor or an
/// event on one. Its times are whole nanoseconds, and need not be in order across tracks.
class PerfettoWriter {
 public:
  // NOLINTNEXTLINE(performance-enum-size): tracks are numbered from 1 as they are added.
  enum class Track : std::uint32_t { none };

  /// Where a track goes. Those of one parent are shown in order of rank.
  struct Position {
    Track parent = Track::none;
    std::size_t rank = 0;
  };

  explicit PerfettoWriter(OutputFile& file) : file_(file) {}

  /// It can hold slices and other tracks.
  Track add_track(Position position, std::string_view name);
  Track add_counter(Position position, std::string_view name, std::string_view unit);

  /// The slices of a track nest.
  void begin_slice(Track track, Instant time, std::string_view name);
  void end_slice(Track track, Instant time);
  /// The value holds until the next one.
  void set_counter(Track track, Instant time, double value);

  [[nodiscard]] Bytes written() const { return written_; }

 private:
  enum class EventType : std::uint8_t { slice_begin = 1, slice_end = 2, counter = 4 };

  Track start_descriptor(Position position, std::string_view name);
  void write_descriptor();
  void start_event(Track track, EventType type);
  void write_event(Instant time);
  void write_packet();

  OutputFile& file_;
  std::uint32_t tracks_ = 0;
  Bytes written_;
  // From the inside out, and kept for their memory.
  fmt::memory_buffer message_, packet_, record_;
};

}  // namespace nearside
