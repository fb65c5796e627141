#pragma once

#include "apps/software/kv/server/security.hpp"
#include "apps/software/kv/store.hpp"

// The commands that only read a store. Searches pass over the keys that the rights do not cover.
namespace nearside::kv {

/// get and get_metadata
Reply find_key(Context& context, Store& store, const Request& request);
/// get_next and get_previous
Reply find_neighbour(Context& context, Store& store, const Request& request, const Rights& rights);
/// get_key_range
Reply find_range(Context& context, Store& store, const Request& request, const Rights& rights,
                 std::uint64_t most_keys);

}  // namespace nearside::kv
