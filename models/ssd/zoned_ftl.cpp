#include "models/ssd/zoned_ftl.hpp"

#include <algorithm>
#include <utility>

namespace nearside {
namespace {

SsdSpec as_zoned(SsdSpec spec) {
  spec.slc_cache = {};
  spec.ftl.precondition = Precondition::sequential;
  spec.ftl.mapping_cache.reset();
  return spec;
}

}  // namespace

ZonedFtl::ZonedFtl(const FtlSetting& setting)
    : spec_(as_zoned(setting.spec)),
      flash_(setting.simulation, spec_, setting.mover),
      table_(flash_.layout.zones.value_or(ZoneShape())),
      // Without a write buffer, it still has two rows for each die.
      memory_(setting.simulation, setting.drive, flash_,
              spec_.write_buffer > Bytes()
                  ? 2 * BufferMemory::sectors_for(page_size())
                  : 2 * BufferMemory::sectors_for(page_size()) * spec_.geometry.stripe_pages(),
              [this](const PageAccess& access, std::uint32_t sectors) { store(access, sectors); }),
      most_gathered_(memory_.sectors() / 2),
      resetting_(setting.simulation.cause("", "resets of zones", {"ssd.zones.reset_time"})) {
  flash_.agenda.on_winding_down(then<&ZonedFtl::wind_down>(this));
}

std::uint32_t ZonedFtl::region_of(std::uint64_t zone) const {
  return static_cast<std::uint32_t>(zone % flash_.layout.regions);
}

RegionPage ZonedFtl::place_of(std::uint64_t zone, std::uint64_t nth) const {
  const FtlLayout& layout = flash_.layout;
  const std::uint64_t die = ((nth / layout.planes) + (zone / layout.regions)) % layout.dies;
  const std::uint64_t row = nth / layout.width % layout.geometry.pages;
  return static_cast<RegionPage>((((row * layout.planes) + (nth % layout.planes)) * layout.dies) +
                                 die);
}

ZonedFtl::Progress& ZonedFtl::progress_of(std::uint64_t zone) {
  const Bytes at_start = zone < shape().full_at_start ? shape().capacity : Bytes();
  return progress_.try_emplace(zone, Progress{at_start, at_start, at_start, {}, {}, 0, 0})
      .first->second;
}

BlockResult ZonedFtl::admit(BlockRequest& request) {
  const BlockResult result = table_.apply(request);
  if (result.status != BlockStatus::success) return result;
  if (request.options.appends) request.address += result.appended_at.value();
  if (request.access <= Access::sense) flash_.note_command(request);
  return result;
}

// Without a write buffer, no write is complete until it is programmed.
void ZonedFtl::access(const PageAccess& access) {
  if (access.access != Access::write) {
    read(access);
    return;
  }
  PageAccess buffered = access;
  if (access.forced || spec_.write_buffer == Bytes()) {
    ForcedWrite& write = forced_writes_.take();
    write.ftl = this;
    write.owner = std::exchange(buffered.owner, &write);
    write.zone = shape().zone_at(access.page * page_size().value());
    write.size = access.size();
  }
  memory_.take(buffered, BufferMemory::sectors_for(access.size()));
}

// What is in the buffer, or beyond the data, comes from the controller.
void ZonedFtl::read(const PageAccess& access) {
  const std::uint64_t address = access.page * page_size().value();
  const std::uint64_t zone = shape().zone_at(address);
  const Bytes offset(address - shape().start_of(zone));
  const auto known = progress_.find(zone);
  const Bytes in_flash =
      known == progress_.end()
          ? table_[zone].written
          : known->second.sent -
                std::min(known->second.sent, known->second.programming + known->second.padding);
  const bool is_unwritten = offset >= table_[zone].written;
  if (offset < in_flash || (is_unwritten && (access.finds_data || spec_.ftl.reads_unwritten))) {
    flash_.read(*access.owner, access.requester, access.leased, region_of(zone),
                place_of(zone, offset.value() / page_size().value()), access.begin, access.end);
  } else {
    flash_.read_from_dram(access, access.size());
  }
}

// Writes arrive out of order only among those that are outstanding, so counting them is enough.
void ZonedFtl::store(const PageAccess& access, std::uint32_t sectors) {
  const std::uint64_t zone = shape().zone_at(access.page * page_size().value());
  Progress& progress = progress_of(zone);
  // A reset or a finish may have overtaken it.
  progress.arrived = std::min(progress.arrived + access.size(), table_[zone].written);
  progress.sectors += sectors;
  gathered_ += sectors;
  gathering_.insert(zone);
  send(zone, progress.arrived == shape().capacity);
  gather_at_most(most_gathered_);
}

void ZonedFtl::send(std::uint64_t zone, bool saves) {
  Progress& progress = progress_of(zone);
  const std::uint64_t page = page_size().value();
  const std::uint64_t step = saves ? page : page * flash_.layout.planes;
  const Bytes whole = std::max(Bytes(progress.arrived.value() / step * step), progress.sent);
  const bool has_partial = saves && progress.arrived > std::max(whole, progress.saved);
  if (whole == progress.sent && !saves) return;

  const std::uint32_t kept =
      saves ? 0 : std::min(progress.sectors, BufferMemory::sectors_for(progress.arrived - whole));
  const std::uint32_t freed = std::exchange(progress.sectors, kept) - kept;
  gathered_ -= freed;
  if (kept == 0) gathering_.erase(zone);
  const std::uint64_t first = progress.sent.value() / page;
  const std::uint64_t end = (whole.value() / page) + (has_partial ? 1 : 0);
  if (first == end) {
    memory_.release(freed);
    return;
  }
  Batch& batch = batches_.take();
  batch.ftl = this;
  batch.zone = zone;
  batch.sent = whole - progress.sent;
  batch.sectors = freed;
  batch.number = memory_.send();
  batch.pages_left = end - first;
  progress.programming += batch.sent;
  progress.sent = whole;
  progress.saved = saves ? progress.arrived : whole;
  const Agenda::ActingFor writer(flash_.agenda, as_upkeep(flash_.agenda.origin()));
  for (std::uint64_t nth = first; nth < end; ++nth)
    flash_.program(batch, Writer::host, region_of(zone), place_of(zone, nth), the_controller,
                   page_size());
}

void ZonedFtl::Batch::delivered(const Piece& /*piece*/, Resource* /*buffer*/) {
  if (--pages_left > 0) return;
  ftl->progress_of(zone).programming -= sent;
  ftl->memory_.release(sectors);
  ftl->memory_.programmed(number);
  ftl->batches_.give_back(*this);
}

void ZonedFtl::ForcedWrite::delivered(const Piece& /*piece*/, Resource* /*buffer*/) {
  ftl->send(zone, true);
  ftl->memory_.when_programmed(then<&ForcedWrite::programmed>(this));
}

void ZonedFtl::ForcedWrite::programmed() {
  const Piece piece{owner, {}, size, {}, {}};
  ftl->forced_writes_.give_back(*this);
  piece.owner->delivered(piece, nullptr);
}

void ZonedFtl::gather_at_most(std::uint32_t sectors) {
  while (gathered_ > sectors) send(*gathering_.begin(), true);
}

void ZonedFtl::wind_down() {
  most_gathered_ = 0;
  gather_at_most(0);
}

void ZonedFtl::flush(Callback done) {
  gather_at_most(0);
  memory_.when_programmed(done);
}

void ZonedFtl::manage_zone(const BlockRequest& request, Callback done) {
  const std::uint64_t zone = shape().zone_at(request.address);
  const bool has_data = progress_of(zone).arrived > Bytes();
  if (has_data && request.access == Access::finish_zone) {
    finish(zone, done);
  } else if (has_data && request.access == Access::reset_zone) {
    reset(zone, done);
  } else {
    flash_.agenda.post(done);
  }
}

ZonedFtl::Management& ZonedFtl::start_managing(std::uint64_t zone, std::optional<Callback> done) {
  Management& job = managements_.take();
  job.ftl = this;
  job.zone = zone;
  job.done = done;
  job.under_way = 1;  // Until all has been started.
  return job;
}

void ZonedFtl::finish(std::uint64_t zone, Callback done) {
  Progress& progress = progress_of(zone);
  progress.arrived = page_size() * units_to_hold(progress.arrived, page_size());
  send(zone, true);
  if (!spec_.ftl.zones.finish_pads) {
    memory_.when_programmed(done);
    return;
  }
  Management& job = start_managing(zone, done);
  job.next_page = progress.sent.value() / page_size().value();
  progress.padding += shape().capacity - std::min(progress.sent, shape().capacity);
  progress.arrived = progress.sent = progress.saved = shape().capacity;
  job.pad();
  memory_.when_programmed(then<&Management::end_operation>(&job));
}

// Whole rows, two for each die.
void ZonedFtl::Management::pad() {
  FlashBackEnd& flash = ftl->flash_;
  const std::uint64_t pages = ftl->shape().capacity.value() / ftl->page_size().value();
  while (next_page < pages && (under_way + flash.layout.planes <= (2 * flash.layout.width) + 1 ||
                               next_page % flash.layout.planes != 0)) {
    ++under_way;
    ++flash.counts.pages_padded;
    flash.program(*this, Writer::host, ftl->region_of(zone), ftl->place_of(zone, next_page++),
                  the_controller, ftl->page_size());
  }
}

void ZonedFtl::Management::delivered(const Piece& /*piece*/, Resource* /*buffer*/) {
  --under_way;
  pad();
  ++under_way;
  end_operation();
}

void ZonedFtl::Management::end_operation() {
  if (--under_way > 0) return;
  if (done) ftl->flash_.agenda.post(*done);
  ftl->managements_.give_back(*this);
}

void ZonedFtl::reset(std::uint64_t zone, Callback done) {
  const FtlLayout& layout = flash_.layout;
  Progress& progress = progress_of(zone);
  const std::uint64_t rows = units_to_hold(progress.sent, page_size() * layout.planes);
  const std::uint64_t pages_used = progress.sent.value() / page_size().value();
  const std::uint64_t erased_before = flash_.counts.blocks_erased;
  progress.arrived = progress.sent = progress.saved = progress.padding = {};
  send(zone, true);
  ++progress.erases;

  const std::optional<Duration>& time = spec_.ftl.zones.reset_time;
  if (time) flash_.agenda.after(*time, resetting_, done);
  Management& job = start_managing(zone, time ? std::nullopt : std::optional(done));
  const std::uint64_t rows_in_block = std::uint64_t{layout.dies} * layout.geometry.pages;
  for (std::uint64_t first = 0; first < rows; first += rows_in_block) {
    for (std::uint64_t row = first; row < std::min(first + layout.dies, rows); ++row) {
      ++job.under_way;
      flash_.counts.blocks_erased += layout.planes;
      flash_.mover.erase(flash_.address_of(region_of(zone), place_of(zone, row * layout.planes)),
                         then<&Management::end_operation>(&job));
    }
  }
  flash_.counts.pages_erased_unused +=
      ((flash_.counts.blocks_erased - erased_before) * layout.geometry.pages) - pages_used;
  job.end_operation();
}

FlashCounts ZonedFtl::counts() const {
  FlashCounts counts = flash_.counts;
  counts.least_erases = progress_.size() < shape().count ? 0 : UINT32_MAX;
  for (const auto& [zone, progress] : progress_) {
    counts.least_erases = std::min(counts.least_erases, progress.erases);
    counts.most_erases = std::max(counts.most_erases, progress.erases);
  }
  return counts;
}

}  // namespace nearside
