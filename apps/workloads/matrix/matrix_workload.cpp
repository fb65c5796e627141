#include "apps/workloads/matrix/matrix_workload.hpp"

#include <fmt/format.h>

#include "apps/datasets/matrix_market.hpp"

namespace nearside {

std::string MatrixWorkload::data_in_words() const {
  const std::string shape = generator_.name() == "banded" ? "" : " like " + generator_.name();
  return fmt::format("{} ({} x {}, {} {}entries)", input_or("a generated matrix" + shape),
                     sampling_.whole(matrix_.rows), sampling_.whole(matrix_.columns),
                     sampling_.whole(matrix_.entries()), matrix_.is_complex ? "complex " : "");
}

SparseMatrix MatrixWorkload::read_operand(const Config& config, const std::string& key,
                                          const std::string& path) const {
  if (!executes())
    refuse_settings(config, {workload_prefix + key}, "a size-only run reads no data");
  TextReader reader(path);
  return read_matrix_market(reader);
}

void MatrixWorkload::read(TextReader& reader) {
  matrix_ = read_matrix_market(reader);
}

void MatrixWorkload::generate(const Config& config) {
  generator_.check(config, workload_prefix);
  matrix_ = generator_.generate(executes() ? generator_.rows() : generator_.sample_rows(), seed());
  if (!executes()) sampling_ = Sampling(static_cast<double>(generator_.rows()) / matrix_.rows);
}

}  // namespace nearside
