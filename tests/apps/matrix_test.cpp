#include "apps/datasets/matrix_generator.hpp"
#include "apps/datasets/matrix_market.hpp"
#include "apps/workloads/row_pages.hpp"
#include "tests/support/support.hpp"

namespace nearside::test {
namespace {

using Dense = std::vector<std::vector<std::complex<double>>>;

SparseMatrix read(const std::string& text) {
  TextReader reader("m.mtx", text);
  return read_matrix_market(reader);
}

Dense dense(const std::string& after_banner) {
  const SparseMatrix matrix = read("%%MatrixMarket " + after_banner);
  Dense rows(matrix.rows, Dense::value_type(matrix.columns));
  for (std::uint32_t row = 0; row < matrix.rows; ++row) {
    for (std::uint64_t entry = matrix.start_of(row); entry < matrix.start_of(row + 1); ++entry) {
      rows[row].at(matrix.column[entry]) += matrix.value(entry);
    }
  }
  return rows;
}

MatrixGenerator generator(const std::string& assignment) {
  Config config;
  config.set(assignment);
  MatrixGenerator made(8);
  Parameters keys;
  made.declare(keys);
  static_cast<void>(keys.bind(config));
  return made;
}

}  // namespace

TEST_CASE("matrix market: every format, field and symmetry") {
  using C = std::complex<double>;
  CHECK(dense("matrix coordinate real general\n2 3 3\n2 3 1.5\n1 1 2\n1 1 3") ==
        Dense{{5, 0, 0}, {0, 0, 1.5}});
  CHECK(dense("matrix coordinate pattern symmetric\n2 2 2\n2 1\n2 2") == Dense{{0, 1}, {1, 1}});
  CHECK(dense("matrix coordinate integer skew-symmetric\n2 2 1\n2 1 4") == Dense{{0, -4}, {4, 0}});
  CHECK(dense("matrix coordinate complex hermitian\n2 2 1\n2 1 1 2") ==
        Dense{{0, C(1, -2)}, {C(1, 2), 0}});
  CHECK(dense("matrix coordinate complex symmetric\n2 2 1\n1 2 1 2") ==
        Dense{{0, C(1, 2)}, {C(1, 2), 0}});
  CHECK(dense("matrix array real general\n2 3\n1\n2\n3\n4\n5\n6") == Dense{{1, 3, 5}, {2, 4, 6}});
  CHECK(dense("matrix array real symmetric\n3 3\n1\n2\n3\n4\n5\n6") ==
        Dense{{1, 2, 3}, {2, 4, 5}, {3, 5, 6}});
  CHECK(dense("matrix array integer skew-symmetric\n3 3\n1\n2\n3") ==
        Dense{{0, -1, -2}, {1, 0, -3}, {2, 3, 0}});
  CHECK(dense("matrix array complex hermitian\n2 2\n1 0\n2 3\n4 0") ==
        Dense{{1, C(2, -3)}, {C(2, 3), 4}});
  CHECK(dense("vector coordinate real general\n3 1\n2 7") == Dense{{0}, {7}, {0}});
  CHECK(dense("matrix coordinate real general\n0 0 0").empty());
}

TEST_CASE("matrix market: free format") {
  CHECK(dense(" MATRIX\tCoordinate  Double General\n%c\n\n 2 2 2 \n% c\n1\t1 1,5 % c\n\n2\u00a02 "
              "\u22122D1\n\n") == Dense{{1.5, 0}, {0, -20}});
}

TEST_CASE("matrix market: each fault has its place and cause") {
  const std::string banner = "%%MatrixMarket matrix coordinate real general\n";
  const std::vector<std::array<std::string, 3>> cases{
      {"", "m.mtx:", "empty"},
      {"2 2 1\n1 1 1", ":1:", "not a Matrix Market file"},
      {"%%MatrixMarket matrix coordinate reel general", ":1:34:", "the field must be"},
      {"%%MatrixMarket matrix array pattern general", ":1:29:", "cannot be a pattern"},
      {"%%MatrixMarket matrix array real symmetric\n2 3", ":2:", "square"},
      {banner, ":1:", "truncated"},
      {banner + "2 2 3\n1 1 1\n", ":3:", "ends after 1 of its 3 entries"},
      {banner + "2 2 1000000000000\n1 1 1\n", ":3:", "truncated"},
      {banner + "2 2 2\n1 1 1\n2 2", ":4:", "truncated"},
      {banner + "2 2 1\n1 1 1\n2 2 2", ":4:", "more entries"},
      {banner + "2 2 1\n1 1 1 0", ":3:7:", "only 3 fields"},
      {banner + "2 2 1\n0 1 1", ":3:1:", "rows are 1 to 2"},
      {banner + "2 2 1\n1 3 1", ":3:3:", "columns are 1 to 2"},
      {banner + "2 2 1\n1 1.5 1", ":3:3:", "whole number"},
      {banner + "2 2 1\n1 1 nan", ":3:5:", "not a finite number"},
      {banner + "1000000000000 2 1\n1 1 1", ":2:1:", "at most"},
  };
  for (const auto& fault : cases)
    CHECK_THROWS_WITH(read(fault[0]), Contains(fault[1]) && Contains(fault[2]));
}

TEST_CASE("random matrix: distinct columns in a band, and the same for a seed") {
  const MatrixGenerator spec = generator("band=10");
  const SparseMatrix matrix = spec.generate(100, 5);
  REQUIRE(matrix.entries() == 800);
  for (std::uint32_t entry = 0; entry < 800; ++entry) {
    const std::uint32_t column = matrix.column[entry];
    CHECK(column < 100);
    CHECK(std::abs(static_cast<int>(column) - static_cast<int>(entry / 8)) < 10);
    if (entry % 8 != 0) CHECK(column > matrix.column[entry - 1]);
  }
  CHECK(spec.generate(100, 5).real == matrix.real);
  CHECK(spec.generate(100, 6).real != matrix.real);
}

TEST_CASE("generators: matrices have the shapes of their names") {
  const auto generate = [](const std::string& name, std::uint64_t rows) {
    const MatrixGenerator made = generator("matrix=" + name);
    return std::pair(made.rows(), made.generate(rows, 1));
  };
  const auto [rows, crankseg] = generate("crankseg_2", 4000);
  double squares = 0;
  for (std::uint32_t row = 0; row < crankseg.rows; ++row)
    squares += std::pow(static_cast<double>(crankseg.entries_in(row)) - 221.6, 2);
  CHECK(rows == 63838);
  CHECK(static_cast<double>(crankseg.entries()) / 4000 == near(221.6, 0.02));
  CHECK(std::sqrt(squares / 4000) == near(95.9, 0.04));

  // Three lines of a grid: each cell, and both ends of each join along and between the lines.
  CHECK(generate("mesh_2048", 6144).second.entries() == 6144 + (2 * ((3 * 2047) + (2 * 2048))));
  const SparseMatrix water = generate("shallow_water1", 81920).second;
  CHECK(static_cast<double>(water.entries()) / 81920 == near(4, 0.005));
  CHECK(transposed(water).column == water.column);
}

TEST_CASE("row pages: rows fill pages, and a long one is split") {
  SparseMatrixBuilder builder(4, 9, false);
  for (std::uint32_t column = 0; column < 9; ++column) builder.add(1, column, 1);
  builder.add(3, 0, 1);
  std::string layout;
  const SparseMatrix matrix = std::move(builder).build();
  const RowPages pages(matrix.row_starts(), {1, 2}, 8);
  for (std::uint64_t index = 0; index < pages.size(); ++index) {
    const RowPage& page = pages[index];
    layout += fmt::format("rows {}+{} entries {}+{}; ", page.first_row, page.rows, page.first_entry,
                          page.entries);
  }
  CHECK(layout ==
        "rows 0+2 entries 0+3; rows 1+1 entries 3+3; rows 1+2 entries 6+3; rows 3+1 entries 9+1; ");
}

}  // namespace nearside::test
