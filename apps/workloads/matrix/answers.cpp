#include "apps/workloads/matrix/answers.hpp"

#include <nlohmann/json.hpp>

#include <cmath>

#include "apps/datasets/matrix_market.hpp"

// The norms use hypot, which keeps squares from overflowing or vanishing.
namespace nearside {

void VectorAnswer::summarise(nlohmann::ordered_json& fields) const {
  double norm = 0;
  for (std::size_t row = 0; row < real_.size(); ++row) {
    const double size = is_complex ? std::hypot(real_[row], imaginary_[row]) : real_[row];
    if (size != 0) norm = std::hypot(norm, size);
  }
  fields["rows"] = real_.size();
  fields["y_norm"] = norm;
}

void VectorAnswer::write(OutputFile& file) const {
  write_matrix_market(file, real_, imaginary_);
}

void MatrixAnswer::summarise(nlohmann::ordered_json& fields) const {
  double norm = 0;
  for (std::uint64_t entry = 0; entry < matrix.entries(); ++entry)
    norm = std::hypot(norm, std::abs(matrix.value(entry)));
  fields["rows"] = matrix.rows;
  fields["columns"] = matrix.columns;
  fields["entries"] = matrix.entries();
  fields["c_norm"] = norm;
}

Digest MatrixAnswer::digest() const {
  return Digest()
      .add(matrix.listed_rows)
      .add(matrix.starts)
      .add(matrix.column)
      .add(matrix.real)
      .add(matrix.imaginary);
}

void MatrixAnswer::write(OutputFile& file) const {
  write_matrix_market(file, matrix);
}

}  // namespace nearside
