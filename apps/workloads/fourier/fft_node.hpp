#pragma once

#include <cstdint>
#include <vector>

#include "apps/workloads/fourier/slabs.hpp"
#include "apps/workloads/fourier/spectrum.hpp"
#include "apps/workloads/member.hpp"

namespace nearside {

/// One node's part in a two-dimensional transform. The result stays in its storage, by columns.
class FftNode {
 public:
  /// The `spectrum` is null in a size-only run.
  FftNode(Member& member, const Slabs& slabs, Spectrum* spectrum);

  void run();

 private:
  /// Spilled, column after column.
  struct Tile {
    Extent extent;
    std::uint64_t rows = 0;
  };

  void transform_rows(Share rows);
  void exchange(std::uint64_t round);
  void transform_columns();
  [[nodiscard]] Work work_on_lines(std::uint64_t lines, std::uint32_t length) const;
  [[nodiscard]] Bytes size_of(std::uint64_t elements) const {
    return shape_.element_size * elements;
  }

  Member& member_;
  const Slabs& slabs_;
  MatrixShape shape_;
  Spectrum* spectrum_;
  Share rows_;
  Share columns_;
  Extent input_;
  Spectrum::Elements slab_;
  std::vector<Tile> tiles_;
};

}  // namespace nearside
