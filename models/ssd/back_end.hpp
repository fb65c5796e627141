#pragma once

#include <cstdint>

#include "models/ssd/data_mover.hpp"
#include "models/ssd/flash_counts.hpp"
#include "models/ssd/ftl/initial_state.hpp"
#include "platform/core/random.hpp"

namespace nearside {

/// What the parts of the FTL share, and the flash operations that they have in common.
struct FlashBackEnd {
  FlashBackEnd(Simulation& simulation, const SsdSpec& ssd, DataMover& data_mover)
      : agenda(simulation.agenda()),
        spec(ssd),
        layout(ssd.layout()),
        initial(layout, ssd.ftl),
        mover(data_mover) {}

  Agenda& agenda;
  const SsdSpec& spec;
  FtlLayout layout;
  InitialState initial;
  DataMover& mover;
  Random random{1};
  FlashCounts counts;

  /// Reads the bytes from `begin` up to `end` of a page. `route.from` is filled in.
  void read(PieceOwner& owner, Route route, std::uint32_t region, RegionPage page,
            std::uint64_t begin, std::uint64_t end) {
    const PageAddress address = layout.address(region, page);
    const Bytes grain = spec.transfer_unit.value_or(layout.geometry.page_size);
    const Bytes on_bus = grain * (units_to_hold(Bytes(end), grain) - (begin / grain.value()));
    route.from = {Place::Kind::flash, address.package};
    ++counts.pages_read;
    mover.move({&owner, route, Bytes(end - begin), address, on_bus});
  }

  void read_to_controller(PieceOwner& owner, std::uint32_t region, RegionPage page, Bytes size) {
    read(owner, {{}, the_controller, false}, region, page, 0, size.value());
  }

  void program(PieceOwner& owner, std::uint32_t region, RegionPage page, Place source, Bytes size) {
    const PageAddress address = layout.address(region, page);
    const Route route{source, {Place::Kind::flash, address.package}, false};
    mover.move({&owner, route, size, address, layout.geometry.page_size});
  }
};

}  // namespace nearside
