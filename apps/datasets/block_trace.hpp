#pragma once

#include <optional>
#include <string>

#include "apps/datasets/trace_formats.hpp"

namespace nearside {

/// What a user has said of a trace.
struct TraceHints {
  const TraceFormat* format = nullptr;  ///< Null to have it detected.
  Bytes sector_size{512};
  std::optional<char> blkparse_event;
};

/// Reads a block trace one request at a time, in constant memory. Blank lines, comments after #,
/// titles and a row of headings are passed over, and any other line that is not of the format is an
/// InputError.
class BlockTrace {
 public:
  /// Throws InputError if the file is empty, or its format is neither given nor clear.
  BlockTrace(TextReader reader, const TraceHints& hints);
  BlockTrace(const BlockTrace&) = delete;
  BlockTrace& operator=(const BlockTrace&) = delete;
  ~BlockTrace() = default;

  /// Moves to the next request. False at the end of the file.
  bool next();
  [[nodiscard]] const TraceRecord& record() const { return record_; }
  /// The line of the current request.
  [[nodiscard]] Location location() const { return reader_.location(); }

  [[nodiscard]] const TraceFormat& format() const { return *format_; }
  /// Of the lines so far.
  [[nodiscard]] const TraceState& state() const { return state_; }

 private:
  void check_headings();
  void check_field_count() const;

  TextReader reader_;
  TraceLine line_;
  const TraceFormat* format_ = nullptr;
  TraceDialect dialect_;
  TraceState state_;
  TraceRecord record_;
  std::optional<BlockRequest> after_flush_;
  std::size_t lines_above_data_ = 0;  ///< Titles and headings that are still to come.
};

}  // namespace nearside
