#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "isa/riscv/retired.hpp"
#include "platform/core/units.hpp"

// All that a guest can reach beyond its own memory. Nothing behind a system call touches the real
// machine except through these.
namespace nearside::riscv {

/// Linux's names and numbers, whatever the real machine's are. They are in lower case because
/// ENOENT, EISDIR and the rest are macros.
enum class Errno : std::uint8_t {
  enoent = 2,
  esrch = 3,
  ebadf = 9,
  eagain = 11,
  enomem = 12,
  eacces = 13,
  efault = 14,
  eexist = 17,
  enodev = 19,
  enotdir = 20,
  eisdir = 21,
  einval = 22,
  emfile = 24,
  enotty = 25,
  efbig = 27,
  enospc = 28,
  espipe = 29,
  erange = 34,
  enametoolong = 36,
  enosys = 38,
  enotempty = 39,
  eopnotsupp = 95,
  etimedout = 110,
};

/// Thrown by whatever serves a system call, to make it fail with that number.
struct CallError {
  Errno number;
};

/// An open file. The process keeps the position and the mode, and drops it at the last close.
class File {
 public:
  enum class Type : std::uint8_t { regular, directory, pipe };
  /// As fdatasync and fsync: the data with what is needed to find it, or the file's times too.
  enum class Sync : std::uint8_t { data, all };
  /// POSIX_FADV_*, with Linux's numbers.
  enum class Advice : std::uint8_t { normal, random, sequential, will_need, dont_need, no_reuse };

  virtual ~File() = default;

  [[nodiscard]] virtual Type type() const = 0;
  /// The same for every opening of one file.
  [[nodiscard]] virtual std::uint64_t inode() const = 0;
  [[nodiscard]] virtual std::uint64_t size() const = 0;
  /// Called once for a whole system call. Gives less than `size` only at the end of the file. A
  /// pipe ignores the offset.
  virtual std::string read(std::uint64_t offset, std::uint64_t size) = 0;
  /// The same for O_DIRECT, which neither reads ahead nor uses what has been.
  virtual std::string read_direct(std::uint64_t offset, std::uint64_t size) {
    return read(offset, size);
  }
  /// For posix_fadvise. The `size` may reach beyond the end.
  virtual void advise(Advice /*advice*/, std::uint64_t /*offset*/, std::uint64_t /*size*/) {}
  virtual void write(std::uint64_t offset, std::string_view bytes) = 0;
  virtual void resize(std::uint64_t /*size*/) { throw CallError{Errno::einval}; }
  virtual void sync(Sync /*what*/) {}
  /// For the close system call on its last descriptor, and for exit. Destroying it takes no time.
  virtual void close() {}

  struct Entry {
    std::string name;
    Type type = Type::regular;
    std::uint64_t inode = 0;
  };
  /// Of a directory, without "." and "..".
  [[nodiscard]] virtual std::vector<Entry> entries() const { return {}; }
};

struct OpenMode {
  bool writes = false;
  bool creates = false;
  bool must_be_new = false;
  bool truncates = false;
};

using CallArguments = std::array<std::uint64_t, 6>;

/// Paths come as `absolute_path` gives them. The working directory is "/".
class Environment {
 public:
  virtual ~Environment() = default;

  /// Descriptor 0, 1 or 2.
  virtual std::shared_ptr<File> standard_file(int descriptor) = 0;
  /// Also serves stat and access, which then drop the file without closing it.
  virtual std::shared_ptr<File> open(const std::string& path, OpenMode mode) = 0;
  virtual void remove(const std::string& path) = 0;
  virtual void rename(const std::string& from, const std::string& to) = 0;
  virtual void make_directory(const std::string& path) = 0;

  /// Simulated time. The Timing has been told of every instruction before any call here.
  virtual Instant now() = 0;
  virtual void sleep(Duration time) = 0;

  /// Serves a system call that Linux does not have, from `first_own_call` on, or gives nothing.
  virtual std::optional<std::int64_t> serve(std::uint64_t number,
                                            const CallArguments& arguments) = 0;
  /// Told of each call that failed because nothing serves it, unless glibc expects that.
  virtual void note_unknown_call(std::uint64_t number) = 0;
};

inline constexpr std::uint64_t first_own_call = 0x4e5300;
inline constexpr std::uint64_t guest_page_size = 4096;

/// Follows which of a guest's pages are in use. They are numbered by address / guest_page_size.
class PageWatcher {
 public:
  virtual ~PageWatcher() = default;

  /// Called at least for the first fetch or read of a page, and for its first write, since it was
  /// mapped or since Process::watch_again. `is_blank` if nothing was ever loaded or written there.
  /// It must not block or throw. Returning true makes Process::run return soon, at the latest after
  /// the instruction or the system call. It may call Process::watch_again for other pages.
  virtual bool touch(std::uint64_t page, bool writes, bool is_blank) = 0;
  /// A page that it was told of has been unmapped, or its content dropped.
  virtual void discard(std::uint64_t page) = 0;
};

}  // namespace nearside::riscv
