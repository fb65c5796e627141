#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "platform/api/load.hpp"
#include "platform/text/table_reader.hpp"

namespace nearside {

/// Picoseconds since a trace's own epoch, which may lie centuries back.
using TraceTime = __int128_t;

/// A request of a block trace.
struct TraceRecord {
  BlockRequest request;
  std::string device;  ///< As the trace names it.
  TraceTime time = 0;
  TraceTime think_time = 0;
};

/// What a line of a trace holds.
enum class TraceEntry : std::uint8_t {
  nothing,
  request,
  flush_and_request,
  other_command,  ///< One that moves no blocks, such as a SCSI inquiry.
};

/// The fields of a reader's current line. Each way of reading one throws an InputError that points
/// at it.
class TraceLine {
 public:
  /// Its fields are the `cells` from the `first` on.
  TraceLine(TextReader& reader, const Cells& cells, std::size_t first = 0)
      : reader_(reader), cells_(cells), first_(std::min(first, cells.size())) {}

  [[nodiscard]] std::size_t size() const { return cells_.size() - first_; }
  /// Empty past the last.
  std::string_view operator[](std::size_t field) const {
    return field < size() ? cells_[first_ + field] : std::string_view();
  }

  [[nodiscard]] std::uint64_t count(std::size_t field, const char* what) const;
  /// A count of `unit`s.
  [[nodiscard]] Bytes bytes(std::size_t field, Bytes unit, const char* what) const;
  [[nodiscard]] TraceTime time(std::size_t field, Duration unit) const;

  /// "expected `what`, not ...".
  [[noreturn]] void fail(std::size_t field, const std::string& what) const;

 private:
  TextReader& reader_;
  const Cells& cells_;
  std::size_t first_;
};

}  // namespace nearside
