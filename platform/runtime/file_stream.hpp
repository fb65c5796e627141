#pragma once

#include "platform/api/context.hpp"

namespace nearside {

/// Carries out a Stream that has a file at either end, and returns when it has ended. A file's
/// calls block, so this takes tasks where `StreamRun` takes callbacks. Throws SimulationError if
/// the stream asks for what only one on a volume can do.
void run_file_stream(Context& caller, const Stream& stream);

}  // namespace nearside
