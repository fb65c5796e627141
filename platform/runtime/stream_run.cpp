#include "platform/runtime/stream_run.hpp"

#include <algorithm>
#include <new>
#include <numeric>
#include <type_traits>
#include <utility>

#include "platform/api/thread_limit.hpp"

namespace nearside {

StreamRun::StreamRun(Simulation& simulation, const System& system, const Tenant& tenant,
                     std::uint64_t& pages_done)
    : agenda_(simulation.agenda()),
      system_(system),
      tenant_(tenant),
      pages_done_(pages_done),
      sink_(system, tenant, then<&StreamRun::advance>(this)) {}

void StreamRun::start(const Stream& stream, Node& caller, Access source_access, Callback done) {
  stream_ = &stream;
  caller_ = &caller;
  caller_placement_ = system_.id_of(caller).placement;
  origin_ = agenda_.origin();
  source_access_ = source_access;
  done_ = done;
  total_pages_ = units_to_hold(stream.size, system_.page_size());
  admitted_ = skipped_ = 0;
  drains_ = false;
  guard_ = RunawayGuard(static_cast<double>(total_pages_));
  const Spread spread = stream.source.spread;
  is_dealt_ = stream.source.is_dealt || spread.width != spread.stride;
  batch_pages_ =
      std::max<std::uint64_t>(system_.machine().stripe_pages * spread.width / spread.stride, 1);
  window_pages_ = batch_pages_ * system_.stripes_in_flight(stream.stages.empty()
                                                               ? caller_placement_
                                                               : stream.stages.front().placement);
  sink_.start(stream.sink.first_page,
              stream.stages.empty() ? Node::IoCall::Kind::streamed : Node::IoCall::Kind::paid);
  agenda_.post(then<&StreamRun::advance>(this));
}

bool StreamRun::has_like_pages() const {
  const std::vector<Stage>& stages = stream_->stages;
  return stages.empty() ? stream_->selection == nullptr
                        : std::all_of(stages.begin(), stages.end(),
                                      [](const Stage& stage) { return stage.period > 0; });
}

// After so many, the pages are at the same place of the same drive's stripe again.
std::uint64_t StreamRun::grain() const {
  const std::uint64_t round =
      is_dealt_ ? stream_->source.spread.width : system_.volume().pages_in_round();
  return std::lcm(batch_pages_, round);
}

std::uint64_t StreamRun::least_sample() const {
  // On disks a skip drains the window, which must cost next to nothing.
  const std::uint64_t turns_in_a_sample = system_.machine().has_flash ? 8 : 128;
  std::uint64_t pages = window_pages_;
  for (const Stage& stage : stream_->stages) pages = std::max(pages, stage.period);
  // The output of many pages may go in one write.
  const double for_a_write = static_cast<double>(admitted_ - skipped_) * sink_.share_of_a_write();
  return turns_in_a_sample *
         std::max(pages, static_cast<std::uint64_t>(
                             std::min(4 * for_a_write, static_cast<double>(total_pages_))));
}

void StreamRun::skip(std::uint64_t steps, Duration /*time*/) {
  sink_.skip(static_cast<double>(steps) / static_cast<double>(admitted_ - skipped_));
  for (const Stage& stage : stream_->stages) {
    if (stage.on_skip) stage.on_skip(steps);
  }
  admitted_ += steps;
  skipped_ += steps;
  // A disk follows a stream from whichever request it takes first, and leaves earlier ones waiting.
  // So the first stripe after the gap starts alone.
  drains_ = !system_.machine().has_flash;
}

std::uint64_t StreamRun::source_page(std::uint64_t page) const {
  return stream_->source.first_page +
         stream_->source.spread.offset_of(
             stream_->selection == nullptr ? page : (*stream_->selection)[page]);
}

Node& StreamRun::node_for(Placement placement, std::uint64_t page, std::uint32_t neighbour) const {
  const std::uint64_t home =
      source_page(stream_->end_of_record ? stream_->end_of_record(page) : page);
  if (stream_->uses_all_hosts && placement == Placement::host)
    return system_.node({placement, static_cast<std::uint32_t>(home % system_.machine().hosts)});
  if (stream_->stays_on_caller && placement == caller_placement_) return *caller_;
  const std::vector<Node*>& nodes = system_.nodes(placement);
  const auto count = static_cast<std::uint32_t>(nodes.size());
  if (count == 1) return *nodes.front();
  // Nodes outside the drives take turns.
  const bool takes_turns =
      is_dealt_ || !Machine::is_in_drives(placement) || system_.volume().alternates();
  return *nodes[((takes_turns ? home : system_.volume().nearest(home, count)) + neighbour) % count];
}

/// At most a stripe's worth of pages, and no part of a stripe of storage that has more to come.
std::uint64_t StreamRun::end_of_batch() const {
  const std::uint64_t stripe = system_.machine().stripe_pages;
  const std::uint64_t limit = admitted_ + batch_pages_;
  if (limit >= total_pages_) return total_pages_;
  std::uint64_t end = limit;
  while (end > admitted_ && source_page(end - 1) / stripe == source_page(limit) / stripe) --end;
  return end > admitted_ ? end : limit;
}

/// Lets in as many stripes as there is room for, and ends the stream when nothing is left.
void StreamRun::advance() {
  if (tenant_.is_stopped() || (drains_ && in_flight_ > 0)) return;
  while (admitted_ < total_pages_ &&
         in_flight_ + sink_.pages_pending() + batch_pages_ <= window_pages_) {
    for (const std::uint64_t end = end_of_batch(); admitted_ < end; ++admitted_) {
      ++in_flight_;
      Page& page = pages_.take();
      page.run = this;
      page.index = admitted_;
      page.load();
    }
    if (std::exchange(drains_, false)) return;
  }
  if (admitted_ < total_pages_ || in_flight_ > 0) return;
  sink_.flush();
  if (sink_.pages_pending() == 0) done_();
}

void StreamRun::Page::load() {
  const Stream& stream = *run->stream_;
  const System& system = run->system_;
  stage = 0;
  size = std::min(system.page_size(), stream.size - system.page_size() * index);
  if (stream.source.kind == Terminal::Kind::storage) {
    const bool staged = !stream.stages.empty();
    node = staged ? &run->node_for(stream.stages.front().placement, index)
                  : &run->unstaged_reader(index);
    const std::uint64_t page = run->source_page(index);
    BlockRequest request =
        system.request_for(system.id_of(*node), run->source_access_,
                           run->is_dealt_ ? system.volume().dealt(page) : page, system.page_size());
    request.finds_data = true;
    node->access(request, staged ? &lease : nullptr, then<&Page::go_to_stage>(this),
                 {staged ? Node::IoCall::Kind::paid : run->kind_of_reads(), nullptr, {}, {}});
  } else {
    // Data in memory lies where it is worked on.
    const bool is_in_place =
        !stream.stages.empty() && stream.stages.front().placement == stream.source.placement;
    node = is_in_place ? &run->node_for(stream.source.placement, index)
                       : &run->memory_node(stream.source, index);
    run->agenda_.post(then<&Page::go_to_stage>(this));
  }
}

void StreamRun::Page::go_to_stage() {
  const std::vector<Stage>& stages = run->stream_->stages;
  if (run->tenant_.is_stopped()) {
    finish();
    return;
  }
  if (stage == stages.size()) {
    go_to_sink();
    return;
  }
  Node& next = run->node_for(stages[stage].placement, index, stages[stage].neighbour);
  if (&next == node) {
    process();
  } else {
    std::exchange(node, &next)->send(next, size, &next_lease, then<&Page::arrived>(this));
  }
}

void StreamRun::Page::arrived() {
  lease.release();
  std::swap(lease, next_lease);
  process();
}

void StreamRun::Page::process() {
  // It is made in its place, as a copy would take as long as the rest.
  static_assert(std::is_trivially_destructible_v<Step>);
  new (&step) Step(run->stream_->stages[stage].process({index, size, run->system_.id_of(*node)}));
  step.work.scanned = size;
  if (node->has_io_stack()) add_io_cycles();
  if (step.lookup) {
    lookup = *step.lookup;
    holder = run->stream_->uses_all_hosts
                 ? &run->node_for(lookup.holder, index)
                 : &run->memory_node(Terminal::memory(lookup.holder), index);
    node->send(*holder, lookup.request, nullptr, then<&Page::serve_lookup>(this));
  } else {
    compute();
  }
}

// The cores that work on a page also issue its requests. Apart from the work, those would take one
// core, and a step that needs all would wait for it.
void StreamRun::Page::add_io_cycles() {
  const Stream& stream = *run->stream_;
  if (stage == 0 && stream.source.kind == Terminal::Kind::storage)
    step.work.io_cycles += node->io_cycles(size, run->kind_of_reads());
  if (stage + 1 == stream.stages.size() && stream.sink.kind == Terminal::Kind::storage)
    step.work.io_cycles += node->io_cycles(step.output, Node::IoCall::Kind::streamed);
}

void StreamRun::Page::serve_lookup() {
  holder->compute(lookup.work, then<&Page::return_lookup>(this));
}

void StreamRun::Page::return_lookup() {
  holder->send(*node, lookup.reply, nullptr, then<&Page::compute>(this));
}

ThreadLimit* StreamRun::Page::thread_limit() const {
  ThreadLimit* const own = run->stream_->stages[stage].threads;
  return own != nullptr ? own : run->stream_->threads;
}

void StreamRun::Page::compute() {
  ThreadLimit* const threads = thread_limit();
  if (threads == nullptr || node->accelerates(step.work)) {
    node->compute(step.work, then<&Page::pass_on>(this));
    return;
  }
  step.work = threads->narrowed(step.work);
  threads->acquire(node->id(), step.work, [this] {
    // Streams may share their threads.
    const Agenda::ActingFor own(run->agenda_, run->origin_);
    node->compute(step.work, then<&Page::release_threads>(this));
  });
}

void StreamRun::Page::release_threads() {
  thread_limit()->release(node->id(), step.work);
  pass_on();
}

void StreamRun::Page::pass_on() {
  size = step.output;
  ++stage;
  if (size == Bytes()) {
    finish();
  } else {
    go_to_stage();
  }
}

void StreamRun::Page::go_to_sink() {
  const Terminal& sink = run->stream_->sink;
  switch (sink.kind) {
    case Terminal::Kind::nowhere:
    case Terminal::Kind::file:  // run_file_stream takes such streams.
      finish();
      break;
    case Terminal::Kind::memory:
      node->send(run->memory_node(sink, index), size, nullptr, then<&Page::finish>(this));
      break;
    case Terminal::Kind::storage:
      run->sink_.add(*node, size);
      finish();
      break;
  }
}

void StreamRun::Page::finish() {
  lease.release();
  run->pages_.finish(*this, then<&StreamRun::page_finished>(run));
}

Node& StreamRun::memory_node(const Terminal& terminal, std::uint64_t page) const {
  return terminal.placement == caller_placement_ ? *caller_ : node_for(terminal.placement, page);
}

/// With no stage to go to, a page is read to where the stream ends. A copy stays in the drive.
Node& StreamRun::unstaged_reader(std::uint64_t page) const {
  if (stream_->sink.kind == Terminal::Kind::memory) return memory_node(stream_->sink, page);
  return stream_->sink.kind == Terminal::Kind::storage ? node_for(system_.copier(), page)
                                                       : *caller_;
}

void StreamRun::page_finished() {
  ++pages_done_;
  guard_.step(agenda_.now());
  --in_flight_;
  step();
  advance();
}

}  // namespace nearside
