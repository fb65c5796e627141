#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "models/compute/node.hpp"
#include "models/ssd/ssd_spec.hpp"
#include "models/volume/number_map.hpp"
#include "platform/core/random.hpp"

namespace nearside {

/// The host's submission queues, as in NVMe. The drive takes commands from them in turn, or by
/// their class, while it has room, fetches each, runs its firmware on a core of the controller, has
/// it carried out and posts its completion.
class HostQueues {
 public:
  using Executor = std::function<void(Payload& payload, const BlockFields& fields, Callback done)>;

  HostQueues(Simulation& simulation, const QueueSpec& spec, Node& controller,
             InitiatorPort& host_memory, Executor execute);

  /// The `fields` last as long as the request.
  void submit(Request& request, const BlockFields& fields);

 private:
  struct Command;
  struct Queue {
    Fifo<Command*> waiting;
    std::uint32_t taken = 0;
    std::uint64_t end_of_last = 0;
    bool in_line = false;
  };

  struct Command {
    HostQueues* queues = nullptr;
    Queue* queue = nullptr;
    Request* request = nullptr;
    const BlockFields* fields = nullptr;
    Bytes to_read;

    void fetch();
    void decode();
    void pass_hardware();
    void execute();
    void post_completion();
    void finish();
  };

  Queue& queue_at(std::size_t index);
  Queue& queue_of_class(std::uint32_t number, Priority priority);
  void line_up(Queue& queue);
  void arbitrate();
  void report_ended();
  void reported();
  /// Of a command or its completion, in the memory of whoever submitted it.
  void transfer(const Command& command, tlm::tlm_command direction, Bytes size, Callback done);

  Agenda& agenda_;
  const QueueSpec& spec_;
  Cause* latency_;                  ///< Null if there is none.
  std::unique_ptr<Random> random_;  ///< Null without jitter.
  Node& controller_;
  InitiatorPort& host_memory_;
  Executor execute_;
  std::vector<std::unique_ptr<Queue>> queues_;  ///< Each is made when it is first used.
  ClassQueue<Queue*> line_;                     ///< Those that have a command to give.
  // If it heeds classes: the queue of each submitter and class, and those that each class has
  // opened.
  NumberMap<std::uint64_t, Queue*> assigned_;
  std::array<std::vector<Queue*>, priority_names.size()> opened_;
  std::uint32_t taken_ = 0;
  Bytes being_read_;
  // If they share completions: those in the one that is on its way, and those for the next.
  std::vector<Command*> reporting_;
  std::vector<Command*> ended_;
  Pool<Command> commands_;
  PayloadPool payloads_;
};

}  // namespace nearside
