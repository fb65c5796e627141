#include "apps/workloads/keyvalue/ycsb_run.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <iterator>
#include <map>
#include <numeric>

#include "apps/workloads/keyvalue/ycsb_records.hpp"
#include "platform/api/runaway_guard.hpp"
#include "platform/api/waiting.hpp"

namespace nearside::ycsb {
namespace {

/// What a server allows to be outstanding, which all threads share.
struct Window {
  Gate reads;
  Gate writes;
  bool has_unflushed = false;
};

/// A thread of the client, and what has become of its operation so far.
struct Worker {
  Context& context;
  std::uint32_t thread;
  OperationOutcome outcome;
};

/// One run after the load.
struct Stage {
  std::string name;
  Spec spec;
  std::uint64_t seed = 0;
};

std::vector<Stage> stages_of(const Spec& spec, Random& random) {
  if (spec.sequence.empty()) return {{"run", spec, random.below(UINT64_MAX)}};
  std::vector<Stage> stages;
  stages.reserve(spec.sequence.size());
  for (const CoreMix& mix : spec.sequence)
    stages.push_back({std::string("run_") + mix.name, spec.with(mix), random.below(UINT64_MAX)});
  return stages;
}

class Run final : public ClientProgram {
 public:
  Run(const Spec& spec, const kv::ClusterSpec& cluster, const Target& target, std::uint64_t seed)
      : ClientProgram(cluster, target, spec.client, spec.threads),
        spec_(spec),
        holders_{0, service().servers(), cluster.service.sharding,
                 [this](std::uint64_t record) { return records_.key_of(record); }},
        random_(seed),
        records_(spec, random_.below(UINT64_MAX)),
        stages_(stages_of(spec, random_)),
        scan_lengths_(spec.scan_lengths, spec.min_scan_length, spec.max_scan_length) {
    const kv::Limits& limits = service().limits();
    windows_.resize(holders_.servers,
                    {Gate(limits.outstanding_reads), Gate(limits.outstanding_writes)});
    for (const KindNames& kind : kinds) by_kind_.emplace_back(kind.in_results, spec.client.slow);

    const Bytes least_field =
        spec.field_lengths == Lengths::constant ? spec.field_length : spec.min_field_length;
    check_storage("workload.recordcount", spec.loaded(), least_field * spec.field_count);
    prefill(holders_, spec.insert_start, spec.loaded(), spec.client.prefill, seed,
            [this](std::uint64_t record) {
              return kv::Item{records_.key_of(record), {records_.size_of(record)}};
            });
  }

  [[nodiscard]] std::vector<std::string> phases() const override {
    std::vector<std::string> names{"load"};
    for (const Stage& stage : stages_) {
      if (spec_.pause > Duration()) names.emplace_back("pause");
      if (spec_.settles) names.emplace_back("settle");
      names.push_back(stage.name);
    }
    return names;
  }

  void summarise(nlohmann::ordered_json& fields) const override {
    fields["load"] = figures().front().operations;
    for (const PhaseFigures& kind : by_kind_) fields[kind.name] = kind.operations;
    ClientProgram::summarise(fields);
    for (const PhaseFigures& kind : by_kind_) {
      if (kind.operations > 0) fields["run_operations"].push_back(kind.to_json());
    }
  }

  // Which records are found can depend on how the threads overtake each other.
  [[nodiscard]] Digest digest() const override {
    std::vector counts{figures().front().operations};
    for (const PhaseFigures& kind : by_kind_) counts.push_back(kind.operations);
    return Digest().add(counts);
  }

 private:
  void run_phases(Context& host) override {
    measure(host, "load", [this](Context& client) {
      if (spec_.client.prefills()) return;
      operate(client, spec_.loaded(), longest_duration, [this](Worker& worker, std::uint64_t turn) {
        put(worker, spec_.insert_start + turn);
        return nullptr;
      });
    });
    for (const Stage& stage : stages_) run_stage(host, stage);
  }

  void run_stage(Context& host, const Stage& stage) {
    if (spec_.pause > Duration())
      host.phase("pause", [this](Context& client) { client.pause(spec_.pause); });
    if (spec_.settles) host.phase("settle", [this](Context& client) { service().settle(client); });
    RecordChooser chooser(stage.spec, stage.seed);
    measure(host, stage.name, [&](Context& client) {
      operate(client, spec_.operation_count > 0 ? spec_.operation_count : UINT64_MAX,
              spec_.most_seconds > 0 ? from_seconds(spec_.most_seconds) : longest_duration,
              [&](Worker& worker, std::uint64_t /*turn*/) {
                return &transact(worker, choose_kind(stage.spec), chooser);
              });
    });
    for (PhaseFigures& kind : by_kind_) kind.time += figures().back().time;
  }

  /// The threads share the operations. Each returns the figures of its kind, if it has any.
  void operate(Context& client, std::uint64_t operations, Duration most_time,
               const std::function<PhaseFigures*(Worker&, std::uint64_t turn)>& operation) {
    const Instant began = client.now();
    std::uint64_t next = 0;
    RunawayGuard guard(most_time == longest_duration && operations < UINT64_MAX
                           ? static_cast<double>(operations)
                           : 0);
    keep_in_flight(client, spec_.threads, [&](Context& lane) {
      const std::uint64_t turn = next++;
      if (turn >= operations) return false;
      guard.step(lane.now());
      const Duration elapsed = lane.now() - began;
      const Duration due =
          from_seconds(spec_.target > 0 ? static_cast<double>(turn) / spec_.target : 0);
      if (std::max(due, elapsed) >= most_time) return false;
      if (due > elapsed) lane.pause(due - elapsed);
      if (spec_.target > 0) lane.fall_behind(elapsed - std::min(due, elapsed));

      Worker worker{lane, static_cast<std::uint32_t>(turn % spec_.threads), {}};
      const Instant start = lane.now();
      PhaseFigures* const of_kind = operation(worker, turn);
      worker.outcome.latency = lane.now() - start;
      count(worker.outcome);
      if (of_kind != nullptr) of_kind->add(worker.outcome);
      // A refusal on the server's own node may take no time, and the end would never come.
      return operations != UINT64_MAX || spec_.target > 0 || lane.now() > start;
    });
    for_each_server(client, [this](Context& own, std::uint32_t server) {
      if (std::exchange(windows_[server].has_unflushed, false)) flush(own, server);
    });
  }

  Kind choose_kind(const Spec& mix) {
    const auto& shares = mix.proportions;
    double left = random_.fraction() * std::accumulate(shares.begin(), shares.end(), 0.0);
    std::size_t chosen = 0;
    for (std::size_t kind = 0; kind < shares.size() && left >= 0; ++kind) {
      if (shares.at(kind) > 0) chosen = kind;
      left -= shares.at(kind);
    }
    return static_cast<Kind>(chosen);
  }

  PhaseFigures& transact(Worker& worker, Kind kind, RecordChooser& chooser) {
    const std::uint64_t record =
        kind == Kind::insert ? records_.begin_insert() : chooser.next(records_.existing());
    const auto read = [&] {
      return get(worker, holders_.server_of(record), records_.key_of(record));
    };
    switch (kind) {
      case Kind::read:
        read();
        break;
      case Kind::update:
        if (spec_.writes_all_fields || spec_.field_count == 1 || read()) put(worker, record);
        break;
      case Kind::insert:
        put(worker, record);
        records_.end_insert(record);
        break;
      case Kind::scan:
        scan(worker, records_.key_of(record), scan_lengths_.at(random_.fraction()));
        break;
      case Kind::read_modify_write:
        if (read()) put(worker, record);
        break;
    }
    return by_kind_.at(static_cast<std::size_t>(kind));
  }

  kv::Reply call_in_window(Context& client, std::uint32_t thread, std::uint32_t server,
                           const kv::Request& request) {
    Window& window = windows_[server];
    const Gate::Pass place(kv::is_read(request.command) ? window.reads : window.writes, client,
                           "room among a server's outstanding requests");
    return call(client, thread, server, request);
  }

  bool get(Worker& worker, std::uint32_t server, const kv::Key& key) {
    kv::Request request;
    request.key = key;
    const kv::Reply reply = call_in_window(worker.context, worker.thread, server, request);
    if (!worker.outcome.note(reply)) return false;
    ++worker.outcome.found;
    worker.outcome.bytes += key.size() + reply.value_bytes;
    return true;
  }

  void put(Worker& worker, std::uint64_t record) {
    kv::Request request;
    request.command = kv::Command::put;
    request.key = records_.key_of(record);
    request.value.size = records_.size_of(record);
    request.is_forced = true;
    request.mode = spec_.client.sync;
    const std::uint32_t server = holders_.server_of(record);
    if (!worker.outcome.note(call_in_window(worker.context, worker.thread, server, request)))
      return;
    worker.outcome.bytes += request.key.size() + request.value.size;
    windows_[server].has_unflushed = spec_.client.flushes_at_end();
  }

  /// Any server may have all of the records, so each lists as many keys as are wanted.
  void scan(Worker& worker, const kv::Key& first, std::uint64_t length) {
    std::map<kv::Key, std::uint32_t> server_of_key;  // The least so far.
    for_each_server(worker.context, [&](Context& own, std::uint32_t server) {
      kv::Request request;
      request.command = kv::Command::get_key_range;
      request.range.first = first;
      for (std::uint64_t left = length; left > 0; left -= request.most_keys) {
        request.most_keys = std::min<std::uint64_t>(left, service().limits().key_range_count);
        const kv::Reply reply = call_in_window(own, worker.thread, server, request);
        worker.outcome.note(reply);
        for (const kv::Key& key : reply.keys) {
          if (server_of_key.size() == length && server_of_key.rbegin()->first < key) break;
          server_of_key.emplace(key, server);
          if (server_of_key.size() > length) server_of_key.erase(std::prev(server_of_key.end()));
        }
        if (reply.keys.size() < request.most_keys) break;
        request.range.first = reply.keys.back();
        request.range.includes_first = false;
      }
    });
    for (const auto& [key, server] : server_of_key) get(worker, server, key);
  }

  const Spec& spec_;
  Holders holders_;
  Random random_;
  Records records_;
  std::vector<Stage> stages_;
  LengthChooser scan_lengths_;
  std::vector<Window> windows_;        ///< By server.
  std::vector<PhaseFigures> by_kind_;  ///< Of all the runs.
};

}  // namespace

std::unique_ptr<Program> make_run(const Spec& spec, const kv::ClusterSpec& cluster,
                                  const Target& target, std::uint64_t seed) {
  return std::make_unique<Run>(spec, cluster, target, seed);
}

}  // namespace nearside::ycsb
