#include "isa/riscv/calls/task.hpp"

#include <limits>

namespace nearside::riscv {
namespace {

CallResult serve_linux_call(Task& task, std::uint64_t number, const CallArguments& arguments) {
  if (number > std::numeric_limits<std::underlying_type_t<Call>>::max()) return std::nullopt;
  for (const auto serve : {serve_descriptor_call, serve_path_call, serve_memory_call,
                           serve_time_call, serve_process_call}) {
    if (const CallResult result = serve(task, static_cast<Call>(number), arguments)) return result;
  }
  return std::nullopt;
}

std::uint64_t failure(Errno number) {
  return 0 - static_cast<std::uint64_t>(number);
}

}  // namespace

std::uint64_t Task::serve(std::uint64_t number, const CallArguments& arguments) {
  try {
    if (number < first_own_call) {
      if (const CallResult result = serve_linux_call(*this, number, arguments)) return *result;
    } else if (const auto result = environment.serve(number, arguments)) {
      return static_cast<std::uint64_t>(*result);
    }
  } catch (const CallError& error) {
    return failure(error.number);
  }
  environment.note_unknown_call(number);
  return failure(Errno::enosys);
}

void Task::deliver(Address address, std::string_view bytes) {
  if (bytes.empty()) return;
  memory.write(address, bytes);
  timing.overwritten(address, bytes.size());
}

std::string Task::random_bytes(std::size_t size) {
  std::string bytes(size, '\0');
  // A linear congruential generator with Knuth's constants, whose state is cheap to copy.
  for (char& byte : bytes) {
    state.random_state = (state.random_state * 6364136223846793005U) + 1442695040888963407U;
    byte = static_cast<char>(state.random_state >> 56U);
  }
  return bytes;
}

}  // namespace nearside::riscv
