#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "apps/datasets/trace_line.hpp"

namespace nearside {

/// A request of a block trace.
struct TraceRecord {
  BlockRequest request;
  std::string device;  ///< As the trace names it.
  TraceTime time = 0;
  TraceTime think_time = 0;
  bool flushes_first = false;  ///< The line also asks for a flush before the request.
};

/// What a format remembers from line to line, or is told before the first.
struct TraceState {
  TraceTime clock = 0;  ///< For a format that gives only the time between requests.
  bool has_timestamps = true;
  bool clock_counts_waits = false;  ///< Its times are pauses, which a closed loop keeps too.
  std::uint64_t fio_version = 0;
  char blkparse_event = 'Q';
  bool in_blkparse_summary = false;
  std::uint64_t other_commands = 0;  ///< Those that move no blocks, such as a SCSI inquiry.
};

struct TraceFormat {
  const char* name;
  const char* layout;
  bool is_csv;
  /// The fewest and the most fields on a line, if the format fixes them.
  std::size_t least_fields, most_fields;
  /// Whether the fields look like a line of this format, and of no other but disksim's or mqsim's.
  bool (*resembles)(const std::vector<std::string_view>& fields);
  /// False for a line that holds no request. Throws InputError for one that is malformed.
  bool (*read)(const TraceLine& line, TraceState& state, TraceRecord& record);
};

/// To add a format, add a row.
const std::vector<TraceFormat>& trace_formats();

const TraceFormat* find_trace_format(std::string_view name);
/// "mqsim, disksim, ... or tencent".
std::string trace_formats_in_words();

}  // namespace nearside
