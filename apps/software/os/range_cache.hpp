#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "apps/software/os/span_set.hpp"
#include "platform/core/lru_list.hpp"

namespace nearside::os {

/// Which parts of files a cache holds. It keeps them in pieces of up to 256 KiB and evicts the
/// least recently used, so that gigabytes take little work.
class RangeCache {
 public:
  using FileNumber = std::uint64_t;

  explicit RangeCache(Bytes capacity) : capacity_(capacity) {}

  /// Uses what it has of the span, and gives the rest.
  std::vector<Span> missing(FileNumber file, Span span);
  /// Uses the span, and holds it from now on. Returns whether it had all of it.
  bool use(FileNumber file, Span span);
  /// Forgets every piece that overlaps the span.
  void drop(FileNumber file, Span span);
  void resize(Bytes capacity);
  void clear();

 private:
  using Place = std::pair<FileNumber, std::uint64_t>;
  struct Piece;
  using Ages = LruList<std::pair<const Place, Piece>>;
  struct Piece {
    std::uint64_t end = 0;
    Ages::Link age;
  };
  using Pieces = std::map<Place, Piece>;

  Pieces::iterator first_after(FileNumber file, std::uint64_t offset);
  Pieces::iterator evict(Pieces::iterator piece);

  Bytes capacity_;
  Bytes held_;
  Pieces pieces_;
  Ages by_age_;
};

}  // namespace nearside::os
