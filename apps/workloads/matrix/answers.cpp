#include "apps/workloads/matrix/answers.hpp"

#include <nlohmann/json.hpp>

#include <cmath>

#include "apps/datasets/matrix_market.hpp"

// The norms use hypot, which keeps squares from overflowing or vanishing.
namespace nearside {

void VectorAnswer::summarise(nlohmann::ordered_json& fields) const {
  double norm = 0;
  for (const std::complex<double>& value : values) norm = std::hypot(norm, std::abs(value));
  fields["rows"] = values.size();
  fields["y_norm"] = norm;
}

void VectorAnswer::write(OutputFile& file) const {
  write_matrix_market(file, values, is_complex);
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
  return Digest().add(matrix.row_start).add(matrix.column).add(matrix.real).add(matrix.imaginary);
}

void MatrixAnswer::write(OutputFile& file) const {
  write_matrix_market(file, matrix);
}

}  // namespace nearside
