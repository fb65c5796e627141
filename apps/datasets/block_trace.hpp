#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "apps/datasets/trace_source.hpp"

namespace nearside {

/// Reads a block trace of any format one request at a time, in constant memory.
class BlockTrace {
 public:
  /// A null `format` is detected. Throws InputError if the file is empty, or its format is not
  /// clear.
  BlockTrace(TextReader reader, const TraceFormat* format, const TraceHints& hints);
  BlockTrace(const BlockTrace&) = delete;
  BlockTrace& operator=(const BlockTrace&) = delete;
  ~BlockTrace() = default;

  /// Moves to the next request. False at the end of the file. Throws InputError for a bad line.
  bool next();
  [[nodiscard]] const TraceRecord& record() const { return record_; }
  /// The line of the current request.
  [[nodiscard]] Location location() const { return reader_.location(); }

  [[nodiscard]] const TraceSource& source() const { return *source_; }
  /// So far, those that move no blocks.
  [[nodiscard]] std::uint64_t other_commands() const { return other_commands_; }

 private:
  TextReader reader_;
  std::unique_ptr<TraceSource> source_;
  TraceRecord record_;
  std::optional<BlockRequest> after_flush_;
  std::uint64_t other_commands_ = 0;
};

}  // namespace nearside
