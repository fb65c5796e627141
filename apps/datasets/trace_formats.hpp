#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "apps/datasets/trace_line.hpp"

namespace nearside {

/// What a column of a trace holds. Users can name the first six.
enum class TraceColumn : std::uint8_t {
  time,
  device,  ///< Several together name one.
  operation,
  offset,
  size,
  skip,
  device_number,
  number,        ///< Is checked, and not used.
  flags,         ///< In hexadecimal. Bit 0 is a read.
  service_time,  ///< With think_time, gives the time of the next request.
  think_time,
};

/// How to read a trace that has a request on each line.
struct TraceLayout {
  std::vector<TraceColumn> columns;
  Duration time_unit;
  /// None is a sector.
  std::optional<Bytes> offset_unit, size_unit;
  std::vector<std::string> reads{"r", "read"};
  std::vector<std::string> writes{"w", "write"};
  bool may_have_more_columns = false;
  /// Many requests may have the same time only because its clock has not ticked.
  bool may_have_coarse_clock = false;
  /// In seconds. No storage of its kind gets requests closer together for long.
  double shortest_mean_gap = 100e-9;

  /// The first that holds it, or else their number.
  [[nodiscard]] std::size_t place_of(TraceColumn column) const;
  [[nodiscard]] bool has(TraceColumn column) const { return place_of(column) < columns.size(); }
  /// None for a word that is of neither list.
  [[nodiscard]] std::optional<Access> access_of(std::string_view word) const;
  /// Whether the row's cells from the `first` on look like a line of it.
  [[nodiscard]] bool suits(const Cells& row, std::size_t first) const;
};

struct TraceFormat {
  const char* name;
  const char* fields;  ///< For messages.
  /// None for a log of events, which has a reader of its own.
  std::optional<TraceLayout> layout;
};

/// To add a format, add a row.
const std::vector<TraceFormat>& trace_formats();

const TraceFormat* find_trace_format(std::string_view name);
/// "mqsim, disksim, ... or fiu".
std::string trace_formats_in_words();

}  // namespace nearside
