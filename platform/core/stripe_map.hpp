#pragma once

#include <cstdint>

#include "platform/core/units.hpp"

namespace nearside {

/// The arithmetic of RAID-0 and of striped files: chunk c of the whole is chunk c / `members` of
/// member c mod `members`.
struct StripeMap {
  std::uint32_t members = 1;
  Bytes chunk;

  /// What is left of a member after its last whole chunk is not used.
  [[nodiscard]] Bytes capacity(Bytes of_a_member) const {
    return chunk * (of_a_member.value() / chunk.value() * members);
  }

  [[nodiscard]] std::uint32_t member_at(std::uint64_t address) const {
    return static_cast<std::uint32_t>(address / chunk.value() % members);
  }

  /// From the address to the end of its chunk.
  [[nodiscard]] Bytes rest_of_chunk(std::uint64_t address) const {
    return chunk - Bytes(address % chunk.value());
  }

  /// How many of the array's bytes before the address a member holds. If it holds the address too,
  /// that is its place there.
  [[nodiscard]] std::uint64_t address_in(std::uint32_t member, std::uint64_t address) const {
    const std::uint64_t in_earlier_stripes = address / chunk.value() / members * chunk.value();
    const std::uint32_t holder = member_at(address);
    if (member == holder) return in_earlier_stripes + (address % chunk.value());
    return in_earlier_stripes + (member < holder ? chunk.value() : 0);
  }
};

}  // namespace nearside
