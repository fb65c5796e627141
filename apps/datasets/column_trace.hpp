#pragma once

#include <memory>

#include "apps/datasets/trace_source.hpp"

namespace nearside {

/// Reads a trace that is a table with a request in each row. Its layout is that of the hints, or
/// of the `format`, or else of the one format that suits it. Throws InputError if there is none, or
/// if the first rows contradict a unit that the user has not given.
std::unique_ptr<TraceSource> open_column_trace(TextReader& reader, const TraceFormat* format,
                                               const TraceHints& hints);

}  // namespace nearside
