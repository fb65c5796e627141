#include "apps/datasets/matrix_generator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "platform/core/random.hpp"

namespace nearside {
namespace {

constexpr std::uint64_t most_rows = 250'000'000;
constexpr double most_entries = 1e9;
constexpr double sample_entries = 500'000;

const std::vector<std::string>& shape_names() {
  static const std::vector<std::string> names{"banded", "crankseg_2", "shallow_water1",
                                              "mesh_2048"};
  return names;
}

/// Draws each row's columns at random from a band around the diagonal.
class Band {
 public:
  Band(std::uint32_t rows, std::uint32_t width) : rows_(rows), width_(width), taken_(width) {}

  // Floyd's way to draw distinct numbers, one draw for each.
  void add_row(std::uint32_t row, std::uint32_t entries, Random& random, SparseMatrix& matrix) {
    const std::size_t start = matrix.entries();
    const std::uint32_t first = std::min(row - std::min(row, width_ / 2), rows_ - width_);
    for (std::uint32_t limit = width_ - entries; limit < width_; ++limit) {
      auto offset = static_cast<std::uint32_t>(random.below(std::uint64_t{limit} + 1));
      if (taken_[offset]) offset = limit;
      taken_[offset] = true;
      matrix.column.push_back(first + offset);
    }
    for (std::size_t i = start; i < matrix.entries(); ++i) taken_[matrix.column[i] - first] = false;
  }

 private:
  std::uint32_t rows_;
  std::uint32_t width_;
  std::vector<bool> taken_;
};

/// A cell of a grid is joined to those left and right of it, and to those above and below it, or
/// in a honeycomb, to one of those two.
void add_stencil_row(std::uint32_t row, std::uint32_t width, bool honeycomb, SparseMatrix& matrix) {
  const bool joins_upward = (row / width + row % width) % 2 == 0;
  if (row >= width && (!honeycomb || joins_upward)) matrix.column.push_back(row - width);
  if (row % width > 0) matrix.column.push_back(row - 1);
  matrix.column.push_back(row);
  if (row % width + 1 < width && row + 1 < matrix.rows) matrix.column.push_back(row + 1);
  if (row + width < matrix.rows && (!honeycomb || !joins_upward))
    matrix.column.push_back(row + width);
}

}  // namespace

void MatrixGenerator::declare(Parameters& keys) {
  constexpr Range size{"1", "250000000"};
  keys.add_choice("matrix", shape_, shape_names(),
                  "The generated matrix: a random band, or one shaped like the matrix of that name")
      .or_default("banded");
  keys.add("rows", rows_, {"1", "1e12"}, "Its rows and columns; auto is 50000, or as its name says")
      .or_default("auto");
  keys.add("entries_per_row", entries_per_row_, size, "Entries in each row of a banded one")
      .or_default(std::to_string(entries_per_row_));
  keys.add("band", band_, size, "Width of the band that holds them; widened if too narrow")
      .or_default("256");
}

void MatrixGenerator::check(const Config& config, const std::string& prefix) const {
  if (shape_ != Shape::banded) {
    for (const char* key : {"entries_per_row", "band"}) {
      if (const Setting* setting = config.find(prefix + key)) {
        warn(setting->key_location,
             fmt::format("'{}{}' is not used, because {} has its own", prefix, key, name()));
      }
    }
  } else if (entries_per_row_ > rows()) {
    refuse_settings(config, {prefix + "entries_per_row", prefix + "rows"},
                    fmt::format("{}entries_per_row is {}, more than the {} columns of the matrix",
                                prefix, entries_per_row_, rows()));
  }
}

std::string MatrixGenerator::name() const {
  return shape_names().at(static_cast<std::size_t>(shape_));
}

// The sizes of crankseg_2 are from SuiteSparse. Its band and the two stencils are assumed.
MatrixGenerator::Recipe MatrixGenerator::recipe() const {
  switch (shape_) {
    case Shape::crankseg_2:
      return {63'838, 221.6, 95.9, 1024};
    case Shape::shallow_water1:
      return {81'920, 4, 0, 320};
    case Shape::mesh_2048:
      return {std::uint64_t{2048} * 2048, 5, 0, 2048};
    case Shape::banded:
      break;
  }
  return {50'000, static_cast<double>(entries_per_row_), 0, std::max(band_, entries_per_row_)};
}

std::uint64_t MatrixGenerator::sample_rows() const {
  const Recipe made = recipe();
  const double usual = sample_entries / made.entries_per_row;
  // Rows near the ends have a different band, so there must be many more than it is wide.
  const double wanted =
      std::max(std::clamp(16.0 * made.band, usual, 8 * usual), made.entries_per_row);
  return std::min(rows(), static_cast<std::uint64_t>(wanted));
}

SparseMatrix MatrixGenerator::generate(std::uint64_t rows, std::uint64_t seed) const {
  const Recipe made = recipe();
  const double entries = static_cast<double>(rows) * made.entries_per_row;
  if (rows > most_rows || entries > most_entries) {
    throw ValueError(fmt::format("a generated matrix may have at most {} rows and {:.0f} entries",
                                 most_rows, most_entries));
  }
  SparseMatrix matrix;
  matrix.rows = matrix.columns = static_cast<std::uint32_t>(rows);
  matrix.column.reserve(static_cast<std::size_t>(entries));
  Random random(seed);
  const std::uint32_t width = std::min(made.band, matrix.rows);
  Band band(matrix.rows, width);
  for (std::uint32_t row = 0; row < matrix.rows; ++row) {
    const auto start = static_cast<std::ptrdiff_t>(matrix.starts.emplace_back(matrix.entries()));
    if (shape_ == Shape::shallow_water1 || shape_ == Shape::mesh_2048) {
      add_stencil_row(row, made.band, shape_ == Shape::shallow_water1, matrix);
      continue;
    }
    const double count =
        made.entries_per_row + (made.deviation > 0 ? made.deviation * random.bell() : 0);
    band.add_row(row, static_cast<std::uint32_t>(std::clamp<double>(std::round(count), 1, width)),
                 random, matrix);
    std::sort(matrix.column.begin() + start, matrix.column.end());
  }
  matrix.starts.push_back(matrix.entries());
  matrix.real.resize(matrix.entries());
  for (double& value : matrix.real) value = (2 * random.fraction()) - 1;
  return matrix;
}

}  // namespace nearside
