#pragma once

#include <cstdint>
#include <vector>

#include "apps/workloads/fourier/transform.hpp"
#include "apps/workloads/share.hpp"
#include "platform/api/program.hpp"

namespace nearside {

/// The real arithmetic of a two-dimensional transform, in the steps that nodes take.
class Spectrum final : public Answer {
 public:
  using Elements = std::vector<Complex>;

  explicit Spectrum(const DenseMatrix& input);

  /// Appends the transforms of some of the input's rows to a slab.
  void transform_rows(Share rows, Elements& slab);
  /// Some columns of a slab, one after another.
  [[nodiscard]] Elements cut(const Elements& slab, Share columns) const;
  /// Puts what was cut from the slab of these rows in its place.
  void place(const Elements& piece, Share rows, Share columns);
  void transform_columns(Share columns);

  void summarise(nlohmann::ordered_json& fields) const override;
  [[nodiscard]] std::string noun() const override { return "transform"; }
  [[nodiscard]] Digest digest() const override { return Digest().add(by_column_); }
  void write(OutputFile& file) const override;

 private:
  const DenseMatrix& input_;
  FourierTransform of_row_;
  FourierTransform of_column_;
  Elements by_column_;  ///< Each node has its own stretch.
};

}  // namespace nearside
