#include "isa/script/interpreter.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <list>
#include <set>
#include <string>
#include <utility>

#include "platform/api/runaway_guard.hpp"
#include "platform/api/thread_limit.hpp"

namespace nearside::script {
namespace {

class Branches;

/// One of the statements of a `parallel` block, or with no `all`, what runs outside any.
struct Branch {
  Branches* all = nullptr;
  std::size_t index = 0;

  /// How many have ended beside it, also in the blocks around. Its pace may change with each.
  [[nodiscard]] std::size_t others_ended() const;
  /// Notes that its pace would take it past the longest time, and says whether that is so of all
  /// that run beside it. Only then will none end first, and leave it to go faster.
  [[nodiscard]] bool overruns_with_all_others() const;
};

/// The branches of one run of a `parallel` block.
class Branches {
 public:
  Branches(std::size_t count, Branch outer) : count_(count), outer_(outer) {}

  void end_one() {
    ++ended_;
    overrunning_.clear();
  }

 private:
  friend Branch;

  std::size_t count_;
  Branch outer_;
  std::size_t ended_ = 0;
  std::set<std::size_t> overrunning_;
};

inline std::size_t Branch::others_ended() const {
  std::size_t ended = 0;
  for (const Branches* block = all; block != nullptr; block = block->outer_.all)
    ended += block->ended_;
  return ended;
}

inline bool Branch::overruns_with_all_others() const {
  for (Branch branch = *this; branch.all != nullptr; branch = branch.all->outer_) {
    Branches& block = *branch.all;
    block.overrunning_.insert(branch.index);
    if (block.overrunning_.size() + block.ended_ < block.count_) return false;
  }
  return true;
}

/// So many would take hours to simulate at any pace, so no other branch is waited for.
constexpr double turns_beyond_reach = 1e10;

std::uint64_t repeats(const Call& call) {
  return call.command->form == Form::transfer ? static_cast<std::uint64_t>(call.count) : 1;
}

Stage to_stream_stage(const PipelineStage& stage) {
  // Fractions of a byte carry over from page to page, so that the total is right.
  return {stage.call.placement, [&stage, owed = 0.0](const Chunk& chunk) mutable {
            owed += stage.bytes_per_page.value_or(stage.share *
                                                  static_cast<double>(chunk.size.value()));
            const double whole = std::floor(owed + 1e-6);
            owed -= whole;
            const Bytes output(static_cast<std::uint64_t>(whole));
            Step step{std::nullopt, stage.call.work_on(stage.decompresses ? output : chunk.size),
                      output};
            if (stage.decompresses) step.work.decompressed = output;
            return step;
          }};
}

struct CountPages {
  Bytes page_size;
  double nodes = 1;  ///< That run the statement.

  [[nodiscard]] double pages(Bytes size) const {
    return static_cast<double>(units_to_hold(size, page_size)) * nodes;
  }
  double operator()(const Call& call) const {
    return call.command->streams ? pages(call.size) * static_cast<double>(repeats(call)) : 0;
  }
  double operator()(const Requests& requests) const { return static_cast<double>(requests.count); }
  double operator()(const KeyStatement& /*keyed*/) const { return 0; }
  double operator()(const Exchange& /*exchange*/) const { return 0; }
  double operator()(const Wait& /*wait*/) const { return 0; }
  double operator()(const Pipeline& pipeline) const { return pages(pipeline.size); }
  double operator()(const Block& block) const {
    return of_a_turn(block) * static_cast<double>(block.turns * block.threads);
  }
  [[nodiscard]] double of_a_turn(const Block& block) const {
    double total = 0;
    const CountPages inner{page_size, block.on ? block.on->count() : nodes};
    for (const Statement& statement : block.body) total += std::visit(inner, statement.what);
    return total;
  }
};

/// What the turns of a loop do to each other.
struct TurnEffects {
  /// If not, they exchange messages or change a store or zones, and none can be skipped.
  bool are_alike = true;
  double bytes_in_sequence = 0;  ///< By which each moves the script's position on.
  bool resets_position = false;

  void add(const Block& block, double runs, const RequestPlacer& placer) {
    for (const Statement& statement : block.body) {
      if (const auto* inner = std::get_if<Block>(&statement.what)) {
        add(*inner, runs * static_cast<double>(inner->turns), placer);
      } else if (const auto* requests = std::get_if<Requests>(&statement.what)) {
        are_alike &= placer.can_skip(*requests);
        resets_position |= requests->address || requests->is_random;
        bytes_in_sequence += runs * static_cast<double>(requests->count) *
                             static_cast<double>(requests->request.size.value());
      } else {
        are_alike &= !std::holds_alternative<KeyStatement>(statement.what) &&
                     !std::holds_alternative<Exchange>(statement.what);
      }
    }
  }
};

struct Execute {
  Context& context;
  RequestPlacer& placer;
  KeyClient* key_client;
  CountPages count_pages;
  double runs_to_come = 1;  ///< Of this statement, in the loops around it.
  Branch branch{};

  [[nodiscard]] Execute in(Context& other) const {
    return {other, placer, key_client, count_pages, runs_to_come, branch};
  }

  template <class Turn>
  void repeat(std::uint64_t all_turns, double pages_a_turn, const TurnEffects& effects,
              Turn turn) const {
    RunawayGuard guard(static_cast<double>(all_turns) * runs_to_come, pages_a_turn);
    std::size_t others_ended = branch.others_ended();
    Execute inner = *this;
    std::uint64_t due = all_turns;
    const auto take_turn = [&](std::uint64_t turns) {
      inner.runs_to_come =
          static_cast<double>(turns) + (static_cast<double>(all_turns) * (runs_to_come - 1));
      const std::uint64_t skipped = std::exchange(due, turns - 1) - turns;
      if (skipped > 0 && !effects.resets_position)
        placer.skip(Bytes(static_cast<std::uint64_t>(effects.bytes_in_sequence)), skipped);
      if (skipped > 0 || others_ended != branch.others_ended()) {
        others_ended = branch.others_ended();
        guard = RunawayGuard(inner.runs_to_come, pages_a_turn);
      }
      if (turns > 1 && guard.overruns_at_step(context.now()) &&
          (inner.runs_to_come >= turns_beyond_reach || branch.overruns_with_all_others()))
        guard.stop_run();
      turn(inner);
    };
    if (all_turns > 1 && effects.are_alike) {
      context.repeat(all_turns, take_turn);
    } else {
      while (due > 0) take_turn(due);
    }
  }

  void operator()(const Call& call) const {
    repeat(repeats(call), call.command->streams ? count_pages.pages(call.size) : 0, {},
           [&](const Execute&) { call.command->run(context, call); });
  }

  void operator()(const Requests& requests) const { placer.issue(context, requests); }

  void operator()(const KeyStatement& keyed) const { key_client->run(context, *keyed); }

  void operator()(const Exchange& exchange) const { exchange.run(context); }

  void operator()(const Wait& wait) const { context.pause(wait.time); }

  void operator()(const Pipeline& pipeline) const {
    Stream stream{pipeline.source, pipeline.size, {}, pipeline.sink};
    stream.source.first_page = context.node().index;
    stream.source.spread = {1, pipeline.sharers};
    std::vector<std::uint64_t> pages;
    if (pipeline.extent_pages > 0) {
      pages = placer.draw_extents(units_to_hold(pipeline.size, count_pages.page_size),
                                  pipeline.extent_pages, pipeline.extents);
      stream.selection = &pages;
      stream.selects_runs = pipeline.extent_pages > 1;
    }
    std::list<ThreadLimit> limits;
    for (const PipelineStage& stage : pipeline.stages) {
      stream.stages.push_back(to_stream_stage(stage));
      // A stage that passes on less than a byte a page does so now and then.
      const double bytes = stage.growth * static_cast<double>(count_pages.page_size.value());
      stream.stages.back().period =
          bytes > 0 ? static_cast<std::uint64_t>(std::ceil(std::min(1 / bytes, 1e15))) : 1;
      if (stage.call.limits_cores())
        stream.stages.back().threads = &limits.emplace_back(stage.call.cores);
    }
    context.stream(stream);
  }

  void operator()(const Block& block) const {
    if (block.on) {
      on_nodes(block, *block.on);
    } else if (block.parallel) {
      side_by_side(block.body.size(), [&block](const Execute& inner, std::size_t index) {
        const Statement& statement = block.body[index];
        inner.context.count_requests_as("branch " + std::to_string(statement.branch),
                                        [&](Context&) { std::visit(inner, statement.what); });
      });
    } else if (block.threads > 1) {
      side_by_side(block.threads, [&block](const Execute& inner, std::size_t /*index*/) {
        inner.in_order(block);
      });
    } else if (block.phase.empty()) {
      in_order(block);
    } else {
      context.phase(block.phase, [&](Context& inner) { in(inner).in_order(block); });
    }
  }

  void in_order(const Block& block) const {
    TurnEffects effects;
    if (block.turns > 1) effects.add(block, 1, placer);
    repeat(block.turns, block.turns > 1 ? count_pages.of_a_turn(block) : 0, effects,
           [&](const Execute& inner) {
             for (const Statement& statement : block.body) std::visit(inner, statement.what);
           });
  }

  void on_nodes(const Block& block, const Nodes& nodes) const {
    const Context::Task task = [&](Context& there) { in(there).in_order(block); };
    if (nodes.kind == Nodes::Kind::every) {
      context.on_each(nodes.placement, task);
    } else if (!block.picks_node) {
      context.on(nodes.at(0, context.node()), task);
    } else if (context.node().index == nodes.index) {
      in_order(block);
    }
  }

  void side_by_side(std::size_t count,
                    const std::function<void(const Execute&, std::size_t index)>& run) const {
    std::vector<Context::Task> tasks;
    tasks.reserve(count);
    Branches branches(count, branch);
    for (std::size_t index = 0; index < count; ++index) {
      tasks.emplace_back([this, &run, &branches, index](Context& own) {
        Execute inner = in(own);
        inner.branch = {&branches, index};
        run(inner, index);
        branches.end_one();
      });
    }
    context.parallel(tasks);
  }
};

}  // namespace

void Interpreter::run(Context& context) {
  Execute{context, placer_, key_client_.get(), {page_size_}}(script_.main);
  if (key_client_) key_client_->close(context);
}

std::vector<Metric> Interpreter::metrics(Duration elapsed) const {
  std::vector<Metric> all;
  for (const Metric& yield : script_.yields) {
    all.push_back(yield);
    if (elapsed > Duration())
      all.push_back({yield.name + "_per_s", yield.value / to_seconds(elapsed)});
  }
  return all;
}

double Interpreter::planned_pages() const {
  return CountPages{page_size_}(script_.main);
}

}  // namespace nearside::script
