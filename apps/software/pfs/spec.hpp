#pragma once

#include <cstdint>
#include <optional>

#include "apps/software/os/page_cache_spec.hpp"
#include "platform/api/machine.hpp"

namespace nearside::pfs {

inline constexpr const char* key_prefix = "pfs.";

/// What a server's software does, in operations that each node prices.
struct Costs {
  double metadata = 0;
  double request = 0;
  double byte = 0;

  void declare(Parameters& keys);
};

/// How the file system uses the buffer nodes, if there are any.
struct BufferSpec {
  std::optional<Bytes> capacity;
  Bytes stripe_size;

  void declare(Parameters& keys);
};

/// The keys of the parallel file system.
struct Spec {
  std::optional<std::uint64_t> servers;
  Bytes stripe_size;
  Bytes request_size;
  std::uint32_t requests_in_flight = 0;
  Costs operations;
  os::PageCacheSpec page_cache;
  BufferSpec buffer;

  void declare(Parameters& keys);
  /// Throws InputError for values that cannot work together, or on this machine.
  void check(const Config& config, const Machine& machine) const;
};

/// Gives the configuration OrangeFS's value for each key that it lacks.
void add_defaults(Config& config);

/// Where the servers run for clients at a placement: on the drives if those compute and are on a
/// network, and else with the clients.
Placement server_placement(const Machine& machine, Placement clients);

}  // namespace nearside::pfs
