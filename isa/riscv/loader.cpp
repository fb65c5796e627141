#include "isa/riscv/loader.hpp"

#include <elf.h>
#include <fmt/format.h>

#include <utility>

namespace nearside::riscv {
namespace {

/// A bit for each letter.
constexpr std::uint64_t extension_bits(std::string_view letters) {
  std::uint64_t bits = 0;
  for (const char letter : letters) bits |= std::uint64_t{1} << (letter - 'a');
  return bits;
}

void load_segments(const Executable& executable, Memory& memory) {
  for (const Executable::Segment& segment : executable.segments()) {
    const PageRange range = PageRange::holding(segment.address, segment.size);
    // Its first page may be the last of the segment before, and then allows what either does.
    const Protection before = memory.mappings().protection_of(range.first).value_or(Protection{});
    Protection protection = Protection::readable(segment.is_writable, segment.is_executable);
    memory.protect(range, Protection::readable(true));
    memory.write(segment.address, executable.content(segment));
    memory.protect(range, protection);
    protection.accesses |= before.accesses;
    memory.protect({range.first, range.first + 1}, protection);
  }
}

/// Gives the stack pointer.
Address build_stack(const Executable& executable, const std::vector<std::string>& arguments,
                    Task& task) {
  Address top = layout::stack_top;
  const auto push = [&](std::string_view bytes) {
    if (bytes.size() + (layout::stack_top - top) > layout::stack_size / 4)
      throw Trap("the program's arguments take more than a quarter of its stack");
    top -= bytes.size();
    task.memory.write(top, bytes);
    return top;
  };
  const Address random_bytes = push(task.random_bytes(16));
  std::vector<std::uint64_t> words{arguments.size()};
  for (const std::string& argument : arguments) words.push_back(push(argument + '\0'));
  words.insert(words.end(), {0, 0});  // The end of the arguments, and of an empty environment.

  const Executable::HeaderTable& headers = executable.header_table();
  const std::initializer_list<std::pair<std::uint64_t, std::uint64_t>> auxiliary{
      {AT_PHDR, headers.address},
      {AT_PHENT, headers.entry_size},
      {AT_PHNUM, headers.count},
      {AT_PAGESZ, guest_page_size},
      {AT_ENTRY, executable.entry()},
      {AT_UID, user_id},
      {AT_EUID, user_id},
      {AT_GID, user_id},
      {AT_EGID, user_id},
      {AT_SECURE, 0},
      {AT_HWCAP, extension_bits("imafdc")},
      {AT_CLKTCK, clock_ticks_per_second},
      {AT_RANDOM, random_bytes},
      {AT_NULL, 0}};
  for (const auto& [key, value] : auxiliary) words.insert(words.end(), {key, value});

  const std::size_t size = words.size() * sizeof words.front();
  top -= (top - size) % 16;
  return push({reinterpret_cast<const char*>(words.data()), size});
}

}  // namespace

void load_program(const Executable& executable, const std::vector<std::string>& arguments,
                  Task& task, Hart& hart) {
  try {
    load_segments(executable, task.memory);
    task.memory.map(PageRange::holding(layout::stack_bottom, layout::stack_size),
                    Protection::readable(true, executable.needs_executable_stack()));
  } catch (const CallError&) {
    Bytes needed(layout::stack_size);
    for (const Executable::Segment& segment : executable.segments()) needed += Bytes(segment.size);
    const Bytes limit(task.memory.mappings().most_pages() * guest_page_size);
    throw Trap(
        fmt::format("the program and its stack take {}, and do not fit an address space of {}",
                    to_text(needed), to_text(limit)));
  }
  const Executable::Segment& last = executable.segments().back();
  task.state.heap_start = pages_for(last.address + last.size) * guest_page_size;
  task.state.heap_end = task.state.heap_start;
  hart.registers[reg::sp] = build_stack(executable, arguments, task);
  hart.pc = executable.entry();
}

}  // namespace nearside::riscv
