#pragma once

#include <algorithm>
#include <cstdint>

#include "models/ssd/ftl/ftl_layout.hpp"
#include "models/ssd/piece.hpp"

namespace nearside {

/// The part of a read or a write that lies in one logical page.
struct PageAccess {
  PieceOwner* owner = nullptr;  ///< Gets pieces that add up to its size.
  Access access = Access::read;
  Place requester;
  bool leased = false;
  bool forced = false;
  bool finds_data = false;  ///< As in BlockRequest.
  std::uint64_t page = 0;
  std::uint32_t begin = 0;  ///< Bytes into the page.
  std::uint32_t end = 0;
  WriteOptions options = {};
  /// A bit for each of the page's first 64 mapping units that it passes over. A read then gets
  /// only the others' bytes.
  std::uint64_t holes = 0;

  [[nodiscard]] Bytes size() const { return Bytes(end - begin); }

  /// Calls `visit` with each mapping unit that it touches, and the bytes of that unit.
  template <class Visit>
  void for_each_unit(const FtlLayout& layout, Unit first_unit, Visit visit) const {
    const auto unit_size = static_cast<std::uint32_t>(layout.unit_size.value());
    for (std::uint32_t nth = begin / layout.by.unit_size; nth * unit_size < end; ++nth) {
      if (holes != 0 && nth < 64 && (holes >> nth & 1U) != 0) continue;
      const std::uint32_t start = nth * unit_size;
      visit(UnitBytes{first_unit + nth, std::max(begin, start) - start,
                      std::min(end - start, unit_size)});
    }
  }
};

}  // namespace nearside
