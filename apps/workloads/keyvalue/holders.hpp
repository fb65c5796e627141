#pragma once

#include <cstdint>
#include <functional>

#include "apps/software/kv/server/cluster_spec.hpp"
#include "apps/software/kv/server/sharding.hpp"

namespace nearside {

/// The servers that hold numbered records, each record on one of them.
struct Holders {
  std::uint32_t first = 0;
  std::uint32_t servers = 1;
  kv::Sharding sharding = kv::Sharding::round_robin;
  std::function<kv::Key(std::uint64_t record)> key_of;

  [[nodiscard]] std::uint32_t server_of(std::uint64_t record) const {
    if (sharding == kv::Sharding::round_robin)
      return first + static_cast<std::uint32_t>(record % servers);
    return first + kv::server_of_slot(kv::hash_slot(key_of(record).bytes()), servers);
  }
};

}  // namespace nearside
