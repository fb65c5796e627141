#pragma once

#include <cstdint>

#include "platform/api/waiting.hpp"

namespace nearside::kv {

/// The requests of one kind that a server has taken in and not yet answered.
class Outstanding {
 public:
  /// Counts a request for as long as it lives.
  class Place {
   public:
    Place(Outstanding& requests, bool needs_peer) : requests_(requests), needs_peer_(needs_peer) {
      ++requests_.count_;
      if (needs_peer_) ++requests_.needing_peer_;
    }
    ~Place() {
      --requests_.count_;
      if (needs_peer_) --requests_.needing_peer_;
      requests_.fewer_.notify();
    }
    Place(const Place&) = delete;
    Place& operator=(const Place&) = delete;

   private:
    Outstanding& requests_;
    bool needs_peer_;
  };

  explicit Outstanding(std::uint32_t limit) : limit_(limit) {}

  [[nodiscard]] std::uint32_t limit() const { return limit_; }
  [[nodiscard]] bool is_full() const { return count_ >= limit_; }

  /// If every place is taken by a P2P command, it lets one request in over the limit. Two servers
  /// that are full of copies to each other would otherwise wait for ever.
  void wait_for_room(Context& context) {
    fewer_.wait_until(context, "its peer to take a request",
                      [this] { return !is_full() || count_ == needing_peer_; });
  }

 private:
  std::uint32_t limit_;
  std::uint32_t count_ = 0;
  std::uint32_t needing_peer_ = 0;
  Condition fewer_;
};

}  // namespace nearside::kv
