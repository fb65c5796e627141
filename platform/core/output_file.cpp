#include "platform/core/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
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
    // A write of nothing finds a stream that is closed or only for reading, before any work.
    if (::write(STDOUT_FILENO, "", 0) < 0 && errno == EBADF) fail();
    descriptor_ = ::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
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
}

void OutputFile::open_temporary() {
  const fs::path target = follow_links(path_);
  target_ = target.string();
  std::string name = (target.parent_path() / temporary_prefix).string() + "XXXXXX";
  const DeferredSignals deferred;
  descriptor_ = ::mkostemp(name.data(), O_CLOEXEC);
  if (descriptor_ < 0) refuse();
  temporary_.emplace(std::move(name));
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

void OutputFile::close() {
  if (descriptor_ < 0) return;
  flush();
  if (::close(std::exchange(descriptor_, -1)) != 0) fail();
}

void OutputFile::commit() {
  close();
  if (temporary_ && std::rename(temporary_->path().c_str(), target_.c_str()) != 0) fail();
  temporary_.reset();
}

void OutputFile::refuse() const {
  if (errno == ENOSPC || errno == EDQUOT) fail();  // That is no fault of the command.
  const std::string cause = std::generic_category().message(errno);
  throw InputError(Location::named(path_), "cannot write the file: " + cause);
}

void OutputFile::fail() const {
  const int cause = errno;
  const std::string name = is_standard_output(path_) ? "to standard output" : in_quotes(path_);
  throw std::system_error(cause, std::generic_category(), "cannot write " + name);
}

void print(std::string_view text) {
  OutputFile output("-");
  output.write(text);
  output.commit();
}

void tell(std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stderr);
}

}  // namespace nearside
