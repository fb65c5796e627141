#pragma once

#include <complex>
#include <vector>

#include "apps/datasets/sparse_matrix.hpp"
#include "platform/api/program.hpp"

namespace nearside {

/// A dense result vector y.
class VectorAnswer : public Answer {
 public:
  std::vector<std::complex<double>> values;
  bool is_complex = false;

  void summarise(nlohmann::ordered_json& fields) const override;
  [[nodiscard]] std::string noun() const override { return "vector"; }
  [[nodiscard]] Digest digest() const override { return Digest().add(values); }
  void write(OutputFile& file) const override;
};

/// A sparse result matrix C.
class MatrixAnswer : public Answer {
 public:
  SparseMatrix matrix;

  void summarise(nlohmann::ordered_json& fields) const override;
  [[nodiscard]] std::string noun() const override { return "matrix"; }
  [[nodiscard]] Digest digest() const override;
  void write(OutputFile& file) const override;
};

}  // namespace nearside
