// The calls that name a file, and those that describe one.

#include <algorithm>

#include "isa/riscv/calls/open_flags.hpp"
#include "isa/riscv/calls/task.hpp"
#include "isa/riscv/paths.hpp"

namespace nearside::riscv {
namespace {

constexpr std::size_t longest_path = 4095;
constexpr std::size_t longest_name = 255;
constexpr std::int32_t working_directory = -100;     // AT_FDCWD
constexpr std::uint64_t path_may_be_empty = 0x1000;  // AT_EMPTY_PATH
constexpr std::uint64_t removes_directory = 0x200;   // AT_REMOVEDIR

/// Linux's struct stat. No file has times.
struct Stat {
  std::uint64_t device = 1;
  std::uint64_t inode = 0;
  std::uint32_t mode = 0;
  std::uint32_t links = 1;
  std::uint32_t user = user_id;
  std::uint32_t group = user_id;
  std::array<std::uint64_t, 2> special_device{};
  std::uint64_t size = 0;
  std::uint64_t block_size = 0;
  std::uint64_t blocks = 0;
  std::array<std::uint64_t, 7> times{};
};
static_assert(sizeof(Stat) == 128);

/// Linux's struct statx.
struct Statx {
  std::uint32_t valid_fields = 0x7ff;
  std::uint32_t block_size = 0;
  std::uint64_t attributes = 0;
  std::uint32_t links = 1;
  std::uint32_t user = user_id;
  std::uint32_t group = user_id;
  std::uint32_t mode = 0;
  std::uint64_t inode = 0;
  std::uint64_t size = 0;
  std::uint64_t blocks = 0;
  std::array<std::uint32_t, 21> times_and_special_device{};
  std::uint32_t device = 1;
  std::array<std::uint64_t, 14> spare{};
};
static_assert(sizeof(Statx) == 256);

template <class Status>
Status status_of(const File& file) {
  Status status;
  status.inode = file.inode();
  status.mode =
      type_code(file.type()) << 12U | (file.type() == File::Type::directory ? 0755U : 0644U);
  status.size = file.size();
  // stdio sizes its buffers by this.
  status.block_size = file.type() == File::Type::regular ? 65536 : 4096;
  status.blocks = units_to_hold(Bytes(file.size()), Bytes(512));
  return status;
}

std::string text_at(Task& task, Address address) {
  std::string text;
  while (text.size() <= longest_path) {
    // A page at a time, as the next one may not be there.
    const Address next = address + text.size();
    text += task.memory.read(next, guest_page_size - (next % guest_page_size));
    if (const std::size_t end = text.find('\0'); end <= longest_path) return text.substr(0, end);
  }
  throw CallError{Errno::enametoolong};
}

std::string checked_path(std::string_view path) {
  for (std::size_t start = 0, end = 0; end < path.size(); start = end + 1) {
    end = std::min(path.find('/', start), path.size());
    require(end - start <= longest_name, Errno::enametoolong);
  }
  std::string result = absolute_path(path);
  require(result.size() <= longest_path, Errno::enametoolong);
  return result;
}

std::string path_at(Task& task, std::uint64_t directory, Address address) {
  const std::string path = text_at(task, address);
  require(!path.empty(), Errno::enoent);
  if (path.front() == '/') return checked_path(path);
  if (static_cast<std::int32_t>(directory) == working_directory)
    return checked_path(task.state.directory + "/" + path);
  const OpenFile& base = task.descriptors.at(directory);
  require(base.file->type() == File::Type::directory, Errno::enotdir);
  return checked_path(base.path + "/" + path);
}

std::shared_ptr<File> file_at(Task& task, std::uint64_t directory, Address path,
                              std::uint64_t flags) {
  if ((flags & path_may_be_empty) == 0 || task.get<char>(path) != '\0')
    return task.environment.open(path_at(task, directory, path), {});
  if (static_cast<std::int32_t>(directory) == working_directory)
    return task.environment.open(task.state.directory, {});
  return task.descriptors.at(directory).file;
}

bool is_directory(Task& task, const std::string& path) {
  return task.environment.open(path, {})->type() == File::Type::directory;
}

std::uint64_t open_path(Task& task, std::string path, std::uint64_t flags) {
  const auto has = [flags](std::uint32_t flag) { return (flags & flag) != 0; };
  require(!has(open_flag::unnamed), Errno::eopnotsupp);
  const bool writes = has(open_flag::write_only | open_flag::read_write);
  const bool creates = has(open_flag::create);
  const std::uint32_t descriptor = task.descriptors.lowest_free();
  std::shared_ptr<File> file = task.environment.open(
      path,
      {writes, creates, creates && has(open_flag::exclusive), writes && has(open_flag::truncate)});
  if (file->type() == File::Type::directory) {
    require(!writes, Errno::eisdir);
  } else {
    require(!has(open_flag::directory), Errno::enotdir);
  }
  task.descriptors.set(
      descriptor, std::make_shared<OpenFile>(OpenFile{
                      std::move(file), std::move(path), std::nullopt, !has(open_flag::write_only),
                      writes, static_cast<std::uint32_t>(flags & open_flag::status)}));
  return descriptor;
}

std::uint64_t check_access(Task& task, const std::string& path, std::uint64_t mode) {
  const bool executes = (mode & 1U) != 0;
  const bool writes = (mode & 2U) != 0;
  if (is_directory(task, path)) return 0;
  require(!executes, Errno::eacces);
  if (writes) task.environment.open(path, {true});
  return 0;
}

std::uint64_t remove_path(Task& task, const std::string& path, bool wants_directory) {
  require(is_directory(task, path) == wants_directory,
          wants_directory ? Errno::enotdir : Errno::eisdir);
  task.environment.remove(path);
  return 0;
}

std::uint64_t resize_path(Task& task, const std::string& path, std::uint64_t size) {
  require(static_cast<std::int64_t>(size) >= 0, Errno::einval);
  const std::shared_ptr<File> file = task.environment.open(path, {true});
  file->resize(size);
  file->close();
  return 0;
}

std::uint64_t change_directory(Task& task, std::string path) {
  require(is_directory(task, path), Errno::enotdir);
  task.state.directory = std::move(path);
  return 0;
}

std::uint64_t tell_directory(Task& task, Address buffer, std::uint64_t size) {
  const std::string path = task.state.directory + '\0';
  require(path.size() <= size, Errno::erange);
  task.memory.write(buffer, path);
  return path.size();
}

}  // namespace

CallResult serve_path_call(Task& task, Call call, const CallArguments& arguments) {
  const auto [first, second, third, fourth, fifth, sixth] = arguments;
  switch (call) {
    case Call::openat:
      return open_path(task, path_at(task, first, second), third);
    case Call::fstat:
      return task.put(second, status_of<Stat>(*task.descriptors.at(first).file));
    case Call::newfstatat:
      return task.put(third, status_of<Stat>(*file_at(task, first, second, fourth)));
    case Call::statx:
      return task.put(fifth, status_of<Statx>(*file_at(task, first, second, third)));
    case Call::faccessat:
    case Call::faccessat2:
      return check_access(task, path_at(task, first, second), third);
    case Call::unlinkat:
      return remove_path(task, path_at(task, first, second), (third & removes_directory) != 0);
    case Call::renameat2: {
      require(static_cast<std::uint32_t>(fifth) == 0, Errno::einval);
      const std::string from = path_at(task, first, second);
      task.environment.rename(from, path_at(task, third, fourth));
      return 0;
    }
    case Call::mkdirat:
      task.environment.make_directory(path_at(task, first, second));
      return 0;
    case Call::truncate:
      return resize_path(task, path_at(task, static_cast<std::uint64_t>(working_directory), first),
                         second);
    case Call::fchmod:
    case Call::fchmodat:
    case Call::utimensat:
      return 0;           // Files have no modes and no times.
    case Call::sendfile:  // As for files that Linux cannot send, so callers copy instead.
      throw CallError{Errno::einval};
    case Call::chdir:
      return change_directory(task,
                              path_at(task, static_cast<std::uint64_t>(working_directory), first));
    case Call::getcwd:
      return tell_directory(task, first, second);
    case Call::readlinkat: {
      // glibc asks for this one as it starts, which should not cost a search of the disk.
      const std::string path = path_at(task, first, second);
      require(path != "/proc/self/exe", Errno::enoent);
      task.environment.open(path, {});
      throw CallError{Errno::einval};  // It is there, but it is no link.
    }
    default:
      return std::nullopt;
  }
}

}  // namespace nearside::riscv
