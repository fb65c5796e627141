#pragma once

#include <optional>

#include "platform/api/machine.hpp"
#include "platform/core/parameters.hpp"

namespace nearside::hashtable {

/// What the store's software does, in operations that each node prices.
struct StoreCosts {
  double hashed_byte = 0;
  double change = 0;
  double walked_key = 0;
  double disk_request = 0;

  void declare(Parameters& keys);
};

/// The keys under "store." with store.engine=hash.
struct StoreSpec {
  Bytes cache_size;
  Bytes entry_size;
  Bytes spill_size;
  std::optional<Bytes> capacity;
  StoreCosts operations;

  void declare(Parameters& keys);
  /// Throws InputError for values that cannot work on the nodes of the placement.
  void check(const Config& config, const Machine& machine, Placement placement) const;
};

/// The most that the records of a store on a node of the placement may take in storage.
Bytes capacity_of(const StoreSpec& spec, const Machine& machine, Placement placement);

}  // namespace nearside::hashtable
