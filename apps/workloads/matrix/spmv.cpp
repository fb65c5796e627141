#include "apps/workloads/matrix/spmv.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "apps/workloads/matrix/matrix_workload.hpp"
#include "apps/workloads/matrix/spmv_products.hpp"

namespace nearside {
namespace {

class Spmv final : public MatrixWorkload {
 public:
  Spmv() : MatrixWorkload(64) {}

  [[nodiscard]] std::unique_ptr<Program> plan(const Target& target) const override {
    return plan_spmv(operands_, target);
  }

 private:
  void declare_algorithm(Parameters& keys) override {
    keys.add_choice(
            "layout", operands_.layout, {"csr-a", "csr-b", "csc-a", "csc-b"},
            "A by rows, with x in the controller's memory (a) or copied into the dies (b); or by "
            "columns, summed on the host (a) or the controller (b)")
        .or_default("csr-a");
    keys.add_path("vector", vector_file_,
                  "A Matrix Market file with x; without one, x[j] = 1 + j mod 7")
        .or_default("");
    keys.add("send_vector", operands_.send_vector,
             "Whether x starts in the host's memory; if not, it already lies where the layout "
             "keeps it")
        .or_default("true");
  }

  void prepare(const Config& config) override {
    if (operands_.by_columns()) transpose_ = transposed(matrix());
    operands_.stored = operands_.by_columns() ? &transpose_ : &matrix();
    operands_.sampling = sampling();
    operands_.rows = matrix().rows;
    operands_.columns = matrix().columns;
    if (!vector_file_.empty()) take_x(read_operand(config, "vector", vector_file_));
  }

  /// From a column or a row.
  void take_x(const SparseMatrix& vector) {
    if (std::min(vector.rows, vector.columns) != 1 ||
        std::max(vector.rows, vector.columns) != operands_.columns) {
      throw InputError(Location::named(vector_file_),
                       fmt::format("x must be {} x 1 to match the matrix, but this is {} x {}",
                                   operands_.columns, vector.rows, vector.columns));
    }
    operands_.x_is_complex = vector.is_complex;
    operands_.given_x = vector.columns == 1 ? vector : transposed(vector);
  }

  std::string vector_file_;
  SparseMatrix transpose_;
  SpmvOperands operands_;
};

}  // namespace

std::unique_ptr<Workload> make_spmv() {
  return std::make_unique<Spmv>();
}

}  // namespace nearside
