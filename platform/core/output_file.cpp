#include "platform/core/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <system_error>
#include <utility>

#include "platform/core/error.hpp"

namespace nearside {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t buffer_size = std::size_t{1} << 16U;

/// A fixed table, because a signal handler may not allocate or lock.
std::array<std::atomic<const char*>, 64> uncommitted{};

void replace_uncommitted(const char* old_path, const char* new_path) {
  auto* slot = std::find(uncommitted.begin(), uncommitted.end(), old_path);
  if (slot != uncommitted.end()) *slot = new_path;
}

extern "C" void remove_uncommitted_and_die(int signal) {
  for (const auto& slot : uncommitted) {
    if (const char* path = slot) ::unlink(path);
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

mode_t mode_of_new_files() {
  const mode_t mask = ::umask(0);
  ::umask(mask);
  return static_cast<mode_t>(0666U & ~mask);
}

/// Renaming over a link would replace the link and not the file that it names.
fs::path follow_links(fs::path path) {
  constexpr int most_links = 40;
  std::error_code error;
  for (int links = 0; links < most_links && fs::is_symlink(path, error); ++links) {
    path = path.parent_path() / fs::read_symlink(path, error);
  }
  return path;
}

bool write_all(int descriptor, std::string_view rest) {
  while (!rest.empty()) {
    const ssize_t written = ::write(descriptor, rest.data(), rest.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) rest.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

}  // namespace

bool OutputFile::is_special(const std::string& path) {
  std::error_code error;
  return is_standard_output(path) || (fs::exists(path, error) && !fs::is_regular_file(path, error));
}

bool OutputFile::is_same(const std::string& a, const std::string& b) {
  if (is_special(a) || is_special(b)) return is_standard_output(a) && is_standard_output(b);
  std::error_code error;
  const auto resolve = [&error](const std::string& path) {
    return fs::weakly_canonical(fs::absolute(path, error), error);
  };
  return !resolve(a).empty() && resolve(a) == resolve(b);
}

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  struct stat status{};
  if (is_standard_output(path_)) {
    descriptor_ = ::dup(STDOUT_FILENO);
  } else if (::stat(path_.c_str(), &status) != 0) {
    if (errno != ENOENT || path_.empty()) refuse();
    open_temporary();
    ::fchmod(descriptor_, mode_of_new_files());
  } else if (S_ISREG(status.st_mode)) {
    if (::access(path_.c_str(), W_OK) != 0) refuse();
    open_temporary();
    ::fchmod(descriptor_, status.st_mode & 0777U);
  } else {
    descriptor_ = ::open(path_.c_str(), O_WRONLY | O_CLOEXEC);
  }
  if (descriptor_ < 0) refuse();
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
  if (temporary_.empty()) return;
  ::unlink(temporary_.c_str());
  replace_uncommitted(temporary_.c_str(), nullptr);
}

void OutputFile::open_temporary() {
  const fs::path target = follow_links(path_);
  target_ = target.string();
  temporary_ = (target.parent_path() / temporary_prefix).string() + "XXXXXX";
  descriptor_ = ::mkostemp(temporary_.data(), O_CLOEXEC);
  if (descriptor_ < 0) refuse();
  replace_uncommitted(nullptr, temporary_.c_str());
}

void OutputFile::write(std::string_view text) {
  if (text.size() >= buffer_size) {
    flush();
    if (!write_all(descriptor_, text)) fail();
    return;
  }
  buffer_.append(text);
  if (buffer_.size() >= buffer_size) flush();
}

void OutputFile::flush() {
  if (!write_all(descriptor_, buffer_)) fail();
  buffer_.clear();
}

void OutputFile::commit() {
  flush();
  if (::close(std::exchange(descriptor_, -1)) != 0) fail();
  if (temporary_.empty()) return;
  if (std::rename(temporary_.c_str(), target_.c_str()) != 0) fail();
  replace_uncommitted(temporary_.c_str(), nullptr);
  temporary_.clear();
}

void OutputFile::clean_up_on_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ}) {
    // A signal that the caller ignores, as nohup does, stays ignored.
    if (std::signal(signal, remove_uncommitted_and_die) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

void OutputFile::refuse() const {
  const std::string cause = std::generic_category().message(errno);
  throw InputError(Location::named(path_), "cannot write the file: " + cause);
}

void OutputFile::fail() const {
  const int cause = errno;
  throw std::system_error(cause, std::generic_category(), "cannot write " + in_quotes(path_));
}

}  // namespace nearside
