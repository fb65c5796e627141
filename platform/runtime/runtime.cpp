#include "platform/runtime/runtime.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "platform/api/team.hpp"
#include "platform/core/error.hpp"
#include "platform/runtime/program_thread.hpp"
#include "platform/sim/sanitizer.hpp"

namespace nearside {
namespace {

std::string first_lines(const std::vector<std::string>& lines) {
  constexpr std::size_t most = 20;
  std::string text;
  for (std::size_t i = 0; i < std::min(lines.size(), most); ++i) text += "\n  " + lines[i];
  if (lines.size() > most) text += fmt::format("\n  and {} more", lines.size() - most);
  return text;
}

}  // namespace

Runtime::Runtime(Simulation& simulation, const System& system,
                 const std::vector<std::string>& phases)
    : simulation_(simulation),
      system_(system),
      phases_(simulation, phases),
      pauses_(simulation.cause("", "the program's pauses")) {}

Runtime::~Runtime() {
  for (const auto& thread : threads_) {
    if (thread->busy()) note_abandoned_thread();
  }
}

void Runtime::run(const Context::Task& task) {
  const Context::Task whole = [this, &task](Context& host) {
    task(host);
    program_time_ = host.now();
    started_tasks_ended_.wait_until(host, "the tasks in the background",
                                    [this] { return started_tasks_ == 0; });
    simulation_.agenda().wind_down();
  };
  idle_thread().begin(system_.node({Placement::host, 0}), whole, nullptr);
  simulation_.run();
  const std::string stuck = first_lines(unfinished_tasks());
  const std::string unread = first_lines(unread_messages());
  if (!stuck.empty()) {
    throw SimulationError("deadlock at " + with_prefix(to_seconds(simulation_.now()), "s") + ":" +
                          stuck + unread);
  }
  if (!unread.empty()) throw SimulationError("the program ended with messages left over:" + unread);
  simulation_.check_books();
}

// Those that only wait for their own tasks come last, because they are not the cause.
std::vector<std::string> Runtime::unfinished_tasks() const {
  std::vector<std::string> lines;
  for (const bool parents : {false, true}) {
    for (const auto& thread : threads_) {
      if (thread->busy() && thread->has_children() == parents) lines.push_back(thread->status());
    }
  }
  return lines;
}

std::vector<std::string> Runtime::unread_messages() const {
  std::vector<std::string> lines;
  for (const auto& [address, box] : mailboxes_) {
    const auto [placement, index, tag] = address;
    for (const Message& message : box.messages) {
      lines.push_back(fmt::format("{} did not receive what {} sent it {}",
                                  system_.node({placement, index}).name(),
                                  system_.node(message.sender).name(), Team::purpose_of(tag)));
    }
  }
  return lines;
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
