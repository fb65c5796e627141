#include "apps/workloads/io/job_requests.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace nearside {

void ReadBack::note_write(const BlockRequest& write) {
  written_.push_back({write.address, write.size});
  if (written_.size() == backlog_) end_pass();
}

void ReadBack::end_pass() {
  // fio then keeps its blocks in a tree by address, and only the last write of each.
  if (may_overwrite_) {
    std::sort(written_.begin(), written_.end(),
              [](Block a, Block b) { return a.address < b.address; });
    written_.erase(std::unique(written_.begin(), written_.end(),
                               [](Block a, Block b) { return a.address == b.address; }),
                   written_.end());
  }
  due_ = written_.size();
}

BlockRequest ReadBack::take() {
  const Block block = written_.front();
  written_.pop_front();
  --due_;
  return {Access::read, block.address, block.size};
}

JobRequests::JobRequests(const JobPlan& plan, std::uint32_t queue, std::uint64_t seed,
                         bool is_endless, KnownZones* zones)
    : plan_(plan),
      job_(plan.job),
      queue_(queue),
      is_endless_(is_endless),
      random_(seed),
      range_(plan.length),
      is_ramping_(job_.ramp_time > Duration()) {
  if (job_.heeds_zones()) {
    steering_.emplace(plan, *zones);
    zone_size_ = zones->table.shape().size;
  }
  if (job_.zoning.mode == JobZoning::Mode::strided) {
    const Bytes range((job_.zoning.range > 0 ? job_.zoning.range : job_.zoning.size) / plan.scale);
    Bytes largest;
    for (const Direction& direction : job_.directions)
      largest = std::max(largest, direction.largest());
    range_ = std::min(std::max(range, largest), plan.length);
  }
  for (const Direction& direction : job_.directions) {
    if (!job_.issues(direction.access)) continue;
    const Bytes alignment =
        direction.alignment > Bytes() ? direction.alignment : direction.smallest();
    cursors_.push_back({&direction, alignment, 0, 0, {}, {}});
  }
  // With a synchronous engine, fio's first pass takes all of a time that is given.
  const bool has_one_pass = job_.time_based && job_.runtime > Duration() &&
                            job_.verify_backlog == 0 &&
                            job_.engine->queueing == IoEngine::Queueing::never;
  if (job_.verifies() && !has_one_pass) read_back_.emplace(plan);
  if (job_.distribution.law != BlockDistribution::Law::uniform) {
    chooser_.emplace(job_.distribution, range_, cursors_.front().alignment, random_, plan.scale);
  }
}

Duration JobRequests::due() const {
  if (job_.pattern != IoJob::Pattern::mixed || job_.read_percent == 0) return cursors_.back().due;
  return job_.read_percent == 100 ? cursors_.front().due
                                  : std::min(cursors_.front().due, cursors_.back().due);
}

std::optional<PacedRequest> JobRequests::next(Duration elapsed) {
  if (wanted_) {
    const Wanted wanted = *wanted_;
    wanted_.reset();
    return make_in_zone(wanted, elapsed);
  }
  if (trimmed_) {
    const BlockRequest trim = *trimmed_;
    trimmed_.reset();
    return issue(cursors_.front(), trim.address - plan_.begin, trim.size);
  }
  if (read_back_ && read_back_->is_due() && !is_out_of_time(elapsed)) return read_back(*read_back_);
  Cursor& cursor = choose_cursor(elapsed);
  const Duration at = std::max(elapsed, cursor.due);
  if (is_ramping_ && at >= job_.ramp_time) {
    // fio starts its counts again, but a job without an io_size still ends with its file.
    is_ramping_ = false;
    requests_ = 0;
    if (job_.io_size.size > Bytes() || job_.io_size.share > 0) bytes_ = {};
  }
  if (is_over(at)) return finish(at);
  if (is_flush_due()) return flush();
  if (plan_.needs_time_to_end || is_endless_) check_time_passes(elapsed);

  if (steering_) return make_in_zone(choose(cursor), at);
  return make(choose(cursor));
}

JobRequests::Wanted JobRequests::choose(Cursor& cursor) {
  const Bytes size = choose_size(cursor);
  const std::uint64_t offset = range_start_ + among_files(choose_offset(cursor, size), size);
  if (job_.zoning.mode == JobZoning::Mode::strided) stride(size);
  return {&cursor, offset, size};
}

void JobRequests::stride(Bytes moved) {
  const JobZoning& zoning = job_.zoning;
  moved_in_range_ += moved;
  if (moved_in_range_ < (zoning.size > 0 ? Bytes(zoning.size / plan_.scale) : range_)) return;
  moved_in_range_ = {};
  range_start_ += range_.value() + (zoning.skip / plan_.scale);
  if (Bytes(range_start_) + range_ > plan_.reach) range_start_ = 0;
  for (Cursor& cursor : cursors_) cursor.position = 0;
}

// A step that only readies a zone leaves the request for the next time.
std::optional<ZoneSteering::Step> JobRequests::steer(Wanted& wanted) {
  const Access access = wanted.cursor->direction->access;
  const BlockRequest request{access, plan_.begin + wanted.offset, wanted.size, false, queue_};
  if (!steering_) return ZoneSteering::Step{request};
  const std::optional<ZoneSteering::Step> steered = steering_->steer(request, random_);
  if (!steered) return steered;
  wanted.offset = steered->then_at.value_or(steered->request.address) - plan_.begin;
  if (steered->then_at) {
    wanted_ = wanted;
    return steered;
  }
  if (access != Access::trim) wanted.size = steered->request.size;
  if (job_.modifier == 0 || access == Access::write)
    wanted.cursor->position = steering_->after(steered->request) - plan_.begin;
  return steered;
}

inline PacedRequest JobRequests::make(const Wanted& wanted) {
  Cursor& cursor = *wanted.cursor;
  ++requests_;
  PacedRequest paced = issue(cursor, wanted.offset, wanted.size);
  if (job_.pattern == IoJob::Pattern::trim_then_write) trimmed_ = paced.request;
  if (job_.files > 1 && job_.finishes_each_file && !job_.is_random)
    has_closed_file_ = cursor.position % (plan_.length.value() / job_.files) == 0;
  count(paced);
  return paced;
}

std::optional<PacedRequest> JobRequests::make_in_zone(Wanted wanted, Duration at) {
  std::optional<ZoneSteering::Step> step = steer(wanted);
  // In a mix, there is nothing to read until something has been written.
  if (!step && job_.pattern == IoJob::Pattern::mixed && job_.read_percent < 100) {
    wanted = choose(cursors_.back());
    step = steer(wanted);
  }
  has_run_dry_ = !step;
  if (!step) return finish(at);
  if (step->then_at) return PacedRequest{step->request, {}, {}, false};
  PacedRequest paced = make(wanted);
  paced.not_before = std::min(paced.not_before, at);
  BlockRequest& request = paced.request;
  request.access = step->request.access;
  request.size = step->request.size;
  request.follows_all_zones = step->request.follows_all_zones;
  request.options.appends = job_.zoning.appends && request.access == Access::write;
  if (request.options.appends) request.address -= request.address % zone_size_.value();
  return paced;
}

// A trim of what is written next changes nothing that lasts.
BlockRequest JobRequests::next_write() {
  Cursor& cursor = *std::find_if(cursors_.begin(), cursors_.end(), [](const Cursor& each) {
    return each.direction->access == Access::write;
  });
  Wanted wanted = wanted_ ? *wanted_ : choose(cursor);
  wanted_.reset();
  BlockRequest request = steer(wanted).value_or(ZoneSteering::Step()).request;
  if (request.access != Access::write) return request;
  ++cursor.requests;
  request.options = options_for(request.address * plan_.scale);
  return request;
}

WriteOptions JobRequests::options_for(std::uint64_t address) {
  WriteOptions options;
  options.compressed_share = job_.compressed_share();
  const JobPlacing& placing = job_.placing;
  if (!placing.is_enabled) return options;
  const std::size_t choices = placing.indices.size();
  std::uint32_t index =
      placing.indices[placing.choice == JobPlacing::Choice::random ? random_.below(choices)
                                                                   : placements_++ % choices];
  if (placing.choice == JobPlacing::Choice::scheme) {
    const auto range = std::find_if(placing.scheme.begin(), placing.scheme.end(),
                                    [address](const JobPlacing::Range& each) {
                                      return each.begin <= address && address < each.end;
                                    });
    index = range == placing.scheme.end() ? 0 : range->index;
  }
  options.handle = static_cast<std::uint8_t>(index / placing.groups);
  options.reclaim_group = static_cast<std::uint8_t>(index % placing.groups);
  return options;
}

std::optional<PacedRequest> JobRequests::finish(Duration at) {
  if (last_flushes_ > 0) {
    --last_flushes_;
    return flush();
  }
  if (read_back_ && !is_out_of_time(at)) {
    read_back_->end_pass();
    if (read_back_->is_due()) return read_back(*read_back_);
  }
  return std::nullopt;
}

PacedRequest JobRequests::read_back(ReadBack& written) {
  PacedRequest paced{written.take(), {}, {}, false};
  paced.request.queue = queue_;
  // These count toward a mix's limit, since they are made in the middle of its pass.
  if (job_.pattern == IoJob::Pattern::mixed && job_.verify_backlog > 0)
    bytes_ += paced.request.size;
  else if (job_.verify_backlog == 0 && job_.loops == 1)
    bytes_read_back_ += paced.request.size;
  return paced;
}

void JobRequests::count(PacedRequest& paced) {
  bytes_ += paced.request.size;
  bytes_in_pass_ += paced.request.size;
  if (bytes_in_pass_ >= plan_.bytes_a_pass) {
    bytes_in_pass_ = {};
    ++passes_;
    if (read_back_) read_back_->end_pass();
  }
  // Any pause lets the writes complete before they are read.
  if (read_back_ && (read_back_->is_due() || is_over({})))
    paced.think_time = std::max(paced.think_time, Duration(1));
}

/// In a mix, a direction that has reached its limit gives its turn to the other, as in fio.
JobRequests::Cursor& JobRequests::choose_cursor(Duration elapsed) {
  if (job_.pattern != IoJob::Pattern::mixed) return cursors_.back();
  const bool reads = random_.below(100) < job_.read_percent;
  Cursor& drawn = reads ? cursors_.front() : cursors_.back();
  Cursor& other = reads ? cursors_.back() : cursors_.front();
  const bool has_both = job_.read_percent > 0 && job_.read_percent < 100;
  return has_both && drawn.due > std::max(elapsed, other.due) ? other : drawn;
}

Bytes JobRequests::choose_size(const Cursor& cursor) {
  const Direction& direction = *cursor.direction;
  const SizeRange* chosen = &direction.sizes.front();
  if (direction.sizes.size() > 1) {
    double total = 0;
    for (const SizeRange& range : direction.sizes) total += range.weight;
    double draw = random_.fraction() * total;
    for (const SizeRange& range : direction.sizes) {
      if (draw >= 0) chosen = &range;
      draw -= range.weight;
    }
  }
  Bytes size = chosen->least;
  if (chosen->most > size) size = size * (1 + random_.below(chosen->most.value() / size.value()));
  // Small requests fill up the end of the region.
  const Bytes at(cursor.position);
  const bool overhangs = !job_.is_random && at < range_ && at + size > range_;
  return overhangs ? direction.smallest() : size;
}

std::uint64_t JobRequests::choose_offset(Cursor& cursor, Bytes size) {
  const std::uint64_t percent = cursor.direction->random_percent;
  const bool jumps =
      job_.is_random &&
      (job_.modifier == 0 || cursor.requests % static_cast<std::uint64_t>(job_.modifier) == 0) &&
      (percent == 100 || random_.below(100) < percent);
  std::uint64_t offset = jumps ? random_offset(cursor.alignment, size) : cursor.position;
  if (offset > (range_ - size).value()) offset = 0;
  std::int64_t skip = job_.is_random ? 0 : job_.modifier;
  if (job_.is_random && job_.modifier > 0 && job_.repeats_offsets)
    skip = -static_cast<std::int64_t>(size.value());
  const std::int64_t next = static_cast<std::int64_t>(offset + size.value()) + skip;
  // Going back past the start, fio goes on from the end.
  cursor.position = next >= 0 ? next : static_cast<std::int64_t>(range_.value()) + skip;
  return offset;
}

std::uint64_t JobRequests::random_offset(Bytes alignment, Bytes size) {
  const auto places = [&] { return ((range_ - size).value() / alignment.value()) + 1; };
  if (chooser_) {
    const std::uint64_t block =
        chooser_->next(random_) * cursors_.front().alignment.value() / alignment.value();
    return std::min(block, places() - 1) * alignment.value();
  }
  const std::uint64_t blocks = range_.value() / alignment.value();
  // Requests that are not one block each cannot be made to cover every block once.
  if (!plan_.covers_blocks || size != alignment || cursors_.front().alignment != alignment) {
    return random_.below(places()) * alignment.value();
  }
  if (!order_ || blocks_drawn_ == blocks) {
    order_.emplace(blocks, random_);
    blocks_drawn_ = 0;
  }
  return order_->at(blocks_drawn_++) * alignment.value();
}

/// Where a sequential request lies once those that are open have taken turns.
std::uint64_t JobRequests::among_files(std::uint64_t offset, Bytes size) const {
  if (job_.files == 1 || job_.is_random || job_.finishes_each_file) return offset;
  const std::uint64_t open =
      job_.open_files == 0 ? job_.files : std::min(job_.open_files, job_.files);
  const std::uint64_t file_size = plan_.length.value() / job_.files;
  const std::uint64_t blocks = file_size / size.value();
  const std::uint64_t request = offset / size.value() % (blocks * job_.files);
  const std::uint64_t first = request / (open * blocks) * open;
  const std::uint64_t turn = request % (open * blocks);
  const std::uint64_t takers = std::min(open, job_.files - first);
  return ((first + (turn % takers)) * file_size) + (turn / takers * size.value());
}

bool JobRequests::is_out_of_time(Duration at) const {
  return !is_endless_ && job_.runtime > Duration() &&
         at + skipped_time_ >= job_.ramp_time + job_.runtime;
}

bool JobRequests::is_over(Duration at) const {
  if (is_endless_ || has_run_dry_) return has_run_dry_;
  // What was read back counts when fio decides on a further pass.
  const Bytes moved = bytes_ + (bytes_in_pass_ == Bytes() ? bytes_read_back_ : Bytes());
  return (plan_.most_requests > 0 && requests_ >= plan_.most_requests) ||
         (plan_.most_bytes > Bytes() && moved >= plan_.most_bytes) || is_out_of_time(at);
}

PacedRequest JobRequests::issue(Cursor& cursor, std::uint64_t offset, Bytes size) {
  const Direction& direction = *cursor.direction;
  const bool writes = direction.access == Access::write;
  PacedRequest paced{{direction.access, plan_.begin + offset, size,
                      writes && (job_.forces_writes || job_.has_forced_access), queue_},
                     cursor.due,
                     job_.think_time > Duration() && requests_ % job_.requests_a_thought == 0
                         ? job_.think_time
                         : Duration(),
                     false,
                     direction.iops_limit > 0 || direction.rate_limit > 0};
  if (direction.marked_percent > 0 && random_.below(100) < job_.marked_percent(direction))
    paced.priority = direction.marked_priority;
  if (writes) paced.request.options = options_for(paced.request.address);
  if (writes && read_back_) read_back_->note_write(paced.request);
  writes_ += writes ? 1 : 0;
  has_unflushed_writes_ |= writes;
  if (writes && (job_.ends_with_flush || job_.closes_with_flush || job_.ends_with_syncfs))
    last_flushes_ = job_.ends_with_syncfs ? 1 : job_.files;
  ++cursor.requests;
  cursor.bytes += size;
  pace(cursor);
  return paced;
}

/// As in fio, a limit on requests is one on bytes, at the smallest size.
void JobRequests::pace(Cursor& cursor) {
  const Direction& direction = *cursor.direction;
  if (direction.iops_limit == 0 && direction.rate_limit == 0) return;
  const auto smallest = static_cast<double>(direction.smallest().value());
  const auto or_none = [](std::uint64_t limit) {
    return limit == 0 ? HUGE_VAL : static_cast<double>(limit);
  };
  const double rate =
      std::min(or_none(direction.iops_limit) * smallest, or_none(direction.rate_limit));
  if (job_.has_poisson_arrivals) {
    cursor.due += from_seconds(-std::log1p(-random_.fraction()) * smallest / rate);
  } else {
    cursor.due = from_seconds(static_cast<double>(cursor.bytes.value()) / rate);
  }
}

bool JobRequests::is_flush_due() const {
  const auto is_at = [this](std::uint64_t every) { return every > 0 && writes_ % every == 0; };
  return has_unflushed_writes_ && (is_at(job_.writes_a_flush) || is_at(job_.writes_a_data_flush) ||
                                   (has_closed_file_ && job_.closes_with_flush));
}

PacedRequest JobRequests::flush() {
  ++flushes_;
  has_unflushed_writes_ = false;
  return {{Access::flush, 0, {}, false, queue_}, {}, {}, true};
}

bool JobRequests::are_alike() const {
  return !steering_ && !read_back_ && job_.zoning.mode != JobZoning::Mode::strided &&
         !job_.issues(Access::trim) && job_.flow == 0 &&
         (job_.is_random || (job_.modifier == 0 && job_.files == 1));
}

std::uint64_t JobRequests::period() const {
  std::uint64_t period = job_.requests_a_thought;
  for (const std::uint64_t writes : {job_.writes_a_flush, job_.writes_a_data_flush}) {
    if (writes > 0) period = std::lcm(period, writes + 1);
  }
  return period;
}

std::uint64_t JobRequests::requests_made() const {
  std::uint64_t made = flushes_;
  for (const Cursor& cursor : cursors_) made += cursor.requests;
  return made;
}

// Those to come are taken to have the sizes of those so far, and as many flushes among them.
Remainder JobRequests::left(Duration elapsed) const {
  if (is_endless_) return {};
  Remainder left;
  if (job_.runtime > Duration()) {
    const Duration end = job_.ramp_time + job_.runtime;
    left.time = end - std::min(end, elapsed + skipped_time_);
  }
  const auto limit = [&](std::uint64_t most, std::uint64_t counted, std::uint64_t made) {
    if (most == 0 || made == 0) return;
    const __uint128_t steps = __uint128_t{most - std::min(most, counted)} * requests_made() / made;
    left.steps =
        static_cast<std::uint64_t>(std::min<__uint128_t>(steps, left.steps.value_or(UINT64_MAX)));
  };
  Bytes bytes;
  for (const Cursor& cursor : cursors_) bytes += cursor.bytes;
  limit(plan_.most_requests, requests_, requests_made() - flushes_);
  limit(plan_.most_bytes.value(), bytes_.value(), bytes.value());
  return left;
}

void JobRequests::skip(std::uint64_t requests, Duration time) {
  const auto in_proportion = [&](std::uint64_t so_far) {
    return static_cast<std::uint64_t>(((__uint128_t{so_far} * requests) + (requests_made() / 2)) /
                                      requests_made());
  };
  skipped_time_ += time;
  for (Cursor& cursor : cursors_) {
    const std::uint64_t block = cursor.direction->smallest().value();
    const std::uint64_t bytes = in_proportion(cursor.bytes.value() / block) * block;
    requests_ += in_proportion(cursor.requests);
    bytes_ += Bytes(bytes);
    cursor.position = (cursor.position + bytes) % (range_.value() / block * block);
  }
}

void JobRequests::check_time_passes(Duration elapsed) {
  constexpr std::uint64_t most_at_once = 1'000'000;
  if (std::exchange(last_elapsed_, elapsed) != elapsed) requests_at_once_ = 0;
  if (++requests_at_once_ < most_at_once) return;
  throw InputError(job_.location,
                   "these requests take no time on this drive, so the job would never end");
}

}  // namespace nearside
