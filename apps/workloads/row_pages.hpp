#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "apps/datasets/sparse_matrix.hpp"

namespace nearside {

/// What one page of storage holds of a list of rows: those of a matrix, or the neighbours of each
/// vertex. A page can be worked on alone, because each row in it has its head there, such as a
/// count of its entries. A row that does not fit goes on in the next page.
struct RowPage {
  std::uint32_t first_row = 0;
  std::uint32_t rows = 0;
  std::uint64_t first_entry = 0;
  std::uint64_t entries = 0;

  [[nodiscard]] std::uint32_t end_row() const { return first_row + rows; }
};

struct RowFormat {
  std::uint64_t head_words = 1;
  std::uint64_t entry_words = 1;
};

/// Rows laid out in pages, in order.
class RowPages {
 public:
  /// The entries of a row that lie in one page.
  struct Span {
    std::uint64_t begin = 0;
    std::uint64_t end = 0;

    [[nodiscard]] std::uint64_t size() const { return end - begin; }
  };

  /// What `row_start` views must outlive this. A page must hold a head and an entry.
  RowPages(RowStarts row_start, RowFormat format, std::uint64_t page_words);

  [[nodiscard]] std::uint64_t size() const { return pages_.size(); }
  const RowPage& operator[](std::uint64_t page) const { return pages_[page]; }

  [[nodiscard]] Span entries_of(std::uint32_t row, const RowPage& page) const {
    return {std::max(row_start_[row], page.first_entry),
            std::min(row_start_[row + 1], page.first_entry + page.entries)};
  }
  /// Whether the page's first row began in the page before.
  [[nodiscard]] bool continues_a_row(const RowPage& page) const {
    return page.first_entry > row_start_[page.first_row];
  }
  /// The pages that hold some of a row.
  [[nodiscard]] Span pages_of(std::uint32_t row) const;

 private:
  RowStarts row_start_;
  std::vector<RowPage> pages_;
};

}  // namespace nearside
