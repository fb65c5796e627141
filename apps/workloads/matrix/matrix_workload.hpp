#pragma once

#include "apps/datasets/matrix_generator.hpp"
#include "apps/workloads/matrix/sampling.hpp"
#include "apps/workloads/workload.hpp"

namespace nearside {

/// A complex number takes two words.
inline std::uint64_t words_per_value(bool is_complex) {
  return is_complex ? 2 : 1;
}

/// A workload on a sparse matrix A.
class MatrixWorkload : public Workload {
 public:
  [[nodiscard]] std::string data_in_words() const override;

 protected:
  explicit MatrixWorkload(std::uint32_t default_entries_per_row)
      : generator_(default_entries_per_row) {}

  [[nodiscard]] const SparseMatrix& matrix() const { return matrix_; }
  [[nodiscard]] const Sampling& sampling() const { return sampling_; }

  /// Reads the Matrix Market file that a key names.
  [[nodiscard]] SparseMatrix read_operand(const Config& config, const std::string& key,
                                          const std::string& path) const;

 private:
  void declare_generator(Parameters& keys) override { generator_.declare(keys); }
  void read(TextReader& reader) override;
  void generate(const Config& config) override;

  MatrixGenerator generator_;
  SparseMatrix matrix_;
  Sampling sampling_;
};

}  // namespace nearside
