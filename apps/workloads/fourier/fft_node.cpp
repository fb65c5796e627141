#include "apps/workloads/fourier/fft_node.hpp"

#include <algorithm>

#include "apps/workloads/leader_phase.hpp"

namespace nearside {

FftNode::FftNode(Member& member, const Slabs& slabs, Spectrum* spectrum)
    : member_(member),
      slabs_(slabs),
      shape_(slabs.shape()),
      spectrum_(spectrum),
      rows_(member.own_share(shape_.rows)),
      columns_(member.own_share(shape_.columns)),
      input_(member.allocate(size_of(rows_.count * shape_.columns))) {}

void FftNode::run() {
  for (std::uint64_t round = 0; round < slabs_.rounds(); ++round) {
    leader_phase(member_, "rows",
                 [&] { transform_rows(slabs_.slab(member_.team().rank(), round)); });
    leader_phase(member_, "transpose", [&] { exchange(round); });
  }
  slab_ = Spectrum::Elements();
  leader_phase(member_, "columns", [this] { transform_columns(); });
}

// A line stays in the cache while it is transformed.
Work FftNode::work_on_lines(std::uint64_t lines, std::uint32_t length) const {
  Operations each = FourierTransform::cost(length);
  each.overhead = member_.target().overhead() * length;
  return work_on(lines, each, size_of(lines * length) * 2);
}

void FftNode::transform_rows(Share rows) {
  slab_.clear();
  if (spectrum_ != nullptr) slab_.reserve(rows.count * shape_.columns);
  const Extent part = member_.part(input_, size_of((rows.first - rows_.first) * shape_.columns),
                                   size_of(rows.count * shape_.columns));
  member_.scan(part, rows.count, [&](Share some) {
    if (spectrum_ != nullptr)
      spectrum_->transform_rows({rows.first + some.first, some.count}, slab_);
    return work_on_lines(some.count, shape_.columns);
  });
}

// Sender and receiver each copy an element once: two loads and two stores.
void FftNode::exchange(std::uint64_t round) {
  const auto copy = [this](std::uint64_t elements) {
    member_.context().compute(work_on(elements, {0, 0, 4}, size_of(elements) * 2));
  };
  const std::uint64_t own_rows = slabs_.slab(member_.team().rank(), round).count;
  std::uint64_t tile_rows = 0;
  member_.team().all_to_all(
      [&](Team::Rank to) {
        const Share columns = slabs_.columns(to);
        copy(own_rows * columns.count);
        Parcel piece{size_of(own_rows * columns.count), {}};
        if (spectrum_ != nullptr) piece.content = spectrum_->cut(slab_, columns);
        return piece;
      },
      [&](Team::Rank from, const Parcel& piece) {
        const Share rows = slabs_.slab(from, round);
        tile_rows += rows.count;
        copy(rows.count * columns_.count);
        if (spectrum_ == nullptr) return;
        spectrum_->place(std::any_cast<const Spectrum::Elements&>(piece.content), rows, columns_);
      });
  if (!slabs_.spills() || columns_.count == 0) return;
  tiles_.push_back({member_.allocate(size_of(tile_rows * columns_.count)), tile_rows});
  member_.context().write(tiles_.back().extent);
}

void FftNode::transform_columns() {
  Context& context = member_.context();
  const Extent result = member_.allocate(size_of(columns_.count * shape_.rows));
  for (std::uint64_t first = 0; first < columns_.count; first += slabs_.band_columns()) {
    const std::uint64_t count = std::min(slabs_.band_columns(), columns_.count - first);
    const auto band_of = [&](const Extent& extent, std::uint64_t rows) {
      return member_.part(extent, size_of(first * rows), size_of(count * rows));
    };
    for (const Tile& tile : tiles_) context.read(band_of(tile.extent, tile.rows));
    if (spectrum_ != nullptr) spectrum_->transform_columns({columns_.first + first, count});
    context.compute(work_on_lines(count, shape_.rows));
    context.write(band_of(result, shape_.rows));
  }
}

}  // namespace nearside
