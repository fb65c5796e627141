#pragma once

#include <complex>
#include <vector>

#include "apps/datasets/sparse_matrix.hpp"
#include "platform/api/program.hpp"

namespace nearside {

/// A dense result vector y.
class VectorAnswer : public Answer {
 public:
  bool is_complex = false;

  /// Makes it so many zeros.
  void reset(std::size_t rows) {
    real_.assign(rows, 0);
    imaginary_.assign(is_complex ? rows : 0, 0);
  }
  void add(std::size_t row, std::complex<double> term) {
    real_[row] += term.real();
    if (is_complex) imaginary_[row] += term.imag();
  }

  void summarise(nlohmann::ordered_json& fields) const override;
  [[nodiscard]] std::string noun() const override { return "vector"; }
  [[nodiscard]] Digest digest() const override { return Digest().add(real_).add(imaginary_); }
  void write(OutputFile& file) const override;

 private:
  std::vector<double> real_;
  std::vector<double> imaginary_;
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
