// The calls that read a clock or wait. Every clock gives the simulated time since the run began.

#include "isa/riscv/calls/task.hpp"
#include "isa/riscv/hart.hpp"

namespace nearside::riscv {
namespace {

constexpr std::uint64_t nanosecond = 1000;
constexpr std::uint64_t microsecond = 1000 * nanosecond;
constexpr std::uint64_t whole_second = 1'000'000 * microsecond;

/// Linux's struct timespec and struct timeval.
struct SplitTime {
  std::uint64_t seconds = 0;
  std::uint64_t fraction = 0;
};

/// Linux's struct rusage.
struct Usage {
  SplitTime user_time;
  std::array<std::uint64_t, 16> not_counted{};
};

/// Linux's struct sysinfo.
struct SystemInformation {
  std::uint64_t uptime = 0;
  std::array<std::uint64_t, 3> loads{};
  std::uint64_t total_memory = 0;
  std::uint64_t free_memory = 0;
  std::array<std::uint64_t, 4> other_memory{};
  std::uint64_t processes = 1;
  std::array<std::uint64_t, 2> high_memory{};
  std::uint64_t memory_unit = 1;
};
static_assert(sizeof(SystemInformation) == 112);

SplitTime time_now(Task& task, std::uint64_t unit) {
  const std::uint64_t now = task.environment.now().value();
  return {now / whole_second, now % whole_second / unit};
}

void check_clock(std::uint64_t clock) {
  constexpr std::int32_t last_clock = 11;  // Negative ones are the CPU times of threads.
  require(static_cast<std::int32_t>(clock) <= last_clock, Errno::einval);
}

std::uint64_t wait_for(Task& task, Address address, bool is_absolute) {
  const auto time = task.get<SplitTime>(address);
  require(static_cast<std::int64_t>(time.seconds) >= 0 && time.fraction < whole_second / nanosecond,
          Errno::einval);
  if (time.seconds >= longest_duration.value() / whole_second)
    throw Trap("a wait of 100 days or more, which is longer than any run");
  const Duration wanted((time.seconds * whole_second) + (time.fraction * nanosecond));
  const Instant start = is_absolute ? task.environment.now() : Instant();
  if (wanted > start) task.environment.sleep(wanted - start);
  return 0;
}

/// With one thread there is nobody to wake, and nobody to be woken by.
std::uint64_t futex(Task& task, const CallArguments& arguments) {
  constexpr std::uint64_t wait = 0;
  constexpr std::uint64_t wake = 1;
  constexpr std::uint64_t wait_until = 9;
  constexpr std::uint64_t wake_some = 10;
  const auto [word, flagged_operation, expected, timeout, fifth, sixth] = arguments;
  const std::uint64_t operation = flagged_operation & 0x7fU;
  if (operation == wake || operation == wake_some) return 0;
  require(operation == wait || operation == wait_until, Errno::enosys);
  require(task.get<std::uint32_t>(word) == static_cast<std::uint32_t>(expected), Errno::eagain);
  if (timeout == 0) throw Trap("deadlock: the only thread waits on a futex");
  wait_for(task, timeout, operation == wait_until);
  throw CallError{Errno::etimedout};
}

std::uint64_t describe_system(Task& task, Address address) {
  const Mappings& mappings = task.memory.mappings();
  SystemInformation information;
  information.uptime = time_now(task, nanosecond).seconds;
  information.total_memory = mappings.most_pages() * guest_page_size;
  information.free_memory = information.total_memory - (mappings.mapped_pages() * guest_page_size);
  return task.put(address, information);
}

}  // namespace

CallResult serve_time_call(Task& task, Call call, const CallArguments& arguments) {
  const auto [first, second, third, fourth, fifth, sixth] = arguments;
  switch (call) {
    case Call::clock_gettime:
      check_clock(first);
      return task.put(second, time_now(task, nanosecond));
    case Call::clock_getres:
      check_clock(first);
      return second == 0 ? 0 : task.put(second, SplitTime{0, 1});
    case Call::gettimeofday:
      if (second != 0) task.put(second, std::uint64_t{0});  // The time zone is UTC.
      return first == 0 ? 0 : task.put(first, time_now(task, microsecond));
    case Call::times: {
      const std::uint64_t ticks =
          task.environment.now().value() / (whole_second / clock_ticks_per_second);
      if (first != 0) task.put(first, std::array<std::uint64_t, 4>{ticks});
      return ticks;
    }
    case Call::getrusage: {
      const bool of_children = static_cast<std::int32_t>(first) < 0;
      return task.put(second, of_children ? Usage{} : Usage{time_now(task, microsecond)});
    }
    case Call::sysinfo:
      return describe_system(task, first);
    case Call::nanosleep:
      return wait_for(task, first, false);
    case Call::clock_nanosleep:
      check_clock(first);
      return wait_for(task, third, (second & 1U) != 0);
    case Call::futex:
      return futex(task, arguments);
    default:
      return std::nullopt;
  }
}

}  // namespace nearside::riscv
