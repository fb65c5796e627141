#include "models/system/runtime.hpp"

#include "models/system/program_thread.hpp"
#include "platform/core/error.hpp"

namespace nearside {

Runtime::Runtime(Simulation& simulation, const System& system,
                 const std::vector<std::string>& phases)
    : simulation_(simulation),
      system_(system),
      phases_(simulation, phases),
      messages_(simulation.open_account("messages sent and received")) {}

Runtime::~Runtime() = default;

void Runtime::run(const Context::Task& task) {
  const Context::Task whole = [this, &task](Context& host) {
    task(host);
    program_time_ = host.now();
    simulation_.agenda().wind_down();
  };
  idle_thread().start(system_.node({Placement::host, 0}), whole, nullptr);
  simulation_.run();
  std::string stuck;
  for (const auto& thread : threads_) {
    if (thread->busy()) stuck += "\n  " + thread->status();
  }
  if (!stuck.empty()) {
    throw SimulationError("deadlock at " + with_prefix(to_seconds(simulation_.now()), "s") + ":" +
                          stuck);
  }
  simulation_.check_books();
}

ProgramThread& Runtime::idle_thread() {
  if (idle_threads_.empty()) return *threads_.emplace_back(std::make_unique<ProgramThread>(*this));
  ProgramThread& thread = *idle_threads_.back();
  idle_threads_.pop_back();
  return thread;
}

Runtime::Mailbox& Runtime::mailbox(NodeId node, std::uint32_t tag) {
  return mailboxes_[{node.placement, node.index, tag}];
}

}  // namespace nearside
