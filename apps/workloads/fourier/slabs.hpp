#pragma once

#include <cstdint>

#include "apps/workloads/share.hpp"
#include "apps/workloads/target.hpp"

namespace nearside {

struct MatrixShape {
  std::uint32_t rows = 0;
  std::uint32_t columns = 0;
  Bytes element_size;
};

/// How a two-dimensional transform keeps to the nodes' memory. Each node starts with a share of
/// the rows and ends with one of the columns. In each round it takes a slab of its rows, and
/// exchanges that for a tile: its columns of everybody's slab. Tiles that it cannot keep are
/// spilled, and read back a band of columns at a time.
class Slabs {
 public:
  /// Throws InputError if a line does not fit the memory, or the matrix the storage.
  Slabs(MatrixShape shape, const Target& target);

  [[nodiscard]] const MatrixShape& shape() const { return shape_; }
  [[nodiscard]] std::uint64_t rounds() const { return ((most_rows_ - 1) / slab_rows_) + 1; }
  [[nodiscard]] bool spills() const { return spills_; }
  [[nodiscard]] std::uint64_t band_columns() const { return band_columns_; }

  /// The rows that a node takes in a round, and the columns that it ends with.
  [[nodiscard]] Share slab(std::uint32_t node, std::uint64_t round) const;
  [[nodiscard]] Share columns(std::uint32_t node) const {
    return share_of(shape_.columns, node, nodes_);
  }

 private:
  [[nodiscard]] std::uint64_t elements_to_exchange(std::uint64_t rows) const;

  MatrixShape shape_;
  std::uint32_t nodes_;
  std::uint64_t most_rows_;
  std::uint64_t most_columns_;
  std::uint64_t slab_rows_;
  std::uint64_t band_columns_;
  bool spills_ = false;
};

}  // namespace nearside
