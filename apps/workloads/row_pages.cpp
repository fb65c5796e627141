#include "apps/workloads/row_pages.hpp"

namespace nearside {

RowPages::RowPages(RowStarts row_start, RowFormat format, std::uint64_t page_words)
    : row_start_(row_start) {
  std::uint64_t room = 0;
  std::uint64_t entry = 0;
  for (std::uint32_t row = 0; row < row_start.rows();) {
    const std::uint64_t left = row_start[row + 1] - entry;
    if (room < format.head_words + (left > 0 ? format.entry_words : 0)) {
      pages_.push_back({row, 0, entry, 0});
      room = page_words;
    }
    const std::uint64_t taken = std::min(left, (room - format.head_words) / format.entry_words);
    room -= format.head_words + (taken * format.entry_words);
    entry += taken;
    ++pages_.back().rows;
    pages_.back().entries += taken;
    if (taken == left) ++row;
  }
}

RowPages::Span RowPages::pages_of(std::uint32_t row) const {
  const auto first = std::partition_point(
      pages_.begin(), pages_.end(), [row](const RowPage& page) { return page.end_row() <= row; });
  const auto last = std::find_if(first, pages_.end(),
                                 [row](const RowPage& page) { return page.first_row > row; });
  return {static_cast<std::uint64_t>(first - pages_.begin()),
          static_cast<std::uint64_t>(last - pages_.begin())};
}

}  // namespace nearside
