#pragma once

#include <cstdint>
#include <map>
#include <utility>

#include "apps/software/os/cached_files.hpp"
#include "apps/software/pfs/spec.hpp"

namespace nearside::pfs {

/// Whether the servers use their page caches for a file. Clients cache nothing.
enum class Caching : std::uint8_t { cached, direct };

/// What one server has of a file.
struct Object {
  os::CachedFiles::Handle blocks;
  Caching caching = Caching::cached;
  os::SpanSet written;
};

/// Whether a request about a file is logged before it is answered.
enum class Change : std::uint8_t { none, on_disk };

/// The server on one node. A request runs on its client's task from end to end, so an idle server
/// takes no thread.
class Server {
 public:
  /// The spec must outlive it, and it must outlive its objects.
  Server(const Spec& spec, const Machine& machine, NodeId node);

  /// What the objects of a server on that node can take.
  static Bytes capacity_on(const Machine& machine, NodeId node);

  [[nodiscard]] NodeId node() const { return node_; }
  /// Takes no time. Throws SimulationError if its disk is full.
  Object allocate(Bytes size, Caching caching);

  void move(Context& client, Object& object, Access access, Span span);
  void sync(Context& client, Object& object);
  /// A request about a file's name or its objects.
  void ask(Context& client, Change change);

  [[nodiscard]] Bytes bytes_moved(Access access) const {
    return access == Access::read ? read_ : written_;
  }

  /// Of what was read, the requests that did not wait for storage.
  [[nodiscard]] Bytes read_from_cache() const { return read_from_cache_; }

 private:
  /// Data follows other data in order, as on a TCP connection. A message holds its place until it
  /// has arrived, so it takes two places to keep a link busy.
  struct Connection {
    Gate to_server{2};
    Gate to_client{2};
  };

  /// The `work` is done on the server's node, between the two messages.
  template <class Task>
  void serve(Context& client, Bytes request_data, Bytes reply_data, const Task& work);
  void use_storage(Context& here, Object& object, Access access, Span span);

  const Spec& spec_;
  NodeId node_;
  os::CachedFiles files_;
  os::CachedFiles::Handle name_log_;
  std::map<std::pair<Placement, std::uint32_t>, Connection>
      connections_;  ///< By the client's node.
  Bytes read_;
  Bytes read_from_cache_;
  Bytes written_;
};

}  // namespace nearside::pfs
