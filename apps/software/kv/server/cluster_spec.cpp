#include "apps/software/kv/server/cluster_spec.hpp"

#include "platform/core/parameters.hpp"

namespace nearside::kv {
namespace {

void declare_limits(Parameters& keys, Limits& limits) {
  constexpr Range sizes{"1B", "1GiB"};
  // A request in flight takes a thread.
  constexpr Range requests{"1", "1000"};
  constexpr Range counts{"1", "1e9"};
  keys.add("limits.key_size", limits.key_size, sizes, "The longest key").or_default("1MiB");
  keys.add("limits.value_size", limits.value_size, sizes, "The largest value").or_default("1GiB");
  keys.add("limits.version_size", limits.version_size, sizes, "The longest version")
      .or_default("1MiB");
  keys.add("limits.tag_size", limits.tag_size, sizes, "The longest tag").or_default("1MiB");
  keys.add("limits.message_size", limits.message_size, {"128B", "1GiB"},
           "The largest request, without its value")
      .or_default("1GiB");
  keys.add("limits.pin_size", limits.pin_size, sizes, "The longest PIN").or_default("1MiB");
  keys.add("limits.connections", limits.connections, counts, "Open to one server at once")
      .or_default("1000000");
  keys.add("limits.outstanding_reads", limits.outstanding_reads, requests,
           "Reads that one server holds at once, from all its connections")
      .or_default("30");
  keys.add("limits.outstanding_writes", limits.outstanding_writes, requests,
           "The same for all other commands")
      .or_default("20");
  keys.add("limits.key_range_count", limits.key_range_count, counts,
           "The most keys that get_key_range may ask for")
      .or_default("1000000");
  keys.add("limits.identities", limits.identities, counts, "The most access lists")
      .or_default("1000000");
}

}  // namespace

void ServiceCosts::declare(Parameters& keys) {
  constexpr Range counts{"0", "1e9"};
  keys.add("request", request, counts, "Operations to take in a request and answer it")
      .or_default("0");
  keys.add("byte", byte, counts, "Operations for a byte of a value that arrives or leaves")
      .or_default("0");
  keys.add("peer_byte", peer_byte, counts,
           "More operations for a byte that it copies to or from a peer")
      .or_default("0");
  keys.add("hmac_block", hmac_block, counts,
           "Operations for each 64 bytes that SHA-1 digests, to sign or check a message at either "
           "end")
      .or_default("0");
}

void ServiceSpec::declare(Parameters& keys) {
  keys.add("workers", workers, {"1", "1000"},
           "Requests that a server works on at once; auto is its node's cores")
      .or_default("auto");
  keys.add_choice(
          "sharding", sharding, {"round-robin", "hash"},
          "How a benchmark chooses a record's server: by its number, or by its key's hash slot")
      .or_default("round-robin");
  keys.group("operations", operations);
  declare_limits(keys, limits);
}

void ClusterSpec::declare(Parameters& keys, Config& config) {
  store.choose(config);
  keys.group("store", store);
  keys.group("service", service);
}

Placement default_placement(const Machine& machine) {
  return machine.nearest_to_data(true) == Placement::drive ? Placement::drive : Placement::host;
}

}  // namespace nearside::kv
