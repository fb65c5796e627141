#include "apps/datasets/block_trace.hpp"

#include <utility>

#include "apps/datasets/column_trace.hpp"
#include "apps/datasets/event_logs.hpp"

namespace nearside {

BlockTrace::BlockTrace(TextReader reader, const TraceFormat* format, const TraceHints& hints)
    : reader_(std::move(reader)), source_(open_event_log(reader_, format, hints)) {
  if (!source_) {
    source_ = open_column_trace(reader_, format, hints);
  } else if (hints.time_unit || hints.offset_unit || hints.size_unit || !hints.reads.empty() ||
             !hints.writes.empty()) {
    throw InputError(
        Location::named(reader_.name()),
        std::string(source_->format()) +
            " fixes the units and the words of its log, so those keys need trace.columns");
  }
}

bool BlockTrace::next() {
  if (const std::optional<BlockRequest> request = std::exchange(after_flush_, std::nullopt)) {
    record_.request = *request;
    return true;
  }
  while (const std::optional<TraceEntry> entry = source_->next(record_)) {
    if (entry == TraceEntry::other_command) ++other_commands_;
    if (entry == TraceEntry::flush_and_request)
      after_flush_ = std::exchange(record_.request, {Access::flush, 0, {}});
    if (entry == TraceEntry::request || after_flush_) return true;
  }
  return false;
}

}  // namespace nearside
