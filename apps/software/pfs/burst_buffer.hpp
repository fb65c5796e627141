#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <list>
#include <memory>

#include "apps/software/pfs/server.hpp"

namespace nearside::pfs {

/// Keeps files on the buffer nodes, each stripe whole on one of them. A writer that finds its node
/// full waits while that drains its oldest stripe to the file system behind it, and from then on
/// the stripe is read and written there.
class BurstBuffer {
 public:
  /// Makes the file that stands behind a buffered one.
  using MakeBacking = std::function<std::unique_ptr<File>(Context&)>;

  /// The spec must outlive it, and it must outlive its files.
  BurstBuffer(const Spec& spec, const Machine& machine);

  [[nodiscard]] bool exists() const { return !nodes_.empty(); }
  /// What files may take together without any draining.
  [[nodiscard]] Bytes capacity() const { return node_capacity_ * nodes_.size(); }
  /// Takes no time. The backing is made when the first of its stripes is drained.
  std::unique_ptr<File> create(Bytes size, Caching caching, MakeBacking make_backing);

  /// Between clients and the buffer nodes.
  [[nodiscard]] Bytes bytes_moved(Access access) const;
  [[nodiscard]] Bytes read_from_caches() const;
  [[nodiscard]] Bytes drained() const { return drained_; }
  /// For which a write has waited for room.
  [[nodiscard]] Duration stall_time() const { return stall_time_; }

 private:
  class BufferedFile;
  struct Stripe;

  struct BufferNode {
    BufferNode(const Spec& spec, const Machine& machine, NodeId node)
        : server(spec, machine, node) {}

    Server server;
    Bytes used;
    std::list<Stripe*> stripes;  ///< The oldest first, without those that are being drained.
    Condition changed;
  };

  void admit(Context& client, Stripe& stripe);
  void drain(Context& client, Stripe& stripe);
  static void release(Stripe& stripe);

  const Spec& spec_;
  Bytes node_capacity_;
  std::deque<BufferNode> nodes_;
  std::uint64_t stripes_placed_ = 0;
  Bytes drained_;
  std::uint64_t stalled_writes_ = 0;
  Instant stalled_since_;
  Duration stall_time_;
};

}  // namespace nearside::pfs
