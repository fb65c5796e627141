#include "models/ssd/back_end.hpp"

#include <utility>

namespace nearside {

FlashBackEnd::FlashBackEnd(Simulation& simulation, const SsdSpec& ssd, DataMover& data_mover)
    : agenda(simulation.agenda()),
      spec(ssd),
      layout(ssd.layout()),
      initial(layout, ssd.ftl),
      mover(data_mover),
      slc(agenda, ssd, mover, counts, is_idle),
      grain_(ssd.transfer_unit.value_or(ssd.geometry.page_size).value()),
      parity_pages_(ssd.ftl.parity_stripe > 1 ? 1.0 / (ssd.ftl.parity_stripe - 1) : 0),
      journal_pages_(static_cast<double>(ssd.ftl.journal_entry.value()) /
                     static_cast<double>(ssd.geometry.page_size.value())) {}

void FlashBackEnd::note_command(const BlockRequest& request) {
  const std::size_t writes = request.access == Access::write ? 1 : 0;
  ++counts.commands[writes];
  counts.bytes[writes] += request.size.value();
  std::uint64_t& end = ends_of_streams_[writes][request.queue % streams];
  if (std::exchange(end, request.address + request.size.value()) == request.address) return;
  ++counts.jumps[writes];
  if (writes == 1 && !layout.zones) upkeep_pages_ += journal_pages_;
}

void FlashBackEnd::read_from_dram(const PageAccess& access, Bytes size) {
  const Piece piece{access.owner, {the_controller, access.requester, access.leased}, size, {}, {}};
  if (access.access == Access::sense) {
    access.owner->delivered(piece, nullptr);
  } else {
    mover.move(piece);
  }
}

// The search starts after the last choice, so that idle dies take turns.
template <class HasRoom>
std::uint32_t FlashBackEnd::least_busy_die(std::uint32_t region, std::uint32_t& next_die,
                                           HasRoom has_room) {
  std::uint32_t best = 0;
  std::uint32_t fewest = UINT32_MAX;
  for (std::uint32_t step = 0; step < layout.dies && fewest > 0; ++step) {
    const std::uint32_t die = (next_die + step) % layout.dies;
    if (!has_room(die)) continue;
    const std::uint32_t programs = mover.programs_to_do(address_of(region, die));
    if (programs >= fewest) continue;
    best = die;
    fewest = programs;
  }
  next_die = best + 1;
  return best;
}

std::uint32_t FlashBackEnd::die_for(std::uint32_t region, const RegionMap& map, WriteStream stream,
                                    std::optional<std::uint32_t> last) {
  if (layout.dies == 1) return 0;
  if (last && map.has_room(stream, *last)) return *last;
  return least_busy_die(region, next_die_,
                        [&](std::uint32_t die) { return map.has_room(stream, die); });
}

void FlashBackEnd::program(PieceOwner& owner, Writer writer, std::uint32_t region, RegionPage page,
                           const Place& source, Bytes size) {
  const bool is_slc =
      (writer == Writer::host || writer == Writer::hot) && slc.take(layout.address(region, page));
  Piece& piece = mover.new_piece(owner, size);
  piece.address = address_of(region, page);
  piece.on_bus = layout.geometry.page_size;
  piece.is_slc = is_slc;
  piece.route.from = source;
  piece.route.to = {Place::Kind::flash, piece.address.package};
  piece.route.leased = false;
  mover.send(piece);
  upkeep_pages_ += parity_pages_;
  while (upkeep_pages_ >= layout.planes) program_upkeep(region);
}

void FlashBackEnd::program_upkeep(std::uint32_t region) {
  upkeep_pages_ -= layout.planes;
  const std::uint32_t die =
      least_busy_die(region, next_upkeep_die_, [](std::uint32_t) { return true; });
  const auto row = static_cast<std::uint32_t>(random.below(layout.geometry.pages));
  const Bytes size = layout.geometry.page_size;
  for (std::uint32_t plane = 0; plane < layout.planes; ++plane) {
    const PageAddress address =
        address_of(region, (row * layout.width) + (plane * layout.dies) + die);
    mover.move(
        {this, {the_controller, {Place::Kind::flash, address.package}}, size, address, size});
  }
}

}  // namespace nearside
