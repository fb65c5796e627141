#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <map>
#include <optional>
#include <string>

#include "isa/riscv/calls/descriptors.hpp"
#include "isa/riscv/calls/numbers.hpp"
#include "isa/riscv/memory.hpp"
#include "isa/riscv/timing.hpp"

namespace nearside::riscv {

/// Nothing, if the function that was asked does not serve that call.
using CallResult = std::optional<std::uint64_t>;

inline constexpr std::uint32_t process_id = 100;
inline constexpr std::uint32_t user_id = 1000;
inline constexpr std::uint64_t clock_ticks_per_second = 100;

/// Linux's struct sigaction.
struct SignalAction {
  Address handler = 0;
  std::uint64_t flags = 0;
  std::uint64_t mask = 0;
};

/// What Linux remembers of a process, apart from its memory and its files.
struct TaskState {
  std::string directory = "/";
  Address heap_start = 0;
  Address heap_end = 0;
  std::uint64_t random_state = 0;
  std::uint64_t blocked_signals = 0;
  std::uint64_t pending_signals = 0;
  std::map<std::uint32_t, SignalAction> signal_actions;
  std::optional<int> exit_code;
};

/// A process as its system calls see it.
struct Task {
  Memory& memory;
  Environment& environment;
  Timing& timing;
  Descriptors descriptors;
  TaskState state;

  /// Gives what goes in a0. Throws a Trap if the call ends the guest by force.
  std::uint64_t serve(std::uint64_t number, const CallArguments& arguments);

  /// The structures that pass this way have no padding, and are laid out as the guest's are.
  template <class Value>
  Value get(Address address) {
    Value value;
    std::memcpy(static_cast<void*>(&value), memory.read(address, sizeof value).data(),
                sizeof value);
    return value;
  }
  /// Gives 0, the result of most calls that end with this.
  template <class Value>
  std::uint64_t put(Address address, const Value& value) {
    static_assert(std::has_unique_object_representations_v<Value>);
    memory.write(address, {reinterpret_cast<const char*>(&value), sizeof value});
    return 0;
  }
  /// Writes bytes that come from a device, and so pass the caches by.
  void deliver(Address address, std::string_view bytes);
  std::string random_bytes(std::size_t size);
};

inline void require(bool holds, Errno otherwise) {
  if (!holds) throw CallError{otherwise};
}

CallResult serve_descriptor_call(Task& task, Call call, const CallArguments& arguments);
CallResult serve_path_call(Task& task, Call call, const CallArguments& arguments);
CallResult serve_memory_call(Task& task, Call call, const CallArguments& arguments);
CallResult serve_time_call(Task& task, Call call, const CallArguments& arguments);
CallResult serve_process_call(Task& task, Call call, const CallArguments& arguments);

}  // namespace nearside::riscv
