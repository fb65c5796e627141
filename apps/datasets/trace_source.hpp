#pragma once

#include <optional>
#include <string>
#include <vector>

#include "apps/datasets/trace_formats.hpp"

namespace nearside {

/// What a user has said of a trace, with the keys under `trace.`. It holds over any format's own.
struct TraceHints {
  enum class Event : std::uint8_t { automatic, queued, inserted, issued, completed };

  std::vector<TraceColumn> columns;
  std::optional<Duration> time_unit;
  std::optional<Bytes> offset_unit, size_unit;
  std::vector<std::string> reads, writes;
  Bytes sector_size{512};
  Event event = Event::automatic;
  TableHints table;

  void declare(Parameters& keys);
};

/// The lines of a trace of one kind.
class TraceSource {
 public:
  /// How its times are to be taken.
  struct Clock {
    bool has_timestamps = true;
    bool counts_waits = false;  ///< Its times are pauses, which a closed loop keeps too.
    Duration tick;              ///< Of a clock so coarse that it matters, and else 0.
  };

  virtual ~TraceSource() = default;

  /// Reads the next line. None at the end of the file. Throws InputError for one that is malformed.
  virtual std::optional<TraceEntry> next(TraceRecord& record) = 0;

  [[nodiscard]] virtual const char* format() const = 0;
  /// "times in 1 ms, offsets and sizes in 512 B".
  [[nodiscard]] virtual std::string units() const = 0;
  [[nodiscard]] virtual Clock clock() const { return {}; }
};

/// Without a `time` unit, it names only the others.
std::string units_in_words(std::optional<Duration> time, Bytes offset, Bytes size);

}  // namespace nearside
