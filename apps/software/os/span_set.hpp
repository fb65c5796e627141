#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "platform/api/file.hpp"

namespace nearside::os {

/// Some of the bytes of a file.
class SpanSet {
 public:
  /// Returns how much of it is new.
  Bytes add(Span span);
  /// Takes out the lowest bytes, up to `most` of them.
  std::vector<Span> take(Bytes most);

  /// The parts of the span that it lacks.
  [[nodiscard]] std::vector<Span> missing(Span span) const;
  [[nodiscard]] std::vector<Span> spans() const;
  [[nodiscard]] Bytes size() const { return size_; }
  [[nodiscard]] bool empty() const { return ends_.empty(); }

 private:
  std::map<std::uint64_t, std::uint64_t> ends_;  ///< By where each span begins. No two touch.
  Bytes size_;
};

}  // namespace nearside::os
