#include "apps/workloads/fourier/fft2d.hpp"

#include <fmt/format.h>

#include <utility>

#include "apps/workloads/fourier/fft_node.hpp"

namespace nearside {
namespace {

class TransposingFft final : public Program {
 public:
  /// The `input` is null in a size-only run.
  TransposingFft(const DenseMatrix* input, MatrixShape shape, Target target)
      : input_(input), target_(std::move(target)), slabs_(shape, target_) {}

  void run(Context& host) override {
    constexpr std::uint64_t request_words = 2;
    if (input_ != nullptr) spectrum_ = std::make_unique<Spectrum>(*input_);
    run_team(host, target_, target_.words(request_words), [this](Member& member) {
      FftNode(member, slabs_, spectrum_.get()).run();
      return Parcel();
    });
  }

  [[nodiscard]] std::vector<std::string> phases() const override {
    return {"rows", "transpose", "columns"};
  }
  [[nodiscard]] double planned_pages() const override {
    return static_cast<double>(target_.pages_for(matrix_size())) * (slabs_.spills() ? 4 : 2);
  }
  [[nodiscard]] const Answer* answer() const override { return spectrum_.get(); }
  [[nodiscard]] std::vector<Metric> metrics(Duration /*elapsed*/) const override {
    return {{"rounds", static_cast<double>(slabs_.rounds())},
            {"spilled_bytes", slabs_.spills() ? static_cast<double>(matrix_size().value()) : 0}};
  }

 private:
  [[nodiscard]] Bytes matrix_size() const {
    return slabs_.shape().element_size * slabs_.shape().rows * slabs_.shape().columns;
  }

  const DenseMatrix* input_;
  Target target_;
  Slabs slabs_;
  std::unique_ptr<Spectrum> spectrum_;
};

class Fft2d final : public Workload {
 public:
  [[nodiscard]] std::string data_in_words() const override {
    return fmt::format("{} ({} x {})", input_or("a generated matrix"), shape_.rows, shape_.columns);
  }
  [[nodiscard]] std::unique_ptr<Program> plan(const Target& target) const override {
    return std::make_unique<TransposingFft>(executes() ? &matrix_ : nullptr, shape_, target);
  }

 private:
  void declare_algorithm(Parameters& keys) override {
    keys.add("element_size", shape_.element_size, {"1B", "64B"},
             "What a complex number is charged in storage, memory and messages")
        .or_default("16B");
    table_columns_.declare(keys);
  }
  void declare_generator(Parameters& keys) override {
    keys.add("height", shape_.rows, {"1", "1e8"}, "Rows of the matrix to generate")
        .or_default("2048");
    keys.add("width", shape_.columns, {"1", "1e8"}, "Its columns").or_default("2048");
  }

  void read(TextReader& reader) override {
    matrix_ = read_dense_matrix(reader, table_columns_);
    shape_.rows = matrix_.rows;
    shape_.columns = matrix_.columns;
  }
  void generate(const Config& /*config*/) override {
    if (executes()) matrix_ = random_dense_matrix(shape_.rows, shape_.columns, seed());
  }

  MatrixShape shape_;
  PointColumns table_columns_;
  DenseMatrix matrix_;
};

}  // namespace

std::unique_ptr<Workload> make_fft2d() {
  return std::make_unique<Fft2d>();
}

}  // namespace nearside
