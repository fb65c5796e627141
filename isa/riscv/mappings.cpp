#include "isa/riscv/mappings.hpp"

#include <algorithm>
#include <iterator>

namespace nearside::riscv {
namespace {

constexpr std::size_t most_pieces = 16384;

}  // namespace

void Mappings::set(PageRange range, Protection protection) {
  if (range.count() == 0) return;
  if (range.end > page_of(layout::stack_top) || pieces_.size() >= most_pieces ||
      range.count() - mapped_in(range) > most_pages_ - mapped_pages_)
    throw CallError{Errno::enomem};
  cut_out(range);
  pieces_[range.end] = {range.first, protection};
  mapped_pages_ += range.count();
  join_at(range.first);
  join_at(range.end);
}

void Mappings::remove(PageRange range) {
  if (range.count() == 0) return;
  const auto around = pieces_.upper_bound(range.end);
  const bool splits = around != pieces_.end() && around->second.first < range.first;
  if (splits && pieces_.size() >= most_pieces) throw CallError{Errno::enomem};
  cut_out(range);
}

std::optional<Protection> Mappings::protection_of(std::uint64_t page) const {
  const auto piece = pieces_.upper_bound(page);
  if (piece == pieces_.end() || piece->second.first > page) return std::nullopt;
  return piece->second.protection;
}

std::uint64_t Mappings::mapped_in(PageRange range) const {
  std::uint64_t count = 0;
  for (auto piece = pieces_.upper_bound(range.first);
       piece != pieces_.end() && piece->second.first < range.end; ++piece)
    count += std::min(piece->first, range.end) - std::max(piece->second.first, range.first);
  return count;
}

std::uint64_t Mappings::leading_pages(PageRange range, Access access) const {
  std::uint64_t reached = range.first;
  for (auto piece = pieces_.upper_bound(reached); piece != pieces_.end() && reached < range.end;
       ++piece) {
    if (piece->second.first > reached || !piece->second.protection.allows(access)) break;
    reached = piece->first;
  }
  return std::min(reached, range.end) - range.first;
}

PageRange Mappings::find_free(std::uint64_t count) const {
  std::uint64_t end = page_of(layout::mappings_top);
  for (auto piece = pieces_.rbegin(); piece != pieces_.rend(); ++piece) {
    if (piece->first <= end && end - piece->first >= count) break;
    end = std::min(end, piece->second.first);
  }
  if (end < page_of(layout::mappings_bottom) + count) throw CallError{Errno::enomem};
  return {end - count, end};
}

void Mappings::split_at(std::uint64_t page) {
  const auto piece = pieces_.upper_bound(page);
  if (piece == pieces_.end() || piece->second.first >= page) return;
  pieces_.emplace(page, piece->second);
  piece->second.first = page;
}

void Mappings::join_at(std::uint64_t page) {
  const auto below = pieces_.find(page);
  if (below == pieces_.end()) return;
  const auto above = std::next(below);
  if (above == pieces_.end() || above->second.first != page ||
      above->second.protection.accesses != below->second.protection.accesses)
    return;
  above->second.first = below->second.first;
  pieces_.erase(below);
}

void Mappings::cut_out(PageRange range) {
  mapped_pages_ -= mapped_in(range);
  split_at(range.first);
  split_at(range.end);
  pieces_.erase(pieces_.upper_bound(range.first), pieces_.upper_bound(range.end));
}

}  // namespace nearside::riscv
