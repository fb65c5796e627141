#include "isa/riscv/process.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "isa/riscv/calls/task.hpp"
#include "isa/riscv/core.hpp"
#include "isa/riscv/loader.hpp"

namespace nearside::riscv {

struct Process::State {
  /// The breakpoint, and the call that is made from it.
  struct Control {
    std::optional<Address> breakpoint;
    bool is_at_breakpoint = false;
    std::optional<Hart> before_call;
    std::uint64_t result = 0;
  };

  State(std::shared_ptr<const Executable> program, Bytes address_space, Environment& environment,
        Timing& timing)
      : executable(std::move(program)),
        memory(address_space),
        task{memory, environment, timing, Descriptors(environment), {}},
        core(hart, memory, timing, environment) {}

  State(const State& original, Environment& environment, Timing& timing)
      : executable(original.executable),
        hart(original.hart),
        control(original.control),
        memory(original.memory),
        task{memory, environment, timing, Descriptors(original.task.descriptors, environment),
             original.task.state},
        core(hart, memory, timing, environment) {}

  Stop run(std::uint64_t budget) {
    while (!task.state.exit_code) {
      if (memory.take_watcher_request()) return Stop::watcher_asked;
      if (budget == 0) return Stop::budget_used;
      const std::uint64_t before = core.instructions();
      const Core::Pause pause =
          core.run(budget, control.breakpoint, std::exchange(control.is_at_breakpoint, false));
      budget -= core.instructions() - before;
      if (pause == Core::Pause::watcher_asked) return Stop::watcher_asked;
      if (pause == Core::Pause::breakpoint) return stop_at_breakpoint();
      if (pause == Core::Pause::system_call) serve_call();
    }
    return Stop::exited;
  }

  Stop stop_at_breakpoint() {
    control.is_at_breakpoint = true;
    if (control.before_call) {
      control.result = hart.registers[reg::a0];
      hart = *control.before_call;
      control.before_call.reset();
    }
    return Stop::breakpoint;
  }

  void serve_call() {
    CallArguments arguments;
    std::copy_n(&hart.registers[reg::a0], arguments.size(), arguments.begin());
    hart.registers[reg::a0] = task.serve(hart.registers[reg::a7], arguments);
    hart.reservation.reset();
    hart.pc += 4;
  }

  std::shared_ptr<const Executable> executable;
  Hart hart;
  Control control;
  Memory memory;
  Task task;
  Core core;
};

Process::Process(std::shared_ptr<const Executable> executable,
                 const std::vector<std::string>& arguments, Environment& environment,
                 Timing& timing, PageWatcher* watcher, const Limits& limits)
    : state_(std::make_unique<State>(std::move(executable), limits.address_space, environment,
                                     timing)) {
  state_->task.state.random_state = limits.seed;
  try {
    load_program(*state_->executable, arguments, state_->task, state_->hart);
  } catch (const Trap& trap) {
    throw GuestFault(trap.what());
  }
  state_->memory.set_watcher(watcher);
}

Process::Process(const Process& original, Environment& environment, Timing& timing,
                 PageWatcher* watcher)
    : state_(std::make_unique<State>(*original.state_, environment, timing)) {
  state_->memory.set_watcher(watcher);
}

Process::~Process() = default;

Stop Process::run(std::uint64_t most_instructions) {
  try {
    return state_->run(most_instructions);
  } catch (const Trap& trap) {
    throw GuestFault(fmt::format("{}, at {}", trap.what(), where()));
  }
}

int Process::exit_code() const {
  return state_->task.state.exit_code.value_or(0);
}

std::uint64_t Process::instructions() const {
  return state_->core.instructions();
}

Address Process::pc() const {
  return state_->hart.pc;
}

std::string Process::where() const {
  const Executable& executable = *state_->executable;
  const std::optional<std::string> function = executable.function_at(pc());
  std::string text = fmt::format("pc {:#x}", pc());
  if (function) text += " in " + *function;
  // Once a function has made a call of its own, ra points into the function itself. In a `call`, it
  // starts at the breakpoint, which called nothing.
  const Address back = state_->hart.registers[reg::ra];
  const std::optional<std::string> caller = executable.function_at(back - 1);
  if (caller && caller != function && back != state_->control.breakpoint)
    text += ", called from " + *caller;
  return text;
}

void Process::set_breakpoint(Address address) {
  State::Control& control = state_->control;
  if (control.breakpoint != address) control.is_at_breakpoint = false;
  control.breakpoint = address;
}

void Process::call(Address function, const std::vector<std::uint64_t>& arguments) {
  State::Control& control = state_->control;
  Hart& hart = state_->hart;
  if (!control.is_at_breakpoint || control.before_call || arguments.size() > 8)
    throw std::logic_error("a call needs a guest at its breakpoint, and at most eight arguments");
  control.before_call = hart;
  std::copy(arguments.begin(), arguments.end(), &hart.registers[reg::a0]);
  hart.registers[reg::ra] = hart.pc;
  hart.pc = function & ~Address{1};
}

std::uint64_t Process::result() const {
  return state_->control.result;
}

Address Process::allocate(std::uint64_t size) {
  const PageRange range =
      state_->memory.mappings().find_free(std::max<std::uint64_t>(pages_for(size), 1));
  state_->memory.map(range, Protection::readable(true));
  return range.address();
}

std::string Process::read(Address address, std::uint64_t size) {
  return state_->memory.read(address, size);
}

void Process::write(Address address, std::string_view bytes) {
  state_->task.deliver(address, bytes);
}

void Process::watch_again(std::uint64_t page) {
  state_->memory.watch_again(page);
}

}  // namespace nearside::riscv
