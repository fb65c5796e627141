#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "platform/api/key.hpp"
#include "platform/api/waiting.hpp"

namespace nearside::kv {

/// Lets one task at a time work on a key, in order of arrival.
class KeyLocks {
  struct Queue {
    Gate gate;
    std::uint32_t tasks = 0;
  };
  using Queues = std::map<Key, Queue>;

 public:
  /// Holds the key for as long as it lives.
  class Lock {
   public:
    Lock(KeyLocks& locks, Context& context, const Key& key)
        : queues_(locks.queues_), queue_(queues_.try_emplace(key).first) {
      ++queue_->second.tasks;
      pass_.emplace(queue_->second.gate, context, "an earlier write of its key");
    }
    ~Lock() {
      pass_.reset();
      if (--queue_->second.tasks == 0) queues_.erase(queue_);
    }
    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;

   private:
    Queues& queues_;
    Queues::iterator queue_;
    std::optional<Gate::Pass> pass_;
  };

  /// Waits for those that hold or want the key now.
  void wait_for(Context& context, const Key& key) {
    if (queues_.count(key) == 0) return;
    const Lock lock(*this, context, key);
  }

 private:
  Queues queues_;
};

}  // namespace nearside::kv
