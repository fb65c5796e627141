#include "apps/software/kv/server/sharding.hpp"

#include <array>

namespace nearside::kv {
namespace {

/// The remainder that each byte leaves.
constexpr std::array<std::uint16_t, 256> crc_remainders = [] {
  constexpr std::uint32_t polynomial = 0x11021;
  std::array<std::uint16_t, 256> remainders{};
  for (std::uint32_t byte = 0; byte < remainders.size(); ++byte) {
    std::uint32_t rest = byte << 16U;
    for (std::uint32_t shift = 8; shift-- > 0;) {
      if ((rest >> (16 + shift)) != 0) rest ^= polynomial << shift;
    }
    remainders.at(byte) = static_cast<std::uint16_t>(rest);
  }
  return remainders;
}();

std::string_view hashed_part(std::string_view key) {
  const std::size_t open = key.find('{');
  const std::size_t close = key.find('}', open);
  const bool has_tag = close != std::string_view::npos && close > open + 1;
  return has_tag ? key.substr(open + 1, close - open - 1) : key;
}

}  // namespace

std::uint32_t hash_slot(std::string_view key) {
  std::uint32_t crc = 0;
  for (const char byte : hashed_part(key))
    crc = ((crc & 0xffU) << 8U) ^ crc_remainders.at((crc >> 8U) ^ static_cast<unsigned char>(byte));
  return crc % hash_slots;
}

std::uint32_t server_of_slot(std::uint32_t slot, std::uint32_t servers) {
  // The server whose share holds the middle of the slot.
  const std::uint64_t middle = (std::uint64_t{2} * slot) + 1;
  return static_cast<std::uint32_t>(((middle * servers) - 1) / (std::uint64_t{2} * hash_slots));
}

}  // namespace nearside::kv
