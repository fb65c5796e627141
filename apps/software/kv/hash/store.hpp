#pragma once

#include <memory>

#include "apps/software/kv/hash/store_spec.hpp"
#include "apps/software/kv/store.hpp"

namespace nearside::hashtable {

/// A hash table in memory, whose least recently used values spill to storage. The spec must outlive
/// it, and have been checked for this machine and placement.
std::unique_ptr<kv::Store> make_store(const StoreSpec& spec, const Machine& machine, NodeId node);

}  // namespace nearside::hashtable
