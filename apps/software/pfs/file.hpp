#pragma once

#include <cstdint>

#include "apps/software/os/span_set.hpp"
#include "platform/api/context.hpp"

namespace nearside::pfs {

using os::Span;

/// Whether the servers use their page caches for a file. Clients cache nothing.
enum class Caching : std::uint8_t { cached, direct };

/// A file of a fixed size, which any number of tasks on any nodes can use at once. It knows which
/// of its bytes have been written, and not what they are. To read others is a SimulationError.
class File {
 public:
  virtual ~File() = default;

  /// `access` is read or write.
  virtual void move(Context& client, Access access, Span span) = 0;
  /// Returns when all that has been written is on the media.
  virtual void sync(Context& client) = 0;

  void read(Context& client, Span span) { move(client, Access::read, span); }
  void write(Context& client, Span span) { move(client, Access::write, span); }
};

}  // namespace nearside::pfs
