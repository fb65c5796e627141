// The calls on a file that is open.

#include <algorithm>
#include <limits>

#include "isa/riscv/calls/open_flags.hpp"
#include "isa/riscv/calls/task.hpp"

namespace nearside::riscv {
namespace {

/// A longer read or write is cut short, as one of 2 GiB is by Linux.
constexpr std::uint64_t longest_transfer = std::uint64_t{1} << 30U;
constexpr std::uint64_t largest_offset = std::numeric_limits<std::int64_t>::max();

/// Linux's struct iovec.
struct Buffer {
  Address address = 0;
  std::uint64_t size = 0;
};
using Buffers = std::vector<Buffer>;

Buffers buffers_at(Task& task, Address list, std::uint64_t count) {
  require(count <= 1024, Errno::einval);
  Buffers buffers;
  for (std::uint64_t index = 0; index < count; ++index)
    buffers.push_back(task.get<Buffer>(list + (index * sizeof(Buffer))));
  return buffers;
}

/// Shortens the buffers to what comes before the first bad address, and gives their whole size.
std::uint64_t fit(Buffers& buffers, const Memory& memory, Access access) {
  std::uint64_t total = 0;
  bool is_cut = false;
  for (Buffer& buffer : buffers) {
    const std::uint64_t wanted = is_cut ? 0 : std::min(buffer.size, longest_transfer - total);
    buffer.size = memory.accessible(buffer.address, wanted, access);
    is_cut = is_cut || buffer.size < wanted;
    total += buffer.size;
  }
  require(total != 0 || !is_cut, Errno::efault);
  return total;
}

void check_offset(const File& file, std::optional<std::uint64_t> offset) {
  require(file.type() != File::Type::directory, Errno::eisdir);
  if (!offset) return;
  require(file.type() != File::Type::pipe, Errno::espipe);
  require(*offset <= largest_offset, Errno::einval);
}

std::uint64_t read_into(Task& task, std::uint64_t descriptor, Buffers buffers,
                        std::optional<std::uint64_t> offset = std::nullopt) {
  OpenFile& open = task.descriptors.at(descriptor);
  require(open.reads, Errno::ebadf);
  check_offset(*open.file, offset);
  const std::uint64_t size = fit(buffers, task.memory, Access::write);
  if (size == 0) return 0;
  const std::uint64_t start = offset.value_or(open.position);
  const std::string bytes = (open.flags & open_flag::direct) != 0
                                ? open.file->read_direct(start, size)
                                : open.file->read(start, size);
  std::string_view rest = bytes;
  for (const Buffer& buffer : buffers) {
    const std::string_view part = rest.substr(0, buffer.size);
    task.deliver(buffer.address, part);
    rest.remove_prefix(part.size());
  }
  if (!offset) open.position += bytes.size();
  return bytes.size();
}

/// `more_flags` are O_ flags that hold for this write alone.
std::uint64_t write_from(Task& task, std::uint64_t descriptor, Buffers buffers,
                         std::optional<std::uint64_t> offset = std::nullopt,
                         std::uint32_t more_flags = 0) {
  OpenFile& open = task.descriptors.at(descriptor);
  const auto has = [flags = open.flags | more_flags](std::uint32_t flag) {
    return (flags & flag) != 0;
  };
  require(open.writes, Errno::ebadf);
  check_offset(*open.file, offset);
  const std::uint64_t size = fit(buffers, task.memory, Access::read);
  if (size == 0) return 0;
  const std::uint64_t start =
      has(open_flag::append) ? open.file->size() : offset.value_or(open.position);
  require(start <= largest_offset - size, Errno::efbig);
  std::string bytes = task.memory.read(buffers.front().address, buffers.front().size);
  for (std::size_t index = 1; index < buffers.size(); ++index)
    bytes += task.memory.read(buffers[index].address, buffers[index].size);
  open.file->write(start, bytes);
  if (has(open_flag::full_sync | open_flag::data_sync))
    open.file->sync(has(open_flag::full_sync) ? File::Sync::all : File::Sync::data);
  if (!offset) open.position = start + size;
  return size;
}

/// For preadv2 and pwritev2, -1 means the file's position.
std::optional<std::uint64_t> offset_if_any(std::uint64_t offset) {
  return offset == std::numeric_limits<std::uint64_t>::max() ? std::nullopt : std::optional(offset);
}

/// The O_ flags that do what their RWF_ flags do.
std::uint32_t as_open_flags(std::uint32_t flags) {
  constexpr std::uint32_t high_priority = 1;
  constexpr std::uint32_t data_sync = 2;
  constexpr std::uint32_t full_sync = 4;
  constexpr std::uint32_t append = 16;
  require((flags & ~(high_priority | data_sync | full_sync | append)) == 0, Errno::eopnotsupp);
  return ((flags & data_sync) != 0 ? open_flag::data_sync : 0) |
         ((flags & full_sync) != 0 ? open_flag::full_sync : 0) |
         ((flags & append) != 0 ? open_flag::append : 0);
}

std::uint64_t advise(OpenFile& open, std::uint64_t offset, std::uint64_t size,
                     std::uint32_t advice) {
  require(open.file->type() != File::Type::pipe, Errno::espipe);
  require(size <= largest_offset && advice <= static_cast<std::uint32_t>(File::Advice::no_reuse),
          Errno::einval);
  // Advice is only about what has been read ahead, which O_DIRECT would never use.
  if ((open.flags & open_flag::direct) == 0)
    open.file->advise(static_cast<File::Advice>(advice), offset, size == 0 ? largest_offset : size);
  return 0;
}

std::uint64_t read_ahead(OpenFile& open, std::uint64_t offset, std::uint64_t size) {
  require(open.reads, Errno::ebadf);
  require(open.file->type() == File::Type::regular, Errno::einval);
  return advise(open, offset, size, static_cast<std::uint32_t>(File::Advice::will_need));
}

std::uint64_t seek(OpenFile& open, std::uint64_t offset, std::uint32_t origin) {
  require(open.file->type() != File::Type::pipe, Errno::espipe);
  const std::array<std::uint64_t, 3> origins{0, open.position, open.file->size()};
  require(origin < origins.size() && origins[origin] + offset <= largest_offset, Errno::einval);
  return open.position = origins[origin] + offset;
}

std::uint64_t resize(OpenFile& open, std::uint64_t size) {
  require(open.writes && size <= largest_offset, Errno::einval);
  open.file->resize(size);
  return 0;
}

/// Linux's struct linux_dirent64.
std::string directory_record(const File::Entry& entry, std::uint64_t next_position) {
  constexpr std::size_t name_offset = 19;
  const auto length = static_cast<std::uint16_t>((name_offset + entry.name.size() + 8) / 8 * 8);
  std::string record(name_offset, '\0');
  std::memcpy(record.data(), &entry.inode, 8);
  std::memcpy(&record[8], &next_position, 8);
  std::memcpy(&record[16], &length, 2);
  record[18] = static_cast<char>(type_code(entry.type));
  record += entry.name;
  record.resize(length);
  return record;
}

std::uint64_t list_directory(Task& task, OpenFile& open, Address buffer, std::uint32_t size) {
  require(open.file->type() == File::Type::directory, Errno::enotdir);
  std::vector<File::Entry> entries = open.file->entries();
  // readdir skips an entry whose inode is 0.
  const std::uint64_t inode = std::max<std::uint64_t>(open.file->inode(), 1);
  entries.insert(entries.begin(),
                 {{".", File::Type::directory, inode}, {"..", File::Type::directory, inode}});
  std::string records;
  std::uint64_t position = open.position;
  for (; position < entries.size(); ++position) {
    const std::string record = directory_record(entries[position], position + 1);
    if (records.size() + record.size() > size) break;
    records += record;
  }
  require(!records.empty() || position >= entries.size(), Errno::einval);
  task.memory.write(buffer, records);
  open.position = position;
  return records.size();
}

std::uint64_t duplicate_as(Task& task, std::uint64_t original, std::uint32_t descriptor) {
  task.descriptors.duplicate(original, descriptor);
  return descriptor;
}

std::uint64_t control(Task& task, std::uint64_t descriptor, std::uint32_t command,
                      std::uint64_t argument) {
  enum class Command : std::uint16_t {
    duplicate = 0,
    get_descriptor_flags = 1,
    set_descriptor_flags = 2,
    get_flags = 3,
    set_flags = 4,
    duplicate_until_exec = 1030,
  };
  OpenFile& open = task.descriptors.at(descriptor);
  const auto is = [command](Command wanted) { return command == static_cast<unsigned>(wanted); };
  if (is(Command::duplicate) || is(Command::duplicate_until_exec)) {
    require(argument < Descriptors::most, Errno::einval);
    return duplicate_as(task, descriptor,
                        task.descriptors.lowest_free(static_cast<std::uint32_t>(argument)));
  }
  if (is(Command::get_flags)) {
    const std::uint32_t writing = open.reads ? open_flag::read_write : open_flag::write_only;
    return (open.writes ? writing : 0) | open.flags;
  }
  if (is(Command::set_flags)) {
    open.flags = (open.flags & ~open_flag::settable) |
                 (static_cast<std::uint32_t>(argument) & open_flag::settable);
    return 0;
  }
  // A descriptor's only flag is about exec, which there is none of.
  require(is(Command::get_descriptor_flags) || is(Command::set_descriptor_flags), Errno::einval);
  return 0;
}

}  // namespace

CallResult serve_descriptor_call(Task& task, Call call, const CallArguments& arguments) {
  const auto [descriptor, second, third, fourth, fifth, sixth] = arguments;
  const auto second_int = static_cast<std::uint32_t>(second);
  const auto third_int = static_cast<std::uint32_t>(third);
  Descriptors& descriptors = task.descriptors;
  switch (call) {
    case Call::read:
      return read_into(task, descriptor, {{second, third}});
    case Call::pread64:
      return read_into(task, descriptor, {{second, third}}, fourth);
    case Call::readv:
      return read_into(task, descriptor, buffers_at(task, second, third));
    case Call::preadv:
      return read_into(task, descriptor, buffers_at(task, second, third), fourth);
    case Call::preadv2:
      as_open_flags(static_cast<std::uint32_t>(sixth));
      return read_into(task, descriptor, buffers_at(task, second, third), offset_if_any(fourth));
    case Call::write:
      return write_from(task, descriptor, {{second, third}});
    case Call::pwrite64:
      return write_from(task, descriptor, {{second, third}}, fourth);
    case Call::writev:
      return write_from(task, descriptor, buffers_at(task, second, third));
    case Call::pwritev:
      return write_from(task, descriptor, buffers_at(task, second, third), fourth);
    case Call::pwritev2:
      return write_from(task, descriptor, buffers_at(task, second, third), offset_if_any(fourth),
                        as_open_flags(static_cast<std::uint32_t>(sixth)));
    case Call::lseek:
      return seek(descriptors.at(descriptor), second, third_int);
    case Call::ftruncate:
      return resize(descriptors.at(descriptor), second);
    case Call::getdents64:
      return list_directory(task, descriptors.at(descriptor), second, third_int);
    case Call::fsync:
    case Call::fdatasync:
      descriptors.at(descriptor)
          .file->sync(call == Call::fsync ? File::Sync::all : File::Sync::data);
      return 0;
    case Call::close:
      descriptors.close(descriptor);
      return 0;
    case Call::dup:
      return duplicate_as(task, descriptor, descriptors.lowest_free());
    case Call::dup3:
      require(static_cast<std::uint32_t>(descriptor) != second_int, Errno::einval);
      return duplicate_as(task, descriptor, second_int);
    case Call::fcntl:
      return control(task, descriptor, second_int, third);
    case Call::fadvise64:
      return advise(descriptors.at(descriptor), second, third, static_cast<std::uint32_t>(fourth));
    case Call::readahead:
      return read_ahead(descriptors.at(descriptor), second, third);
    case Call::ioctl:
      descriptors.at(descriptor);
      throw CallError{Errno::enotty};
    default:
      return std::nullopt;
  }
}

}  // namespace nearside::riscv
