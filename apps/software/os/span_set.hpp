#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "platform/core/units.hpp"

namespace nearside::os {

/// Bytes of a file, from `begin` up to `end`.
struct Span {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;

  static Span at(Bytes offset, Bytes size) { return {offset.value(), (offset + size).value()}; }
  [[nodiscard]] Bytes size() const { return Bytes(end - begin); }
};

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
