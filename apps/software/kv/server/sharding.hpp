#pragma once

#include <cstdint>
#include <string_view>

// How Redis Cluster's clients choose a server.
namespace nearside::kv {

inline constexpr std::uint32_t hash_slots = 16384;

/// The key's CRC-16/XMODEM, modulo the slots. If there is anything between its first { and the next
/// }, only that counts.
std::uint32_t hash_slot(std::string_view key);

/// Each server has an equal run of the slots, to the nearest slot.
std::uint32_t server_of_slot(std::uint32_t slot, std::uint32_t servers);

}  // namespace nearside::kv
