#pragma once

#include <cstdint>
#include <list>
#include <optional>
#include <unordered_map>

namespace nearside {

/// Keeps track of a write-back cache of pages that evicts the least recently used.
class PageCache {
 public:
  enum class Use : std::uint8_t { read, change };

  /// What a use of a page calls for.
  struct Traffic {
    bool fetch = false;
    std::optional<std::uint64_t> write_back;
  };

  /// With no room at all, every use fetches and every change is written back at once.
  explicit PageCache(std::uint64_t capacity) : capacity_(capacity) {}

  Traffic use(std::uint64_t page, Use use);
  [[nodiscard]] std::uint64_t changed_pages() const;

 private:
  struct Entry {
    std::uint64_t page = 0;
    bool changed = false;
  };

  std::uint64_t capacity_;
  std::list<Entry> entries_;  ///< The most recently used first.
  std::unordered_map<std::uint64_t, std::list<Entry>::iterator> where_;
};

}  // namespace nearside
