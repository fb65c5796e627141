#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>

#include "apps/software/kv/server/cluster_spec.hpp"
#include "apps/software/kv/server/key_locks.hpp"
#include "apps/software/kv/server/outstanding.hpp"
#include "apps/software/kv/server/security.hpp"
#include "apps/software/kv/store.hpp"

namespace nearside::kv {

/// The software around one store. Whatever takes a Context must be called on its node.
class Server {
 public:
  Server(const ClusterSpec& spec, const Machine& machine, NodeId node);

  [[nodiscard]] NodeId node() const { return node_; }
  [[nodiscard]] const Limits& limits() const { return spec_.limits; }
  [[nodiscard]] const Security& security() const { return security_; }
  [[nodiscard]] Store& store() { return *store_; }
  /// Those that the command counts among.
  [[nodiscard]] Outstanding& outstanding(Command command);

  /// False if it has as many as it may.
  [[nodiscard]] bool add_connection();
  void drop_connection() { --connections_; }

  /// Has a worker carry out a request that is within the limits. Of a P2P command it only checks
  /// the permission. If the request `is_signed`, the worker checks it, and signs the reply.
  Reply execute(Context& context, Identity identity, const Request& request,
                bool is_signed = false);
  /// Has a caller, on its own node, sign or check a message of this size.
  void authenticate(Context& context, Bytes message) const;
  /// Has a worker do what a client does for one request to a peer.
  void work_as_client(Context& context, Bytes value);

  void cut_power(Context& context);
  /// A request that sees this change is lost.
  [[nodiscard]] std::uint64_t power_cuts() const { return power_cuts_; }

 private:
  /// A request inside the server.
  struct Errand {
    Identity identity;
    const Request& request;
    std::uint64_t power_cuts;  ///< When it arrived.
    bool is_signed;
  };

  [[nodiscard]] KeyedOperations hmac_of(Bytes message) const;
  Reply work_alone(Context& context, const Errand& errand);
  Reply work(Context& context, const Errand& errand);
  Reply dispatch(Context& context, const Errand& errand);
  Reply write(Context& context, const Errand& errand);
  [[nodiscard]] bool is_lost(const Errand& errand) const {
    return errand.power_cuts != power_cuts_;
  }

  const ServiceSpec& spec_;
  NodeId node_;
  std::unique_ptr<Store> store_;
  Security security_;

  std::uint32_t worker_count_;
  Gate workers_;
  Gate erases_;
  KeyLocks key_locks_;
  Outstanding reads_;
  Outstanding writes_;
  std::uint32_t connections_ = 0;
  std::uint64_t power_cuts_ = 0;
};

/// A deque, because they cannot move.
using Servers = std::deque<Server>;

}  // namespace nearside::kv
