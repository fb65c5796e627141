#include "apps/software/os/range_cache.hpp"

#include <algorithm>
#include <iterator>

namespace nearside::os {
namespace {

constexpr std::uint64_t largest_piece = std::uint64_t{256} << 10U;

}  // namespace

// The first piece that ends after the offset, or else one of a later file.
RangeCache::Pieces::iterator RangeCache::first_after(FileNumber file, std::uint64_t offset) {
  const auto next = pieces_.upper_bound({file, offset});
  if (next == pieces_.begin()) return next;
  const auto before = std::prev(next);
  return before->first.first == file && before->second.end > offset ? before : next;
}

std::vector<Span> RangeCache::missing(FileNumber file, Span span) {
  std::vector<Span> gaps;
  for (auto piece = first_after(file, span.begin);
       piece != pieces_.end() && piece->first < Place(file, span.end); ++piece) {
    if (piece->first.second > span.begin) gaps.push_back({span.begin, piece->first.second});
    span.begin = piece->second.end;
    by_age_.use(*piece);
  }
  if (span.begin < span.end) gaps.push_back(span);
  return gaps;
}

bool RangeCache::use(FileNumber file, Span span) {
  const std::vector<Span> gaps = missing(file, span);
  for (const Span gap : gaps) {
    // Of more than it can hold, only the end would stay.
    std::uint64_t begin = gap.end - std::min(gap.size(), capacity_).value();
    for (auto next = pieces_.end(); begin < gap.end; ++next) {
      const std::uint64_t end = std::min(gap.end, begin + largest_piece);
      next = pieces_.emplace_hint(next, Place(file, begin), Piece{end, {}});
      by_age_.use(*next);
      held_ += Bytes(end - begin);
      begin = end;
    }
  }
  resize(capacity_);
  return gaps.empty();
}

void RangeCache::drop(FileNumber file, Span span) {
  auto piece = first_after(file, span.begin);
  while (piece != pieces_.end() && piece->first < Place(file, span.end)) piece = evict(piece);
}

void RangeCache::resize(Bytes capacity) {
  capacity_ = capacity;
  // Neighbours mostly age together, which spares a search.
  for (auto piece = pieces_.end(); held_ > capacity_; piece = evict(piece)) {
    const Place oldest = by_age_.oldest().first;
    if (piece == pieces_.end() || piece->first != oldest) piece = pieces_.find(oldest);
  }
}

void RangeCache::clear() {
  pieces_.clear();
  held_ = {};
}

RangeCache::Pieces::iterator RangeCache::evict(Pieces::iterator piece) {
  held_ -= Bytes(piece->second.end - piece->first.second);
  return pieces_.erase(piece);
}

}  // namespace nearside::os
