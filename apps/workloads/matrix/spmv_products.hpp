#pragma once

#include <complex>
#include <cstdint>
#include <memory>
#include <optional>

#include "apps/datasets/sparse_matrix.hpp"
#include "apps/workloads/matrix/sampling.hpp"
#include "apps/workloads/target.hpp"
#include "platform/api/program.hpp"

namespace nearside {

enum class SpmvLayout : std::uint8_t { csr_a, csr_b, csc_a, csc_b };

struct SpmvOperands {
  SpmvLayout layout = SpmvLayout::csr_a;
  bool send_vector = true;
  /// What the pages hold the rows of: A, or its transpose.
  const SparseMatrix* stored = nullptr;
  Sampling sampling;
  std::uint32_t rows = 0;  ///< Of A.
  std::uint32_t columns = 0;
  std::optional<SparseMatrix> given_x;  ///< As one column.
  bool x_is_complex = false;

  [[nodiscard]] std::complex<double> x(std::uint32_t j) const {
    if (!given_x) return 1 + (j % 7);
    std::complex<double> sum;
    for (std::uint64_t entry = given_x->start_of(j); entry < given_x->start_of(j + 1); ++entry)
      sum += given_x->value(entry);
    return sum;
  }
  [[nodiscard]] bool by_columns() const {
    return layout == SpmvLayout::csc_a || layout == SpmvLayout::csc_b;
  }
};

/// The operands must outlive the program.
std::unique_ptr<Program> plan_spmv(const SpmvOperands& operands, const Target& target);

}  // namespace nearside
