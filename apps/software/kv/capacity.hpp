#pragma once

#include <fmt/format.h>

#include <optional>

#include "platform/core/parameters.hpp"

// The key that every engine has: store.capacity.
namespace nearside::kv {

inline void declare_capacity(Parameters& keys, std::optional<Bytes>& capacity) {
  keys.add("capacity", capacity, {"64KiB", "4000TiB"},
           "The most that it may keep in storage; auto is its storage less a reserve")
      .or_default("auto");
}

/// Throws InputError unless the storage will do, and the capacity is within its `usable` part.
inline void check_capacity(const Config& config, std::optional<Bytes> capacity, Bytes storage,
                           Bytes usable) {
  constexpr Bytes least_storage{std::uint64_t{16} << 20U};
  if (storage < least_storage) {
    refuse_settings(config, {"disk.capacity"},
                    fmt::format("a key-value store needs {} of storage, but has {}",
                                to_text(least_storage), to_text(storage)));
  }
  if (capacity && *capacity > usable) {
    refuse_settings(config, {"store.capacity"},
                    fmt::format("store.capacity is {}, but a store can use only {} of its {}",
                                to_text(*capacity), to_text(usable), to_text(storage)));
  }
}

}  // namespace nearside::kv
