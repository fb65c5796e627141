#pragma once

#include <cstdint>
#include <functional>
#include <list>
#include <unordered_map>
#include <vector>

#include "models/flash/page_access.hpp"
#include "models/flash/regions.hpp"

namespace nearside {

/// The pages of the mapping table that are in DRAM. A miss writes the least recently used back to
/// flash if it has changed, and then reads the one that is wanted.
class MappingCache {
 public:
  using Listener = std::function<void(const PageAccess&)>;

  /// `mapped` is called for each access once its entries are at hand.
  MappingCache(FlashBackEnd& flash, Regions& regions, Bytes size, Listener mapped);

  void look_up(const PageAccess& access);

 private:
  struct Line final : PieceOwner {
    MappingCache* cache = nullptr;
    std::uint64_t page = 0;
    bool changed = false;
    std::vector<PageAccess> waiting;  ///< Not empty while it is being loaded.
    PageWrite eviction;

    void make_room();
    void write_back(std::uint64_t evicted);
    void load();
    void delivered(const Piece& /*piece*/, Resource* /*buffer*/) override { loaded(); }
    void loaded();
  };

  FlashBackEnd& flash_;
  Regions& regions_;
  Listener mapped_;
  std::size_t capacity_;
  // The lines that are being loaded cannot be evicted, so together these can exceed the capacity.
  std::list<Line> loading_;
  std::list<Line> loaded_;  ///< The most recently used last.
  std::unordered_map<std::uint64_t, std::list<Line>::iterator> lines_;
};

}  // namespace nearside
