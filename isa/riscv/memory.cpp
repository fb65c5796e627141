#include "isa/riscv/memory.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "isa/riscv/hart.hpp"

namespace nearside::riscv {
namespace {

/// Decoded code is eight times the size of its page, so only this much is kept.
constexpr std::size_t most_code_pages = 2048;
/// Further down in the gap below the stack, an access has more likely run past the end of a
/// mapping.
constexpr Address lowest_overflow = (layout::mappings_top + layout::stack_bottom) / 2;

Trap bad_access(Address address, Access access, std::optional<Protection> protection) {
  const char* verb = access == Access::write ? "store to" : "load from";
  const char* cause = "is not mapped";
  if (protection) cause = protection->allows(Access::read) ? "is read-only" : "allows no access";
  if (access == Access::fetch) {
    verb = "jump to";
    if (protection) cause = "is not executable";
  } else if (!protection && address >= lowest_overflow && address < layout::stack_bottom) {
    return Trap{fmt::format("stack overflow: {} {:#x}, beyond the stack's {} MiB", verb, address,
                            layout::stack_size >> 20U)};
  }
  return Trap{fmt::format("{} {:#x}, which {}", verb, address, cause)};
}

std::uint64_t part_in_page(Address address, std::uint64_t size) {
  return std::min(size, guest_page_size - (address % guest_page_size));
}

}  // namespace

Memory::Memory(const Memory& original) : mappings_(original.mappings_), pages_(original.pages_) {
  original.writable_ = {};
}

void Memory::set_watcher(PageWatcher* watcher) {
  watcher_ = watcher;
  for (auto& [number, page] : pages_) {
    page.told_of_read = page.told_of_write = page.was_ever_told = false;
    evict(number);
  }
}

void Memory::watch_again(std::uint64_t page) {
  const auto found = pages_.find(page);
  if (found == pages_.end()) return;
  found->second.told_of_read = found->second.told_of_write = false;
  evict(page);
}

void Memory::map(PageRange range, Protection protection) {
  mappings_.set(range, protection);
  discard(range);
}

void Memory::unmap(PageRange range) {
  mappings_.remove(range);
  discard(range);
}

void Memory::protect(PageRange range, Protection protection) {
  mappings_.set(range, protection);
  for (const std::uint64_t number : touched_in(range)) {
    pages_.at(number).protection = protection;
    evict(number);
  }
}

void Memory::discard(PageRange range) {
  for (const std::uint64_t number : touched_in(range)) {
    const bool was_told = pages_.at(number).was_ever_told;
    pages_.erase(number);
    evict(number);
    if (was_told) watcher_->discard(number);
  }
}

void Memory::move(PageRange from, std::uint64_t to) {
  for (const std::uint64_t number : touched_in(from)) {
    Page& source = pages_.at(number);
    if (!source.frame) continue;
    tell_watcher(number, source, false);
    std::shared_ptr<Frame> frame = std::move(source.frame);
    discard({number, number + 1});
    const std::uint64_t target_number = to + (number - from.first);
    Page& target = pages_[target_number];
    target.protection = mappings_.protection_of(target_number).value_or(Protection{});
    tell_watcher(target_number, target, true);
    target.frame = std::move(frame);
    evict(target_number);
  }
}

std::uint64_t Memory::load(Address address, std::size_t size, Access access) {
  std::uint64_t value = 0;
  copy_out(address, reinterpret_cast<char*>(&value), size, access);
  return value;
}

void Memory::store(Address address, std::size_t size, std::uint64_t value) {
  copy_in(address, reinterpret_cast<const char*>(&value), size);
}

CodePage& Memory::code_at(Address pc) {
  if (executable_.entry_for(pc).page != page_of(pc)) {
    const Page& page = touch(pc, Access::fetch);
    if (!page.frame) throw Trap(fmt::format("jump to {:#x}, where there is no code", pc));
    executable_.insert(page_of(pc), page.frame.get(), pages_.size());
  }
  Frame& frame = *executable_.entry_for(pc).frame;
  if (frame.code_is_current) return *frame.code;
  if (frame.code) {
    frame.code->fill({});
  } else {
    if (++code_pages_ % most_code_pages == 0) drop_code();
    frame.code = std::make_unique<CodePage>();
  }
  frame.code_is_current = true;
  writable_.evict(page_of(pc));
  return *frame.code;
}

void Memory::forget_instruction(Address pc) {
  const auto found = pages_.find(page_of(pc));
  if (found == pages_.end()) return;
  const Frame* frame = found->second.frame.get();
  if (frame != nullptr && frame->code) (*frame->code)[slot_of(pc)] = {};
}

std::uint64_t Memory::accessible(Address address, std::uint64_t size, Access access) const {
  const std::uint64_t pages = mappings_.leading_pages(PageRange::holding(address, size), access);
  return pages == 0 ? 0 : std::min(size, (pages * guest_page_size) - (address % guest_page_size));
}

std::string Memory::read(Address address, std::uint64_t size) {
  if (accessible(address, size, Access::read) < size) throw CallError{Errno::efault};
  std::string bytes(size, '\0');
  copy_out(address, bytes.data(), size, Access::read);
  return bytes;
}

void Memory::write(Address address, std::string_view bytes) {
  if (accessible(address, bytes.size(), Access::write) < bytes.size())
    throw CallError{Errno::efault};
  copy_in(address, bytes.data(), bytes.size());
}

Memory::Page& Memory::touch(Address address, Access access) {
  const std::uint64_t number = page_of(address);
  auto found = pages_.find(number);
  if (found == pages_.end()) {
    const std::optional<Protection> protection = mappings_.protection_of(number);
    if (!protection) throw bad_access(address, access, protection);
    found = pages_.emplace(number, Page{nullptr, *protection}).first;
  }
  Page& page = found->second;
  if (!page.protection.allows(access)) throw bad_access(address, access, page.protection);
  tell_watcher(number, page, access == Access::write);
  return page;
}

void Memory::tell_watcher(std::uint64_t number, Page& page, bool writes) {
  bool& told = writes ? page.told_of_write : page.told_of_read;
  if (watcher_ == nullptr || told) return;
  told = page.was_ever_told = true;
  if (watcher_->touch(number, writes, !page.frame)) watcher_asked_ = true;
}

void Memory::copy_out(Address address, char* to, std::uint64_t size, Access access) {
  static const Frame blank{};
  for (std::uint64_t done = 0; done < size;) {
    const Address at = address + done;
    const Page& page = touch(at, access);
    const Frame* frame = page.frame ? page.frame.get() : &blank;
    readable_.insert(page_of(at), frame, pages_.size());
    const std::uint64_t part = part_in_page(at, size - done);
    std::memcpy(to + done, frame->bytes.data() + (at % guest_page_size), part);
    done += part;
  }
}

void Memory::copy_in(Address address, const char* from, std::uint64_t size) {
  for (std::uint64_t done = 0; done < size;) {
    const Address at = address + done;
    const std::uint64_t part = part_in_page(at, size - done);
    std::memcpy(own_frame(at).bytes.data() + (at % guest_page_size), from + done, part);
    done += part;
  }
}

Memory::Frame& Memory::own_frame(Address address) {
  std::shared_ptr<Frame>& frame = touch(address, Access::write).frame;
  if (frame.use_count() != 1) {
    auto own = std::make_shared<Frame>();
    if (frame) own->bytes = frame->bytes;
    frame = std::move(own);
    evict(page_of(address));
  }
  frame->code_is_current = false;
  writable_.insert(page_of(address), frame.get(), pages_.size());
  return *frame;
}

void Memory::drop_code() {
  for (auto& [number, page] : pages_) {
    if (!page.frame) continue;
    page.frame->code.reset();
    page.frame->code_is_current = false;
  }
}

void Memory::evict(std::uint64_t page) {
  readable_.evict(page);
  writable_.evict(page);
  executable_.evict(page);
}

std::vector<std::uint64_t> Memory::touched_in(PageRange range) const {
  std::vector<std::uint64_t> numbers;
  if (range.count() <= pages_.size()) {
    for (std::uint64_t number = range.first; number < range.end; ++number) {
      if (pages_.count(number) != 0) numbers.push_back(number);
    }
    return numbers;
  }
  for (const auto& [number, page] : pages_) {
    if (number >= range.first && number < range.end) numbers.push_back(number);
  }
  std::sort(numbers.begin(), numbers.end());
  return numbers;
}

}  // namespace nearside::riscv
