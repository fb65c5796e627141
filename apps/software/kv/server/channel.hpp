#pragma once

#include <cstdint>
#include <memory>

#include "apps/software/kv/server/server.hpp"

namespace nearside::kv {

/// A client is told that a server is busy. Another server waits for it.
enum class Caller : std::uint8_t { client, peer };

/// An open connection. It carries one message at a time each way, which keeps them in order.
class Channel {
 public:
  /// Takes a round trip. Null if the server has no room for another; it must exist.
  static std::unique_ptr<Channel> open(Context& context, Servers& servers, std::uint32_t server,
                                       Identity identity, Caller caller);
  Channel(Servers& servers, Server& server, Identity identity, Caller caller)
      : servers_(servers), server_(server), identity_(identity), caller_(caller) {}

  /// Calls in progress are still answered.
  void close() { server_.drop_connection(); }

  Reply call(Context& context, const Request& request);

 private:
  Reply serve(Context& context, const Request& request, bool is_signed);

  Servers& servers_;
  Server& server_;
  Identity identity_;
  Caller caller_;
  Gate requests_;
  Gate replies_;
};

}  // namespace nearside::kv
