// The calls that shape the address space.

#include <algorithm>

#include "isa/riscv/calls/task.hpp"

namespace nearside::riscv {
namespace {

namespace map_flag {
constexpr std::uint64_t shared = 0x1;
constexpr std::uint64_t is_private = 0x2;
constexpr std::uint64_t fixed = 0x10;
constexpr std::uint64_t anonymous = 0x20;
constexpr std::uint64_t fixed_if_free = 0x10'0000;
}  // namespace map_flag

constexpr std::uint64_t remap_may_move = 1;
constexpr std::uint32_t advice_not_needed = 4;

Protection protection_from(std::uint64_t bits) {
  return {static_cast<std::uint8_t>(bits & 7U)};
}

PageRange aligned_range(Address address, std::uint64_t size) {
  require(address % guest_page_size == 0, Errno::einval);
  return PageRange::holding(address, size);
}

bool is_all_mapped(const Memory& memory, PageRange range) {
  return memory.mappings().mapped_in(range) == range.count();
}

bool is_free(const Memory& memory, PageRange range) {
  return range.end <= page_of(layout::mappings_top) && memory.mappings().mapped_in(range) == 0;
}

/// It fails by giving the old end.
Address move_heap_end(Task& task, Address wanted) {
  TaskState& state = task.state;
  if (wanted < state.heap_start) return state.heap_end;
  const PageRange change{pages_for(std::min(wanted, state.heap_end)),
                         pages_for(std::max(wanted, state.heap_end))};
  try {
    if (wanted < state.heap_end) {
      task.memory.unmap(change);
    } else {
      require(is_free(task.memory, change), Errno::enomem);
      task.memory.map(change, Protection::readable(true));
    }
  } catch (const CallError&) {
    return state.heap_end;
  }
  return state.heap_end = wanted;
}

PageRange place_mapping(const Memory& memory, Address hint, std::uint64_t size,
                        std::uint64_t flags) {
  if ((flags & (map_flag::fixed | map_flag::fixed_if_free)) == 0) {
    const PageRange hinted{page_of(hint), page_of(hint) + pages_for(size)};
    if (hint >= layout::mappings_bottom && is_free(memory, hinted)) return hinted;
    return memory.mappings().find_free(hinted.count());
  }
  const PageRange range = aligned_range(hint, size);
  require(hint >= layout::mappings_bottom, Errno::enomem);
  require((flags & map_flag::fixed_if_free) == 0 || memory.mappings().mapped_in(range) == 0,
          Errno::eexist);
  return range;
}

/// A file is read in at once, so nothing that is stored there could find its way back.
Address map_memory(Task& task, const CallArguments& arguments) {
  const auto [hint, size, accesses, flags, descriptor, offset] = arguments;
  const Protection protection = protection_from(accesses);
  require(size != 0 && offset % guest_page_size == 0 &&
              (flags & (map_flag::shared | map_flag::is_private)) != 0,
          Errno::einval);
  const PageRange range = place_mapping(task.memory, hint, size, flags);
  if ((flags & map_flag::anonymous) != 0) {
    task.memory.map(range, protection);
    return range.address();
  }
  const OpenFile& open = task.descriptors.at(descriptor);
  require(open.reads, Errno::eacces);
  require(open.file->type() == File::Type::regular &&
              ((flags & map_flag::shared) == 0 || !protection.allows(Access::write)),
          Errno::enodev);
  task.memory.map(range, Protection::readable(true));
  try {
    if (offset < open.file->size())
      task.deliver(range.address(), open.file->read(offset, range.count() * guest_page_size));
    task.memory.protect(range, protection);
  } catch (const CallError&) {
    task.memory.unmap(range);
    throw;
  }
  return range.address();
}

Address remap(Memory& memory, PageRange old, std::uint64_t count, std::uint64_t flags) {
  require(old.count() != 0 && count != 0 && (flags & ~remap_may_move) == 0, Errno::einval);
  require(is_all_mapped(memory, old), Errno::efault);
  if (count <= old.count()) {
    memory.unmap({old.first + count, old.end});
    return old.address();
  }
  const Protection protection = memory.mappings().protection_of(old.first).value_or(Protection{});
  const PageRange growth{old.end, old.first + count};
  if (is_free(memory, growth)) {
    memory.map(growth, protection);
    return old.address();
  }
  require((flags & remap_may_move) != 0, Errno::enomem);
  const PageRange moved = memory.mappings().find_free(count);
  memory.map(moved, protection);
  memory.move(old, moved.first);
  memory.unmap(old);
  return moved.address();
}

void advise(Memory& memory, PageRange range, std::uint32_t advice) {
  require(is_all_mapped(memory, range), Errno::enomem);
  // Pages that cannot be written may be a file's, which must keep their content.
  if (advice == advice_not_needed &&
      memory.mappings().leading_pages(range, Access::write) == range.count())
    memory.discard(range);
}

}  // namespace

CallResult serve_memory_call(Task& task, Call call, const CallArguments& arguments) {
  const auto [address, size, third, fourth, fifth, sixth] = arguments;
  Memory& memory = task.memory;
  switch (call) {
    case Call::brk:
      return move_heap_end(task, address);
    case Call::mmap:
      return map_memory(task, arguments);
    case Call::munmap:
      require(size != 0 && size <= layout::stack_top, Errno::einval);
      memory.unmap(aligned_range(address, size));
      return 0;
    case Call::mremap:
      return remap(memory, aligned_range(address, size), pages_for(third), fourth);
    case Call::mprotect:
      require(is_all_mapped(memory, aligned_range(address, size)), Errno::enomem);
      memory.protect(aligned_range(address, size), protection_from(third));
      return 0;
    case Call::madvise:
      advise(memory, aligned_range(address, size), static_cast<std::uint32_t>(third));
      return 0;
    case Call::riscv_flush_icache:  // Fetches always see the latest stores.
      return 0;
    default:
      return std::nullopt;
  }
}

}  // namespace nearside::riscv
