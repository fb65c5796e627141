// The calls about the process itself: who it is, its limits, its signals and its end.

#include <fmt/format.h>

#include <algorithm>

#include "isa/riscv/calls/task.hpp"
#include "isa/riscv/hart.hpp"

namespace nearside::riscv {
namespace {

constexpr std::uint32_t last_signal = 64;
constexpr std::uint32_t abort_signal = 6;
constexpr std::uint32_t kill_signal = 9;
constexpr Address ignoring_handler = 1;  // SIG_IGN

constexpr std::uint64_t signal_bit(std::uint32_t signal) {
  return std::uint64_t{1} << ((signal - 1) % last_signal);
}

/// Ends the guest if a signal is due that it does not ignore.
void take_signals(TaskState& state) {
  // SIGCHLD, SIGCONT, SIGURG and SIGWINCH.
  constexpr std::uint64_t harmless =
      signal_bit(17) | signal_bit(18) | signal_bit(23) | signal_bit(28);
  const std::uint64_t due = state.pending_signals & ~state.blocked_signals & ~harmless;
  state.pending_signals &= state.blocked_signals;
  for (std::uint32_t signal = 1; signal <= last_signal; ++signal) {
    if ((due & signal_bit(signal)) == 0) continue;
    const Address handler = state.signal_actions[signal].handler;
    if (handler == ignoring_handler) continue;
    throw Trap(fmt::format("killed by signal {}{}{}", signal,
                           signal == abort_signal ? " (SIGABRT, as from abort or assert)" : "",
                           handler != 0 ? ", since handlers are never run" : ""));
  }
}

std::uint64_t send_signal(Task& task, std::uint64_t target, std::uint64_t signal) {
  const auto id = static_cast<std::uint32_t>(target);
  require(id == process_id || id == 0, Errno::esrch);
  require(signal <= last_signal, Errno::einval);
  if (signal != 0) task.state.pending_signals |= signal_bit(static_cast<std::uint32_t>(signal));
  take_signals(task.state);
  return 0;
}

std::uint64_t exchange_action(Task& task, std::uint64_t signal, Address wanted, Address old) {
  require(signal != 0 && signal <= last_signal && (signal != kill_signal || wanted == 0),
          Errno::einval);
  SignalAction& action = task.state.signal_actions[static_cast<std::uint32_t>(signal)];
  const SignalAction before = action;
  if (wanted != 0) action = task.get<SignalAction>(wanted);
  return old == 0 ? 0 : task.put(old, before);
}

std::uint64_t exchange_mask(Task& task, std::uint64_t how, Address wanted, Address old) {
  const std::uint64_t before = task.state.blocked_signals;
  if (wanted != 0) {
    const auto given = task.get<std::uint64_t>(wanted);
    const std::array masks{before | given, before & ~given, given};
    require(how < masks.size(), Errno::einval);
    task.state.blocked_signals = masks[how] & ~signal_bit(kill_signal);
  }
  take_signals(task.state);
  return old == 0 ? 0 : task.put(old, before);
}

/// A new limit is accepted, and changes nothing.
std::uint64_t tell_limit(Task& task, std::uint64_t resource, Address address) {
  constexpr std::uint64_t stack = 3;
  constexpr std::uint64_t open_files = 7;
  constexpr std::uint64_t address_space = 9;
  require(resource < 16, Errno::einval);
  std::uint64_t limit = ~std::uint64_t{0};
  if (resource == stack) limit = layout::stack_size;
  if (resource == open_files) limit = Descriptors::most;
  if (resource == address_space) limit = task.memory.mappings().most_pages() * guest_page_size;
  return address == 0 ? 0 : task.put(address, std::array{limit, limit});
}

std::uint64_t tell_system_name(Task& task, Address address) {
  std::string fields;
  for (std::string text : {"Linux", "nearside", "6.1.0", "#1", "riscv64", "(none)"}) {
    text.resize(65);
    fields += text;
  }
  task.memory.write(address, fields);
  return 0;
}

std::uint64_t fill_randomly(Task& task, Address buffer, std::uint64_t size) {
  constexpr std::uint64_t most_at_once = std::uint64_t{32} << 20U;
  const std::uint64_t given =
      task.memory.accessible(buffer, std::min(size, most_at_once), Access::write);
  require(given != 0 || size == 0, Errno::efault);
  task.memory.write(buffer, task.random_bytes(given));
  return given;
}

}  // namespace

CallResult serve_process_call(Task& task, Call call, const CallArguments& arguments) {
  const auto [first, second, third, fourth, fifth, sixth] = arguments;
  switch (call) {
    case Call::exit:
    case Call::exit_group:
      task.descriptors.close_all();
      task.state.exit_code = static_cast<int>(first & 0xffU);
      return 0;
    case Call::getpid:
    case Call::gettid:
    case Call::set_tid_address:
      return process_id;
    case Call::getppid:
      return 1;
    case Call::getuid:
    case Call::geteuid:
    case Call::getgid:
    case Call::getegid:
      return user_id;
    case Call::umask:
      return 022;
    case Call::uname:
      return tell_system_name(task, first);
    case Call::prlimit64:
      return tell_limit(task, second, fourth);
    case Call::getrandom:
      return fill_randomly(task, first, second);
    case Call::sched_getaffinity:
      require(second >= sizeof(std::uint64_t), Errno::einval);
      task.put(third, std::uint64_t{1});
      return sizeof(std::uint64_t);
    case Call::kill:
    case Call::tkill:
      return send_signal(task, first, second);
    case Call::tgkill:
      return send_signal(task, second, third);
    case Call::rt_sigaction:
      return exchange_action(task, first, second, third);
    case Call::rt_sigprocmask:
      return exchange_mask(task, first, second, third);
    case Call::sigaltstack:
    case Call::set_robust_list:
    case Call::sched_yield:
      return 0;
    case Call::rseq:  // glibc tries it, and does without.
      throw CallError{Errno::enosys};
    default:
      return std::nullopt;
  }
}

}  // namespace nearside::riscv
