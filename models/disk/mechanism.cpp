#include "models/disk/mechanism.hpp"

#include <algorithm>
#include <utility>

#include "models/disk/read_ahead.hpp"

namespace nearside::disk {
namespace {

/// The deadline of a read in Linux's scheduler. Without one, a tenant in the background could keep
/// the arm for ever.
constexpr Duration wait_for_other_tenants{500'000'000'000};

Component mechanism_component(std::string name, std::string group, const DiskSpec& spec) {
  const PowerSpec& power = spec.power;
  const std::string prefix = spec.prefix + "power.";
  return {std::move(name),
          std::move(group),
          1,
          power.idle,
          power.idle,
          {{"seek", power.seek, prefix + "seek"},
           {"rotate", power.idle},
           {"transfer", power.transfer, prefix + "transfer"},
           {"spin_up", power.spin_up, prefix + "spin_up"}},
          prefix + "idle",
          {},
          Role::carries};
}

/// In the order of the activities.
std::array<Cause*, 4> causes_of(Simulation& simulation, const std::string& group,
                                const DiskSpec& spec) {
  const std::string& prefix = spec.prefix;
  return {&simulation.cause(group, "disk seeks",
                            {prefix + (spec.seek.average ? "seek.average" : "seek.times")}),
          &simulation.cause(group, "rotational latency", {prefix + "rpm"}),
          &simulation.cause(group, "disk transfers",
                            {prefix + "rpm", prefix + "zones.sectors_per_track"}),
          &simulation.cause(group, "disk spin-up", {prefix + "spin_up_time"})};
}

}  // namespace

Mechanism::Mechanism(Simulation& simulation, std::string name, const std::string& group,
                     const DiskSpec& spec, DiskCounts& counts)
    : agenda_(simulation.agenda()),
      spec_(spec),
      counts_(counts),
      monitor_(simulation, mechanism_component(std::move(name), group, spec)),
      causes_(causes_of(simulation, group, spec)),
      planner_(spec),
      cache_(spec.cache.segments, spec.segment_sectors()),
      sectors_(spec.layout.capacity ? units_to_hold(*spec.layout.capacity, spec.layout.sector_size)
                                    : planner_.layout().sectors()) {
  agenda_.on_winding_down(then<&Mechanism::wind_down>(this));
  rest();
}

void Mechanism::submit(MediaJob& job) {
  job.place = planner_.layout().locate(job.sectors.begin);
  job.any_order = job.writes ? spec_.zero_latency_write : spec_.zero_latency_read;
  job.origin = agenda_.origin();
  waiting_.add(job);
  monitor_.add_waiting(1);
  if (is_reading_ahead()) {
    stop_reading_ahead();
  } else if (state_ == State::idle) {
    start_next();
  } else if (state_ == State::standby) {
    ++counts_.spin_ups;
    enter_until(State::spinning_up, agenda_.now() + spec_.spin_up_time);
  }
}

std::uint64_t Mechanism::look_up(Sectors read) {
  cache_what_was_read_ahead();
  Segment segment{{read.begin, read.begin}, read.begin};
  while (segment.end < read.end) {
    const Segment more = cache_.find(segment.end);
    if (more.empty()) break;
    segment = more;
  }
  if (is_reading_ahead() && segment.end == ahead_.sectors.begin) {
    ahead_.sectors.end =
        std::max(ahead_.sectors.end,
                 read_ahead_end(spec_, planner_.layout(), sectors_, segment.origin, read));
  } else if (state_ == State::idle && spec_.cache.read_ahead_on_hit && segment.end >= read.end) {
    plan_read_ahead(segment, read);
    committed_end_ = 0;
    if (!ahead_.sectors.empty()) start_next();
  }
  return std::min(segment.end, read.end);
}

void Mechanism::note_write(Sectors written) {
  cache_what_was_read_ahead();
  cache_.forget(written);
  filled_segment_ = {};
  if (spec_.cache.keeps_writes) cache_.add(written);
}

void Mechanism::enter(State state) {
  UnitState shown =
      state >= State::idle ? UnitState::idle : activity_state(static_cast<std::size_t>(state));
  // Nobody waits for this turn of the platter, so it must not make the disk look like a bottleneck.
  if (state == State::rotating && is_reading_ahead()) shown = UnitState::held;
  if (state == state_ && shown == shown_) return;
  if (state == State::standby) monitor_.set_idle_power(spec_.power.standby);
  if (state_ == State::standby) monitor_.set_idle_power(spec_.power.idle);
  monitor_.shift(std::exchange(shown_, shown), shown, 1);
  state_ = state;
}

void Mechanism::enter_until(State state, Instant end) {
  enter(state);
  state_end_ = end;
  const Callback ended = then<&Mechanism::state_ended>(this);
  Cause& cause = *causes_[static_cast<std::size_t>(state)];
  if (is_reading_ahead()) {
    agenda_.after_timeout(end - agenda_.now(), cause, ended);
  } else {
    agenda_.after(end - agenda_.now(), cause, ended);
  }
}

void Mechanism::state_ended() {
  if (agenda_.now() != state_end_) return;
  state_end_ = longest_duration;
  if (state_ == State::transferring) {
    finish_pass();
  } else if (state_ == State::spinning_up || (is_reading_ahead() && !waiting_.empty())) {
    start_next();
  } else {
    follow_pass();
  }
}

void Mechanism::start_next() {
  serve_reads_from(filled_segment_);
  if (!waiting_.empty())
    ahead_.sectors.end = std::clamp(committed_end_, ahead_.sectors.begin,
                                    std::max(ahead_.sectors.begin, ahead_.sectors.end));
  if (!waiting_.empty() && (ahead_.sectors.empty() || winding_down_)) {
    MediaJob& chosen = choose_waiting();
    access_ = &chosen;
    waiting_.remove(chosen);
    monitor_.add_waiting(-1);
    ahead_.sectors = {};
    committed_end_ = 0;
    const Agenda::ActingFor owner(agenda_, chosen.origin);
    start_pass();
  } else if (!ahead_.sectors.empty() && !winding_down_) {
    access_ = &ahead_;
    ahead_.place = planner_.layout().locate(ahead_.sectors.begin);
    start_pass();
  } else {
    rest();
  }
}

// The clock starts afresh for each oldest request, so a long queue does not turn into first come,
// first served.
MediaJob& Mechanism::choose_waiting() {
  const Instant now = agenda_.now();
  auto& oldest = static_cast<MediaJob&>(waiting_.oldest());
  if (std::exchange(passed_over_, &oldest) != &oldest) passed_over_since_ = now;
  const Duration waited = now - passed_over_since_;
  const bool has_own_limit = spec_.ageing_time > Duration();
  MediaJob* chosen =
      has_own_limit && waited >= spec_.ageing_time
          ? &oldest
          : &static_cast<MediaJob&>(waiting_.choose(spec_.scheduler, planner_, next_sector_, now));
  if (!has_own_limit && waited >= wait_for_other_tenants &&
      chosen->origin.tenant != oldest.origin.tenant)
    chosen = &oldest;
  if (chosen == &oldest) passed_over_ = nullptr;
  return *chosen;
}

// What was read while a request waited would cost it a whole turn to read again.
void Mechanism::serve_reads_from(Segment segment) {
  if (waiting_.empty()) return;
  const Instant now = agenda_.now();
  for (QueuedAccess* read : waiting_.reads_from(segment)) {
    auto& job = static_cast<MediaJob&>(*read);
    const Agenda::ActingFor owner(agenda_, job.origin);
    const Sectors cached{job.sectors.begin, std::min(job.sectors.end, segment.end)};
    job.sectors.begin = cached.end;
    job.reading({cached, {}, now, now, now, 1});
    if (!job.sectors.empty()) {
      job.place = planner_.layout().locate(job.sectors.begin);
      waiting_.note_move(job);
      continue;
    }
    waiting_.remove(job);
    monitor_.add_waiting(-1);
    plan_read_ahead(segment, job.requested);
    job.left_medium();
  }
}

void Mechanism::start_pass() {
  pass_ = planner_.plan(*access_, agenda_.now());
  if (planner_.distance_to(pass_.place) > 0) ++counts_.seeks;
  planner_.move_to(pass_.place);
  follow_pass();
}

void Mechanism::follow_pass() {
  if (agenda_.now() < pass_.positioned) {
    enter_until(State::seeking, pass_.positioned);
  } else if (agenda_.now() < pass_.transfer_start) {
    enter_until(State::rotating, pass_.transfer_start);
  } else {
    enter_until(State::transferring, pass_.end);
    if (!is_reading_ahead() && !access_->writes) static_cast<MediaJob*>(access_)->reading(pass_);
  }
}

void Mechanism::finish_pass() {
  const Bytes moved = spec_.layout.sector_size * pass_.sectors.size();
  monitor_.add_bytes(moved);
  (access_->writes ? counts_.bytes_written : counts_.bytes_read) += moved;
  next_sector_ = pass_.sectors.end;
  if (is_reading_ahead()) {
    cache_what_was_read_ahead();
    start_next();
    return;
  }
  auto& job = static_cast<MediaJob&>(*access_);
  if (!job.writes) filled_segment_ = cache_.add(sectors_seen());
  job.sectors.begin = pass_.sectors.end;
  job.reads_first = false;
  if (!job.sectors.empty()) {
    job.place = planner_.layout().locate(job.sectors.begin);
    start_pass();
    return;
  }
  if (!job.writes) {
    plan_read_ahead(filled_segment_, job.requested);
    const bool streams = filled_segment_.origin < job.requested.begin;
    const Bytes least = streams ? spec_.cache.read_ahead_minimum : Bytes();
    committed_end_ = job.requested.end + units_to_hold(least, spec_.layout.sector_size);
  }
  job.left_medium();
  start_next();
}

Sectors Mechanism::sectors_seen() const {
  if (!spec_.cache.keeps_passing_sectors) return pass_.sectors;
  const Duration wait = pass_.transfer_start - pass_.positioned;
  const std::uint64_t passed =
      planner_.spindle().sectors_passed(0, pass_.place.sectors_per_track, wait);
  const std::uint64_t earlier =
      std::min({passed, std::uint64_t{pass_.place.before}, pass_.sectors.begin});
  return {pass_.sectors.begin - earlier, pass_.sectors.end};
}

void Mechanism::plan_read_ahead(Segment segment, Sectors request) {
  const std::uint64_t begin = std::max(segment.end, request.end);
  ahead_.sectors = {begin, std::max(begin, read_ahead_end(spec_, planner_.layout(), sectors_,
                                                          segment.origin, request))};
}

// A pass is one event, so its sectors are counted only when somebody asks.
void Mechanism::cache_what_was_read_ahead() {
  if (!is_reading_ahead() || state_ != State::transferring) return;
  const std::uint64_t reached =
      pass_.sectors.begin + planner_.spindle().sectors_passed(pass_.place.angle,
                                                              pass_.place.sectors_per_track,
                                                              agenda_.now() - pass_.transfer_start);
  if (reached == ahead_.sectors.begin) return;
  filled_segment_ = cache_.add({ahead_.sectors.begin, reached});
  ahead_.sectors.begin = reached;
}

// A seek runs to its end. A transfer stops after the sector that is under the head, from where a
// read of the next goes on without a gap.
void Mechanism::stop_reading_ahead() {
  if (state_ == State::rotating) start_next();
  if (state_ != State::transferring || !is_reading_ahead()) return;
  cache_what_was_read_ahead();
  const std::uint64_t end = std::max(ahead_.sectors.begin + 1, committed_end_);
  if (end >= pass_.sectors.end) return;
  const Place& place = pass_.place;
  pass_.sectors.end = end;
  pass_.end = pass_.transfer_start + planner_.spindle().turn(place.angle,
                                                             place.angle + pass_.sectors.size(),
                                                             place.sectors_per_track);
  enter_until(State::transferring, pass_.end);
}

// Reading ahead must not prolong a run, so its events were timeouts, and have been dropped.
void Mechanism::wind_down() {
  winding_down_ = true;
  if (!is_reading_ahead()) return;
  if (state_ == State::transferring) {
    cache_what_was_read_ahead();
    pass_.sectors.end = ahead_.sectors.begin;
    finish_pass();
  } else {
    start_next();
  }
}

void Mechanism::rest() {
  enter(State::idle);
  access_ = nullptr;
  state_end_ = longest_duration;
  idle_since_ = agenda_.now();
  if (spec_.spin_down_after == Duration() || idle_timer_runs_) return;
  idle_timer_runs_ = true;
  agenda_.after_timeout(spec_.spin_down_after, then<&Mechanism::idle_timer_ended>(this));
}

// One timer serves many short rests: it is set again for what remains of the latest.
void Mechanism::idle_timer_ended() {
  const Duration rested = agenda_.now() - idle_since_;
  idle_timer_runs_ = state_ == State::idle && rested < spec_.spin_down_after;
  if (idle_timer_runs_) {
    agenda_.after_timeout(spec_.spin_down_after - rested, then<&Mechanism::idle_timer_ended>(this));
  } else if (state_ == State::idle) {
    enter(State::standby);
  }
}

}  // namespace nearside::disk
