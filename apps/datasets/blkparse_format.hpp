#pragma once

#include "apps/datasets/trace_formats.hpp"

// The default output of blkparse: several events for each request, and then a summary.
namespace nearside {

/// Whether the fields are those of an event.
bool resembles_blkparse(const std::vector<std::string_view>& fields);

/// Takes the events of the kind that the state names for the requests.
bool read_blkparse(const TraceLine& line, TraceState& state, TraceRecord& record);

/// Q, unless the lines have events for requests that are issued and none for any that is queued.
char blkparse_event_in(const std::vector<std::string>& lines, TraceDialect dialect);

}  // namespace nearside
