#pragma once

#include <memory>

#include "apps/datasets/trace_source.hpp"

namespace nearside {

/// Reads the output of blkparse or an iolog of fio, whose lines are of several kinds. Null if the
/// `format` is neither, or is null and the first lines look like neither.
std::unique_ptr<TraceSource> open_event_log(TextReader& reader, const TraceFormat* format,
                                            const TraceHints& hints);

}  // namespace nearside
