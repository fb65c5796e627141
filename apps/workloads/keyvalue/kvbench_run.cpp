#include "apps/workloads/keyvalue/kvbench_run.hpp"

#include <algorithm>
#include <cstdint>
#include <deque>
#include <utility>
#include <vector>

#include "apps/workloads/keyvalue/kvbench_spec.hpp"
#include "platform/api/key_value_client.hpp"
#include "platform/api/runaway_guard.hpp"
#include "platform/api/waiting.hpp"
#include "platform/core/permutation.hpp"

namespace nearside::kvbench {
namespace {

/// Hands each server its keys of a phase. They come from one sequence, which is the same for any
/// number of servers, and a slow server does not hold up the others.
class KeyDealer {
 public:
  KeyDealer(const Spec& spec, const Phase& phase, const Holders& holders, std::uint64_t seed);

  bool has_next(std::uint32_t server);
  /// The number of a key, once `has_next` is true.
  std::uint64_t take(std::uint32_t server);

 private:
  std::uint64_t draw();

  Order order_;
  std::uint64_t keys_;
  std::uint64_t operations_;
  std::uint64_t drawn_ = 0;
  const Holders& holders_;
  Random random_;
  Permutation shuffled_;
  std::vector<std::deque<std::uint64_t>> dealt_;  ///< By server.
};

KeyDealer::KeyDealer(const Spec& spec, const Phase& phase, const Holders& holders,
                     std::uint64_t seed)
    : order_(phase.order),
      // What would follow the last key lies outside the stored range.
      keys_(phase.action == Action::get_missing ? std::max<std::uint64_t>(spec.num - 1, 1)
                                                : spec.num),
      operations_(spec.operations_of(phase)),
      holders_(holders),
      random_(seed),
      shuffled_(keys_, random_),
      dealt_(holders.first + holders.servers) {}

bool KeyDealer::has_next(std::uint32_t server) {
  for (; dealt_[server].empty() && drawn_ < operations_; ++drawn_) {
    const std::uint64_t number = draw();
    dealt_[holders_.server_of(number)].push_back(number);
  }
  return !dealt_[server].empty();
}

std::uint64_t KeyDealer::take(std::uint32_t server) {
  const std::uint64_t number = dealt_[server].front();
  dealt_[server].pop_front();
  return number;
}

std::uint64_t KeyDealer::draw() {
  if (order_ == Order::ascending) return drawn_;
  if (order_ == Order::descending) return keys_ - 1 - drawn_;
  if (order_ == Order::shuffled) return shuffled_.at(drawn_);
  return random_.below(order_ == Order::hot ? (keys_ + 99) / 100 : keys_);
}

class Run final : public ClientProgram {
 public:
  Run(const Spec& spec, const kv::ClusterSpec& cluster, const Target& target, std::uint64_t seed)
      : ClientProgram(cluster, target, spec.client, spec.threads),
        spec_(spec),
        keys_(spec.key_size),
        holders_{0, service().servers(), cluster.service.sharding,
                 [this](std::uint64_t number) { return keys_.at(number); }},
        seeds_(seed) {
    if (const Phase* copy = spec.first_copy()) {
      holders_.first = copy->action == Action::p2p_get ? 1 : 0;
      holders_.servers = 1;
    }
    const auto fills = [](const Phase& phase) { return phase.action == Action::fill; };
    if (std::any_of(spec.phases.begin(), spec.phases.end(), fills))
      check_storage("workload.num", spec.num, spec.value_size);
    prefill(
        holders_, 0, spec.num, spec.client.prefill, seeds_.below(UINT64_MAX),
        [this](std::uint64_t number) { return kv::Item{keys_.at(number), {spec_.value_size}}; });
  }

  [[nodiscard]] std::vector<std::string> phases() const override {
    std::vector<std::string> names;
    names.reserve(spec_.phases.size());
    for (const Phase& phase : spec_.phases) names.emplace_back(phase.name);
    return names;
  }

  [[nodiscard]] Digest digest() const override {
    Digest digest;
    for (const PhaseFigures& phase : figures())
      digest.add(phase.name).add(std::vector{phase.operations, phase.found, phase.bytes.value()});
    return digest;
  }

 private:
  void run_phases(Context& host) override {
    bool has_written = false;
    for (const Phase& phase : spec_.phases) {
      if (phase.action == Action::fill && has_written && !spec_.client.prefills()) erase(host);
      has_written |= phase.writes();
      measure(host, phase.name, [&](Context& client) { run_phase(client, phase); });
    }
  }

  void run_phase(Context& client, const Phase& phase) {
    if (phase.action == Action::settle) {
      service().settle(client);
      return;
    }
    if (phase.copies()) {
      copy(client, phase);
      return;
    }
    KeyDealer dealer(spec_, phase, holders_, seeds_.below(UINT64_MAX));
    std::vector<Context::Task> tasks;
    for (std::uint32_t server = holders_.first; server < holders_.first + holders_.servers;
         ++server)
      tasks.emplace_back([&, server](Context& own) { keep_busy(own, phase, dealer, server); });
    client.parallel(tasks);
  }

  void keep_busy(Context& client, const Phase& phase, KeyDealer& dealer, std::uint32_t server) {
    std::uint64_t issued = 0;
    std::uint64_t answered = 0;
    Condition an_answer;
    RunawayGuard guard(static_cast<double>(spec_.operations_of(phase)) / holders_.servers);
    keep_in_flight(client, depth_at(client, phase, server), [&](Context& lane) {
      if (!dealer.has_next(server)) return false;
      guard.step(lane.now());
      const std::uint64_t number = dealer.take(server);
      const std::uint64_t turn = issued++;
      kv::Request request = request_for(phase, number);
      const bool ends_phase = spec_.client.has_last_flush && phase.writes() &&
                              request.mode == kv::WriteMode::write_back && !dealer.has_next(server);
      if (ends_phase) {
        // It must not overtake a write of another thread.
        an_answer.wait_until(lane, "the writes before a flush", [&] { return answered == turn; });
        request.mode = kv::WriteMode::flush;
      }
      const auto thread = static_cast<std::uint32_t>(turn % spec_.threads);
      const Instant start = lane.now();
      const kv::Reply reply = call(lane, thread, server, request);
      count(outcome_of(request, reply, number, lane.now() - start));
      ++answered;
      an_answer.notify();
      if (ends_phase && reply.status != kv::Status::success) flush(lane, server);
      return true;
    });
  }

  std::uint64_t depth_at(const Context& client, const Phase& phase, std::uint32_t server) {
    const kv::Limits& limits = service().limits();
    std::uint64_t depth = phase.writes() ? limits.outstanding_writes : limits.outstanding_reads;
    if (spec_.depth) {
      depth = *spec_.depth * spec_.threads;
    } else if (service().node_of(server) == client.node()) {
      depth = std::min<std::uint64_t>(depth, spec_.threads);
    }
    return std::clamp<std::uint64_t>(most_in_flight / holders_.servers, 1, depth);
  }

  kv::Request request_for(const Phase& phase, std::uint64_t number) {
    kv::Request request;
    request.key = keys_.at(number);
    if (phase.writes()) {
      request.command = phase.action == Action::remove ? kv::Command::remove : kv::Command::put;
      if (request.command == kv::Command::put) request.value.size = spec_.value_size;
      request.is_forced = true;
      request.mode = spec_.client.sync;
      if (phase.is_always_synced && request.mode == kv::WriteMode::write_back)
        request.mode = kv::WriteMode::write_through;
    } else if (phase.action == Action::get_missing) {
      request.key = keys_.missing_after(number, service().limits().key_size);
    } else if (phase.action == Action::get_reverse && spec_.reverse_with == ReverseWith::previous) {
      request.command = kv::Command::get_previous;
      request.key = keys_.at(number + 1);
    } else if (phase.action == Action::seek) {
      request.command = kv::Command::get_key_range;
      request.range.first = std::exchange(request.key, {});
      request.most_keys = 1;
    }
    return request;
  }

  [[nodiscard]] OperationOutcome outcome_of(const kv::Request& request, const kv::Reply& reply,
                                            std::uint64_t number, Duration latency) const {
    OperationOutcome outcome;
    outcome.latency = latency;
    if (!outcome.note(reply) || request.command == kv::Command::remove) return outcome;
    if (request.command != kv::Command::put) {
      // A seek or get_previous comes to a neighbour if its key is not there.
      if ((reply.keys.empty() ? reply.item.key : reply.keys.front()) != keys_.at(number))
        return outcome;
      outcome.found = 1;
    }
    outcome.bytes = spec_.key_size + reply.value_bytes;
    return outcome;
  }

  /// Drive 0 does it, with drive 1 as its peer.
  void copy(Context& client, const Phase& phase) {
    const std::uint64_t batch = std::clamp<std::uint64_t>(
        service().limits().message_size.value() / 2 / spec_.key_size.value(), 1, spec_.p2p_batch);
    const bool gets = phase.action == Action::p2p_get;
    const std::uint64_t total = spec_.operations_of(phase);
    std::uint64_t next = 0;
    const std::uint64_t depth = std::min(spec_.depth.value_or(1) * spec_.threads, most_in_flight);
    keep_in_flight(client, depth, [&](Context& lane) {
      if (next == total) return false;
      const auto thread = static_cast<std::uint32_t>(next / batch % spec_.threads);
      kv::Request request;
      request.command = gets ? kv::Command::p2p_get : kv::Command::p2p_put;
      request.peer = 1;
      request.is_forced = true;
      request.mode = spec_.client.sync;
      while (next < total && request.keys.size() < batch) request.keys.push_back(keys_.at(next++));

      const Instant start = lane.now();
      const kv::Reply reply = call(lane, thread, 0, request);
      OperationOutcome outcome;
      outcome.note(reply);
      outcome.latency = lane.now() - start;
      outcome.operations = request.keys.size();
      outcome.found = static_cast<std::uint64_t>(
          std::count(reply.statuses.begin(), reply.statuses.end(), kv::Status::success));
      outcome.bytes = (spec_.key_size * outcome.found) + reply.value_bytes;
      count(outcome);
      return true;
    });
    if (spec_.client.flushes_at_end()) flush(client, gets ? 0 : 1);
  }

  const Spec& spec_;
  kv::NumberedKeys keys_;
  Holders holders_;
  Random seeds_;
};

}  // namespace

std::unique_ptr<Program> make_run(const Spec& spec, const kv::ClusterSpec& cluster,
                                  const Target& target, std::uint64_t seed) {
  return std::make_unique<Run>(spec, cluster, target, seed);
}

}  // namespace nearside::kvbench
