#include "models/ssd/block_ftl.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "platform/core/error.hpp"

namespace nearside {

BlockFtl::BlockFtl(const FtlSetting& setting)
    : flash_(setting.simulation, setting.spec, setting.mover), regions_(flash_) {
  const SsdSpec& spec = setting.spec;
  const CollectionSpec& collection = spec.ftl.collection;
  if (spec.slc_cache > Bytes() || collection.is_paced || collection.idle_threshold > 0)
    idling_ = &setting.simulation.cause("", "the drive's wait for idle time", {"ssd.idle_time"});
  BlockFtl::set_busy(false);
  if (spec.write_buffer > Bytes()) {
    buffer_ = std::make_unique<WriteBuffer>(setting.simulation, setting.drive, flash_, regions_);
  }
  if (spec.ftl.mapping_cache) {
    cache_ = std::make_unique<MappingCache>(flash_, regions_, *spec.ftl.mapping_cache,
                                            [this](const PageAccess& access) { serve(access); });
  }
}

void BlockFtl::start_from(double compressed_share,
                          const std::shared_ptr<const SettledState>& settled) {
  const FtlSpec& spec = flash_.spec.ftl;
  if (spec.compression.enabled) flash_.initial = {flash_.layout, spec, compressed_share};
  if (!flash_.initial.has_all_data()) {
    const double share =
        std::max(spec.compression.share(compressed_share), 1.0 / flash_.layout.units_per_record);
    throw InputError(
        {},
        fmt::format(
            "the data at the start does not fit the flash: its compression ratio is {:.3g}, and "
            "the "
            "drive "
            "offers {:.3g} times the addresses. Lower ssd.fill to {}, or ssd.compression.addresses",
            1 / share, spec.compression.addresses,
            std::floor(1e3 / share / spec.compression.addresses) / 1e3));
  }
  if (!settled) return;
  const double stripe = spec.parity_stripe;
  flash_.initial.adopt(settled);
  flash_.slc.fill();
  flash_.counts.settled_amplification =
      settled->amplification() * (stripe > 1 ? stripe / (stripe - 1) : 1);
}

void BlockFtl::set_busy(bool is_busy) {
  if (idling_ == nullptr) return;
  flash_.is_idle = false;
  quiet_since_ = is_busy ? std::nullopt : std::optional(flash_.agenda.now());
  if (!is_busy && !std::exchange(is_check_due_, true))
    flash_.agenda.after_timeout(flash_.spec.idle_time, *idling_, then<&BlockFtl::check_idle>(this));
}

// The agenda cannot cancel, so a check that comes early sets the next.
void BlockFtl::check_idle() {
  is_check_due_ = false;
  if (!quiet_since_) return;
  const Duration quiet = flash_.agenda.now() - *quiet_since_;
  if (quiet < flash_.spec.idle_time) {
    is_check_due_ = true;
    flash_.agenda.after_timeout(flash_.spec.idle_time - quiet, *idling_,
                                then<&BlockFtl::check_idle>(this));
    return;
  }
  flash_.is_idle = true;
  flash_.slc.fold();
  const bool collects_all = flash_.spec.ftl.collection.idle_threshold > 0;
  for (std::uint32_t region = 0; region < flash_.layout.regions; ++region) {
    if (collects_all || regions_.all()[region]) regions_[region].use_idle_time();
  }
}

// As in NVMe, a write with a placement that the drive does not have goes where any other would.
BlockResult BlockFtl::admit(BlockRequest& request) {
  if (request.access == Access::flush || request.access == Access::trim) return {};
  WriteOptions& options = request.options;
  if (options.handle >= flash_.layout.handles ||
      options.reclaim_group >= flash_.layout.reclaim_groups) {
    options.reclaim_group.reset();
    options.handle = 0;
  }
  flash_.note_command(request);
  has_only_streams_ &= request.finds_data;
  return {};
}

void BlockFtl::access(const PageAccess& access) {
  if (cache_) {
    cache_->look_up(access);
  } else {
    serve(access);
  }
}

// The buffer is in the controller, which a coprocessor's writes do not pass.
void BlockFtl::serve(const PageAccess& access) {
  if (access.access != Access::write) {
    read(access);
  } else if (buffer_ && !access.forced && access.requester.kind != Place::Kind::coprocessor) {
    buffer_->write(access);
  } else {
    write_directly(access);
  }
}

// Units that follow one another in a flash page make one piece. Those that are in the write buffer,
// or nowhere, come from the controller. A record may have garbage among its units.
void BlockFtl::read(const PageAccess& access) {
  const FtlLayout& layout = flash_.layout;
  const Divisor& page_size = layout.by.page_size;
  const LogicalPage page = layout.host_page(access.page);
  Bytes from_dram;
  std::uint64_t begin = 0;  // Of the piece so far, in the region's flash.
  std::uint64_t end = 0;
  std::uint64_t gaps = 0;
  const auto read_piece = [&] {
    if (begin == end) return;
    read_flash(access, page.region, static_cast<RegionPage>(begin / page_size), begin % page_size,
               (begin % page_size) + (end - begin), std::exchange(gaps, 0));
  };
  access.for_each_unit(layout, page.first_unit, [&](const UnitBytes& part) {
    std::optional<Slot> slot = regions_.slot_of(page.region, part.unit);
    // As if it had been written in order.
    if (!slot && (access.finds_data || flash_.spec.ftl.reads_unwritten)) slot = part.unit;
    if (!slot || (buffer_ && buffer_->holds(page.region, part.unit))) {
      from_dram += Bytes(part.end - part.begin);
      return;
    }
    const std::uint64_t start = *slot * layout.unit_size.value();
    if (part.unit % layout.by.units_per_record > 0 && begin < end && end < start &&
        begin / page_size == start / page_size) {
      gaps += start - end;
    } else if (start + part.begin != end || end % page_size == 0) {
      read_piece();
      begin = start + part.begin;
    }
    end = start + part.end;
  });
  read_piece();
  if (from_dram > Bytes()) flash_.read_from_dram(access, from_dram);
}

void BlockFtl::write_directly(const PageAccess& access) {
  const LogicalPage page = flash_.layout.host_page(access.page);
  DirectWrite& job = direct_writes_.take();
  job.ftl = this;
  job.owner = access.owner;
  PageWrite& write = job.write;
  write.source = access.requester;
  write.size = access.size();
  write.done = then<&DirectWrite::programmed>(&job);
  write.units.clear();
  access.for_each_unit(flash_.layout, page.first_unit,
                       [&write](const UnitBytes& part) { write.units.push_back(part); });
  write.stream = regions_.stream_for(page.region, write.units.front().unit, access.options.handle);
  if (buffer_) buffer_->discard(page.region, write.units.front().unit, write.units.back().unit + 1);
  regions_[page.region].write(write);
}

void BlockFtl::DirectWrite::programmed() {
  const Piece piece{owner, {}, write.size, {}, {}};
  ftl->direct_writes_.give_back(*this);
  piece.owner->delivered(piece, nullptr);
}

void BlockFtl::flush(Callback done) {
  if (buffer_) {
    buffer_->flush(done);
  } else {
    flash_.agenda.post(done);
  }
}

void BlockFtl::trim(std::uint64_t begin, std::uint64_t end) {
  const FtlLayout& layout = flash_.layout;
  const std::uint64_t first_unit = units_to_hold(Bytes(begin), layout.unit_size);
  const std::uint64_t end_unit = end / layout.unit_size.value();
  const std::uint64_t first_page = first_unit / layout.units_per_page;
  for (std::uint64_t page = first_page;
       page < first_page + layout.regions && page * layout.units_per_page < end_unit; ++page) {
    const std::uint32_t region = layout.host_page(page).region;
    unmap(region, layout.first_unit_from(region, first_unit),
          layout.first_unit_from(region, end_unit));
  }
}

void BlockFtl::unmap(std::uint32_t region, Unit first, Unit end) {
  if (buffer_) {
    buffer_->discard(region, first, end);
    buffer_->discard_arriving(region, first, end);
  }
  regions_[region].trim(first, end);
}

// Skipped writes are not in the books. That must not matter to a read, nor to any work of the FTL's
// own. Streams leave their data in order, where it was taken to be anyway.
bool BlockFtl::show_state(Ledger& ledger) {
  const FlashCounts& counts = flash_.counts;
  if (cache_) ledger.holds(counts.mapping_misses, cache_->capacity());
  // Towards the end of a superblock, fewer dies have room for a load's writes.
  const FtlLayout& layout = flash_.layout;
  ledger.holds(counts.bytes[1],
               layout.dies == 1 || has_only_streams_
                   ? 0
                   : layout.geometry.page_size.value() * layout.pages_per_block() * layout.regions);
  const std::vector<std::unique_ptr<Region>>& regions = regions_.all();
  const bool only_fills =
      (has_only_streams_ || counts.commands[0] == 0) && counts.pages_folded == 0 &&
      !flash_.spec.ftl.compression.enabled &&
      std::all_of(regions.begin(), regions.end(), [](const std::unique_ptr<Region>& region) {
        return !region || region->pages_before_collection() > 0;
      });
  pages_owed_.resize(regions.size() + 1);
  for (std::size_t index = 0; index < regions.size(); ++index) {
    if (regions[index])
      ledger.draws_on(only_fills ? regions[index]->pages_before_collection() : 0,
                      pages_owed_[index]);
  }
  ledger.draws_on(only_fills ? flash_.slc.room() : 0, pages_owed_.back());
  return only_fills;
}

FlashCounts BlockFtl::counts() const {
  FlashCounts counts = flash_.counts;
  counts.least_erases = std::numeric_limits<std::uint32_t>::max();
  for (const std::unique_ptr<Region>& region : regions_.all()) {
    const BlockTable* blocks = region ? &region->map().blocks() : nullptr;
    counts.least_erases =
        std::min(counts.least_erases, blocks == nullptr ? 0 : blocks->least_erases());
    if (blocks != nullptr) counts.most_erases = std::max(counts.most_erases, blocks->most_erases());
  }
  return counts;
}

}  // namespace nearside
