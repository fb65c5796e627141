#pragma once

#include <cstdint>

#include "platform/api/load.hpp"

namespace nearside {

class Context;

/// Bytes of a file, from `begin` up to `end`.
struct Span {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;

  static Span at(Bytes offset, Bytes size) { return {offset.value(), (offset + size).value()}; }
  [[nodiscard]] Bytes size() const { return Bytes(end - begin); }
};

/// Data that a task reaches through software, such as a file system. Its calls take the time of a
/// transfer, and carry no bytes. Several tasks can use it at once.
class File {
 public:
  virtual ~File() = default;

  /// `access` is read or write.
  virtual void move(Context& client, Access access, Span span) = 0;
  /// Returns when all that has been written is on the media. A file with no cache needs nothing.
  virtual void sync(Context& /*client*/) {}

  void read(Context& client, Span span) { move(client, Access::read, span); }
  void write(Context& client, Span span) { move(client, Access::write, span); }
};

}  // namespace nearside
