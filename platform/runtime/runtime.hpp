#pragma once

#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <string>
#include <tuple>
#include <vector>

#include "models/builder/system.hpp"
#include "platform/api/context.hpp"
#include "platform/api/waiting.hpp"
#include "platform/sim/phase_log.hpp"

namespace nearside {

class ProgramThread;

/// Runs a program's tasks on a system. Each task gets a SystemC thread from a pool; they are the
/// only threads in a simulation.
class Runtime {
 public:
  Runtime(Simulation& simulation, const System& system, const std::vector<std::string>& phases);
  ~Runtime();
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;

  /// Runs the task on the host to its end, and checks the books. If the simulation runs dry first,
  /// the SimulationError names each unfinished task and what it waits for, and each message that
  /// was not received.
  void run(const Context::Task& task);

  [[nodiscard]] const std::vector<PhaseLog::Phase>& phases() const { return phases_.phases(); }
  /// Of streams, for the progress line. A request of a Load counts as one.
  [[nodiscard]] std::uint64_t pages_done() const { return pages_done_; }
  /// When the task returned. The run goes on until the devices have written back what they hold.
  [[nodiscard]] Instant program_time() const { return program_time_; }

 private:
  friend class ProgramThread;

  struct Mailbox {
    std::list<Message> messages;
    std::list<ProgramThread*> receivers;
  };

  ProgramThread& idle_thread();
  [[nodiscard]] std::vector<std::string> unfinished_tasks() const;
  [[nodiscard]] std::vector<std::string> unread_messages() const;
  Mailbox& mailbox(NodeId node, std::uint32_t tag);

  Simulation& simulation_;
  const System& system_;
  PhaseLog phases_;
  Cause& pauses_;
  std::vector<std::unique_ptr<ProgramThread>> threads_;
  std::vector<ProgramThread*> idle_threads_;
  std::map<std::tuple<Placement, std::uint32_t, std::uint32_t>, Mailbox> mailboxes_;

  std::uint64_t working_tasks_ = 0;  ///< Those not just waiting for other tasks.
  std::uint64_t started_tasks_ = 0;  ///< Those that only the end of the run waits for.
  Condition started_tasks_ended_;
  std::uint64_t pages_done_ = 0;
  Instant program_time_;
};

}  // namespace nearside
