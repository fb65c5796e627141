#pragma once

#include <deque>
#include <string>
#include <vector>

#include "apps/software/kv/server/cluster.hpp"
#include "models/builder/system_config.hpp"
#include "platform/runtime/runtime.hpp"
#include "tests/support/smartdisk.hpp"

namespace Catch {
template <>
struct StringMaker<nearside::kv::Status> {
  static std::string convert(nearside::kv::Status status) { return std::string(name_of(status)); }
};
}  // namespace Catch

namespace nearside::test::servers {

using kv::Command;
using kv::Key;
using kv::Permission;
using kv::Reply;
using kv::Request;
using kv::Status;

/// So small that a few hundred writes reach several levels.
inline const Arguments tiny_tree{"store.memtable_size=2KiB", "store.table_size=2KiB",
                                 "store.block_size=256B",    "store.level1_size=4KiB",
                                 "store.level_ratio=2",      "store.value_log.threshold=100B"};

/// A system of Kinetic drives, on which one cluster after another can run.
class Bench {
 public:
  explicit Bench(const Arguments& settings)
      : spec_(load_system("kinetic", settings)),
        system_(simulation_, spec_),
        runtime_(simulation_, system_, {}) {}

  /// Closes the last cluster when the task has ended.
  void run(const Context::Task& task) {
    runtime_.run([&](Context& host) {
      task(host);
      clusters_.back().close(host);
    });
  }

  /// Closes the one before. The settings are those of its store and service.
  kv::Cluster& new_cluster(Context& host, const Arguments& settings = {},
                           Placement placement = Placement::drive) {
    if (!clusters_.empty()) clusters_.back().close(host);
    Config config;
    config.load("kinetic");
    for (const std::string& setting : settings) config.set(setting);
    kv::ClusterSpec& spec = specs_.emplace_back();
    Parameters keys;
    spec.declare(keys, config);
    std::vector<std::string> hardware;
    for (const auto& entry : config.settings()) {
      const std::string group = entry.first.substr(0, entry.first.find('.'));
      if (group != "store" && group != "service") hardware.push_back(group);
    }
    static_cast<void>(keys.bind(config, hardware));
    spec.check(config, spec_.machine(), placement);
    return clusters_.emplace_back(spec, spec_.machine(), placement);
  }

  [[nodiscard]] double bytes_through(const std::string& component) const {
    return static_cast<double>(monitor_of(component).bytes().value());
  }
  [[nodiscard]] double busy_seconds(const std::string& component) const {
    return monitor_of(component).usage(simulation_.now()).busy_seconds;
  }

 private:
  [[nodiscard]] const EnergyMonitor& monitor_of(const std::string& component) const {
    for (const EnergyMonitor* monitor : simulation_.monitors()) {
      if (monitor->component().name == component) return *monitor;
    }
    throw std::out_of_range(component);
  }

  SystemSpec spec_;
  Simulation simulation_;
  System system_;
  Runtime runtime_;
  std::deque<kv::ClusterSpec> specs_;
  std::deque<kv::Cluster> clusters_;
};

inline double tally_of(const kv::Cluster& cluster, const std::string& name,
                       std::uint32_t server = 0) {
  for (const Metric& tally : cluster.store(server).tallies()) {
    if (tally.name == name) return tally.value;
  }
  throw std::out_of_range(name);
}

inline Request command(Command command, const std::string& key = "") {
  Request request;
  request.command = command;
  request.key = Key(key);
  return request;
}

inline kv::Value value_of(const std::string& bytes, const std::string& version = "",
                          const std::string& tag = "") {
  return {Bytes(bytes.size()), std::make_shared<kv::Details>(kv::Details{version, tag, bytes})};
}

/// Whatever version is stored.
inline Request put(const std::string& key, const kv::Value& value) {
  Request request = command(Command::put, key);
  request.value = value;
  request.is_forced = true;
  return request;
}

inline Request p2p(Command kind, std::uint32_t peer, const Arguments& keys) {
  Request request = command(kind);
  request.peer = peer;
  for (const std::string& key : keys) request.keys.emplace_back(key);
  return request;
}

inline Arguments texts_of(const std::vector<Key>& keys) {
  Arguments texts;
  for (const Key& key : keys) texts.push_back(key.bytes());
  return texts;
}

inline double seconds_taken(Context& context, const std::function<void()>& action) {
  const Instant start = context.now();
  action();
  return to_seconds(context.now() - start);
}

/// One connection. A call runs on the task that made it, unless it is given another.
class Client {
 public:
  Client(Context& context, kv::Cluster& cluster, std::uint32_t server = 0,
         kv::Identity identity = kv::first_identity)
      : context_(context),
        cluster_(cluster),
        connection_(cluster.connect(context, server, identity)) {}

  Reply call(Context& context, const Request& request) const {
    Reply reply = cluster_.call(context, connection_, request);
    if (reply.cause.empty() != (reply.status == Status::success))
      FAIL_CHECK(name_of(reply.status) << " has the cause '" << reply.cause << "'");
    return reply;
  }
  Reply operator()(const Request& request) const { return call(context_, request); }
  [[nodiscard]] Status status(const Request& request) const { return (*this)(request).status; }
  void must(const Request& request) const { REQUIRE(status(request) == Status::success); }

  /// All that it may list.
  [[nodiscard]] Arguments keys() const {
    Arguments all;
    Request listing = command(Command::get_key_range);
    listing.range.includes_first = false;
    for (Reply page = (*this)(listing); !page.keys.empty(); page = (*this)(listing)) {
      all = all + texts_of(page.keys);
      listing.range.first = page.keys.back();
    }
    return all;
  }

  /// Makes all the requests at once, in this order.
  [[nodiscard]] std::vector<Reply> all(const std::vector<Request>& requests) const {
    std::vector<Reply> replies(requests.size());
    std::size_t next = 0;
    const Context::Task task = [&](Context& own) {
      const std::size_t index = next++;
      replies[index] = call(own, requests[index]);
    };
    context_.parallel(std::vector(requests.size(), task));
    return replies;
  }

  void disconnect() const { cluster_.disconnect(connection_); }

 private:
  Context& context_;
  kv::Cluster& cluster_;
  kv::Connection connection_;
};

inline std::size_t count_of(const std::vector<Reply>& replies, Status status) {
  std::size_t count = 0;
  for (const Reply& reply : replies) count += reply.status == status ? 1 : 0;
  return count;
}

}  // namespace nearside::test::servers
