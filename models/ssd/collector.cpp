#include "models/ssd/collector.hpp"

#include <algorithm>

namespace nearside {

double Collector::settled_moves() const {
  const SettledState* settled = flash_.initial.settled();
  return flash_.spec.ftl.collection.is_paced && settled != nullptr ? settled->moves_for_a_page()
                                                                   : 0;
}

// A few cheap victims, such as the run's first trims make, must not let the host off its pace.
std::uint32_t Collector::most_erased() const {
  constexpr std::uint64_t most_ahead = 16;
  const FtlLayout& layout = flash_.layout;
  if (flash_.is_idle || settled_moves() == 0) return layout.erased_blocks;
  const std::uint64_t spare =
      (layout.most_rows() - layout.data_rows - layout.table_rows) / layout.geometry.pages;
  return layout.erased_blocks + static_cast<std::uint32_t>(std::min(most_ahead, spare / 4));
}

bool Collector::is_needed() const {
  const std::uint32_t most = most_erased();
  return map_.needs_collection() ||
         (most > flash_.layout.erased_blocks && map_.blocks().erased_blocks() < most) ||
         (flash_.is_idle && map_.blocks().erased_blocks() < flash_.layout.idle_erased_blocks);
}

std::uint64_t Collector::pages_before_start() const {
  if (flash_.counts.blocks_erased + flash_.counts.pages_moved > 0) return 0;
  return map_.pages_above(std::max(most_erased(), flash_.layout.idle_erased_blocks));
}

void Collector::start_if_needed() {
  if (writer_ != Writer::host || !is_needed()) return;
  allowance_ = flash_.layout.width;
  take(map_.blocks().choose_victim(flash_.random), Writer::collection);
}

bool Collector::let_write(std::uint32_t pages) {
  if (writer_ != Writer::collection) return true;
  // What it began while the drive was idle is no reason to hold the host back.
  if (allowance_ < 1) return map_.blocks().erased_blocks() > most_erased();
  allowance_ -= pages;
  return true;
}

void Collector::resume(bool writes_wait) {
  writes_wait_ = writes_wait;
  if (paused_) advance();
}

bool Collector::should_pause() const {
  if (flash_.agenda.is_winding_down() && !writes_wait_) return true;
  if (flash_.is_idle || writer_ != Writer::collection) return false;
  const std::uint32_t erased = map_.blocks().erased_blocks();
  if (erased > most_erased()) return true;
  // It stays two rows ahead of the host, unless space has run short.
  return flash_.spec.ftl.collection.is_paced && erased > 1 && allowance_ >= 2 * flash_.layout.width;
}

void Collector::take(BlockIndex victim, Writer writer) {
  const FtlLayout& layout = flash_.layout;
  writer_ = writer;
  victim_ = victim;
  handle_ = map_.blocks().change(victim).handle;
  slots_seen_ = 0;
  const std::uint32_t pages_to_move =
      (map_.blocks().change(victim).valid + layout.units_per_page - 1) / layout.units_per_page;
  const double gain = layout.pages_per_block() - pages_to_move;
  // The open blocks, and the victim's data, can take it so far below its target. Any further, and
  // it has to catch up.
  const std::uint32_t slack = layout.frontiers() + 1;
  const bool behind = map_.blocks().erased_blocks() + slack < layout.erased_blocks;
  // A paced drive evens its victims out over the long run. A run may see only one of them.
  const bool is_even = !behind && settled_moves() > 0;
  gain_for_a_slot_ = is_even ? 0 : gain / layout.slots_per_block() / (behind ? 2 : 1);
  gain_for_a_move_ = is_even ? 1 / settled_moves() / layout.units_per_page : 0;
  advance();
}

void Collector::advance() {
  const Agenda::ActingFor last_writer(flash_.agenda, origin_);
  const FtlLayout& layout = flash_.layout;
  // With several dies, each reads one row while it programs another.
  const std::uint32_t most_moves = layout.dies == 1 ? 1 : 2 * layout.dies;
  while (moves_under_way_ < most_moves) {
    paused_ = should_pause();
    if (paused_) return;
    Move& move = moves_.take();
    find_valid(move.slots);
    if (move.slots.empty()) {
      moves_.give_back(move);
      break;
    }
    ++moves_under_way_;
    move.collector = this;
    move.read();
  }
  if (moves_under_way_ > 0) return;
  flash_.counts.blocks_erased += layout.width;
  erases_left_ = layout.dies;
  for (std::uint32_t die = 0; die < layout.dies; ++die)
    flash_.mover.erase(flash_.address_of(region_, die), then<&Collector::erased>(this));
}

// It takes all planes of a die before the next die, so that they can be sensed together.
void Collector::find_valid(std::vector<Slot>& slots) {
  const FtlLayout& layout = flash_.layout;
  const std::size_t wanted =
      std::size_t{map_.pages_left_in_row({writer_, handle_})} * layout.units_per_page;
  slots.clear();
  for (; slots_seen_ < layout.slots_per_block() && slots.size() < wanted; ++slots_seen_) {
    const std::uint32_t nth = slots_seen_ / layout.units_per_page;
    const std::uint32_t in_row = nth % layout.width;
    const RegionPage page = (victim_ * layout.pages_per_block()) + nth - in_row +
                            (in_row % layout.planes * layout.dies) + (in_row / layout.planes);
    const Slot slot = (page * layout.units_per_page) + (slots_seen_ % layout.units_per_page);
    allowance_ += gain_for_a_slot_;
    const std::optional<Unit> unit = map_.unit_in(slot);
    if (!unit) continue;
    map_.prefetch(*unit);
    slots.push_back(slot);
    allowance_ += gain_for_a_move_;
  }
}

void Collector::Move::read() {
  const FtlLayout& layout = collector->flash_.layout;
  for (auto first = slots.begin(); first != slots.end(); ++pieces_left) {
    const RegionPage page = *first / layout.units_per_page;
    const auto last = std::find_if(first, slots.end(),
                                   [&](Slot slot) { return slot / layout.units_per_page != page; });
    collector->flash_.read_to_controller(*this, collector->region_, page,
                                         layout.unit_size * (last - first));
    first = last;
  }
}

// The host may have overwritten some of the row while it was read.
void Collector::Move::program() {
  FlashBackEnd& flash = collector->flash_;
  RegionMap& map = collector->map_;
  std::vector<Unit>& units = collector->units_;
  const WriteStream moved(collector->writer_, collector->handle_);
  std::optional<std::uint32_t> last_die;
  const auto program_page = [&] {
    const std::uint32_t die = flash.die_for(collector->region_, map, moved, last_die);
    last_die = die;
    flash.program(*this, moved.writer, collector->region_, map.write(moved, units, die),
                  the_controller, flash.layout.unit_size * units.size());
    ++flash.counts.pages_moved;
    ++pieces_left;
    units.clear();
  };
  for (const Slot slot : slots) {
    if (const std::optional<Unit> unit = map.unit_in(slot)) units.push_back(*unit);
    if (units.size() == flash.layout.units_per_page) program_page();
  }
  if (!units.empty()) program_page();
}

void Collector::Move::delivered(const Piece& piece, Resource* /*buffer*/) {
  if (--pieces_left > 0) return;
  if (piece.route.from.kind == Place::Kind::flash) program();
  const Callback made_room = collector->made_room_;
  if (pieces_left == 0) collector->end(*this);
  made_room();
}

void Collector::end(Move& move) {
  moves_.give_back(move);
  --moves_under_way_;
  advance();
}

// Levelling frees nothing, so it gets at most every other turn.
void Collector::erased() {
  if (--erases_left_ > 0) return;
  BlockTable& blocks = map_.blocks();
  blocks.erase(victim_);
  // Space that is made in idle time moves the target, and is not the host's to take at full speed.
  if (flash_.is_idle) allowance_ = flash_.layout.width;
  const auto lagging = writer_ == Writer::collection ? blocks.choose_lagging() : std::nullopt;
  if (lagging) {
    take(*lagging, Writer::levelling);
  } else if (is_needed()) {
    take(blocks.choose_victim(flash_.random), Writer::collection);
  } else {
    writer_ = Writer::host;
  }
  made_room_();
}

}  // namespace nearside
