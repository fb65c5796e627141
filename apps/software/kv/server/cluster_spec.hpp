#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "apps/software/kv/server/engine_spec.hpp"
#include "platform/api/key_value.hpp"

namespace nearside::kv {

/// What a server's software does on top of its store, in operations that each node prices.
struct ServiceCosts {
  double request = 0;
  double byte = 0;
  double peer_byte = 0;
  double hmac_block = 0;

  void declare(Parameters& keys);
};

enum class Sharding : std::uint8_t { round_robin, hash };

/// The keys under "service.".
struct ServiceSpec {
  std::optional<std::uint64_t> workers;
  Sharding sharding = Sharding::round_robin;
  ServiceCosts operations;
  Limits limits;

  void declare(Parameters& keys);
};

/// The configuration keys of a cluster start with these.
inline constexpr std::array key_prefixes{"store.", "service."};

struct ClusterSpec {
  EngineSpec store;
  ServiceSpec service;

  /// The configuration chooses the store's engine, and gets the defaults of the keys that it lacks.
  void declare(Parameters& keys, Config& config);
  /// Throws InputError for values that cannot work together, or on the nodes of the placement.
  void check(const Config& config, const Machine& machine, Placement placement) const {
    store.check(config, machine, placement);
  }
};

/// Where the servers run unless the user says: on the drives if they compute, and else on the host.
Placement default_placement(const Machine& machine);

}  // namespace nearside::kv
