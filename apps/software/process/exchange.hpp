#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tuple>

#include "apps/software/process/guest_process.hpp"

namespace nearside::guest {

/// One core of a node. A request for an element goes to its first.
struct CoreId {
  NodeId node;
  std::uint32_t index = 0;

  friend bool operator<(CoreId a, CoreId b) {
    return std::tie(a.node.placement, a.node.index, a.index) <
           std::tie(b.node.placement, b.node.index, b.index);
  }
  friend bool operator==(CoreId a, CoreId b) { return a.node == b.node && a.index == b.index; }
};

/// What the processes of an active program have in common.
struct Ensemble {
  Placement workers = Placement::host;  ///< The placement that was chosen.
  /// From each core to those that owe its procedure an answer, once for each request.
  std::multimap<CoreId, CoreId> waits;
  const GuestProcess* unstarted = nullptr;  ///< What each copies.
};

/// A call of a procedure, on its way or being served.
struct Request {
  riscv::Address procedure = 0;
  std::string arguments;
  std::optional<CoreId> requester;  ///< Empty for `main`.
  bool is_for_all_cores = false;
};

/// Of the messages to a node that hold a Request. One without content dismisses the node.
inline constexpr std::uint32_t request_tag = 0;

/// The calls of nearside/active.h, for one process: the requests that it makes, and its answers to
/// the one that it serves.
class Exchange {
 public:
  /// For the process that serves requests on a `core`, or without one for `main`.
  Exchange(Session& session, GuestProcess& guest, Ensemble& ensemble, std::optional<CoreId> core);
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;
  ~Exchange() = default;

  /// Runs the procedure, and ends its answer.
  void serve(Request request);
  /// Waits until all its requests are done, and drops what they bring.
  void drain();

 private:
  struct Data {
    NodeId sender;
    std::string bytes;
  };

  std::optional<std::int64_t> answer(std::uint64_t number, const CallArguments& arguments);
  [[nodiscard]] std::int64_t worker_count() const;
  [[nodiscard]] NodeId node_of(std::int64_t element) const;
  std::int64_t disk_of(riscv::Address path);
  void wait_for(CoreId server);
  void request(const CallArguments& arguments);
  void request_of_all(const CallArguments& arguments);
  void send(NodeId node, Request request, std::uint32_t cores);
  void reply(const char* call, std::optional<std::string> bytes);
  std::int64_t next_size();
  std::int64_t receive(const CallArguments& arguments);
  std::string bytes_for(const char* call, riscv::Address address, std::uint64_t size);
  Context& context() { return *guest_.catch_up(); }

  Session& session_;
  GuestProcess& guest_;
  Ensemble& ensemble_;
  std::optional<CoreId> core_;
  std::uint64_t outstanding_ = 0;
  std::optional<Data> next_;
  std::optional<Request> served_;  ///< Until it is done.
  riscv::Address argument_buffer_ = 0;
  std::uint64_t argument_room_ = 0;
};

}  // namespace nearside::guest
