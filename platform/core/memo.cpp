#include "platform/core/memo.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <system_error>
#include <utility>

#include "platform/core/digest.hpp"
#include "platform/core/output_file.hpp"

namespace nearside {
namespace {

constexpr const char* memos_variable = "NEARSIDE_MEMOS";

/// Waits for the lock on one byte of a file, which may lie beyond its end.
class ByteLock {
 public:
  ByteLock(const char* path, off_t byte) : file_(::open(path, O_WRONLY | O_CLOEXEC)) {
    struct flock range{};
    range.l_type = F_WRLCK;
    range.l_whence = SEEK_SET;
    range.l_start = byte;
    range.l_len = 1;
    while (file_ >= 0 && !is_held_) {
      is_held_ = ::fcntl(file_, F_OFD_SETLKW, &range) == 0;
      if (!is_held_ && errno != EINTR) break;
    }
  }
  ~ByteLock() {
    if (file_ >= 0) ::close(file_);
  }
  ByteLock(const ByteLock&) = delete;
  ByteLock& operator=(const ByteLock&) = delete;

  [[nodiscard]] bool is_held() const { return is_held_; }

 private:
  int file_;
  bool is_held_ = false;
};

/// Each memo is the digest of its question, its length and its bytes. One run at a time has the
/// file.
class MemoFile {
 public:
  explicit MemoFile(const char* path)
      : path_(path), lock_(path, 0), file_(path, std::ios::in | std::ios::out | std::ios::binary) {}

  std::optional<std::string> find(const std::string& wanted) {
    const std::streamoff end = file_.seekg(0, std::ios::end).tellg();
    file_.seekg(0);
    std::string digest;
    for (std::streamoff size = 0;
         file_ >> digest >> size && file_.get() == '\n' && file_.tellg() + size <= end;
         whole_ = file_.seekg(size, std::ios::cur).tellg()) {
      if (digest != wanted) continue;
      std::string answer(static_cast<std::size_t>(size), '\0');
      file_.read(answer.data(), size);
      return answer;
    }
    return std::nullopt;
  }

  void add(const std::string& digest, const std::string& answer) {
    if (find(digest)) return;
    std::error_code error;
    std::filesystem::resize_file(path_, static_cast<std::uintmax_t>(whole_), error);
    if (error) return;
    file_.clear();
    file_.seekp(whole_) << digest << ' ' << answer.size() << '\n' << answer << std::flush;
  }

 private:
  const char* path_;
  ByteLock lock_;
  std::fstream file_;
  std::streamoff whole_ = 0;  ///< A run that was killed may have left a part of a memo after this.
};

}  // namespace

SharedMemos::SharedMemos(const std::filesystem::path& folder)
    : file_(std::filesystem::absolute(folder) /
            fmt::format("{}memos-{}", OutputFile::temporary_prefix, ::getpid())),
      was_sharing_(shares_memos()) {
  if (was_sharing_) return;
  const int made = ::open(file_.path().c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (made < 0) return;
  ::close(made);
  ::setenv(memos_variable, file_.path().c_str(), 1);
}

SharedMemos::~SharedMemos() {
  if (!was_sharing_) ::unsetenv(memos_variable);
}

bool shares_memos() {
  return std::getenv(memos_variable) != nullptr;
}

// The first run with a question works it out while others with the same question wait.
std::string memo(const std::string& question, const std::function<std::string()>& work_out) {
  const char* path = std::getenv(memos_variable);
  if (path == nullptr) return work_out();
  const std::string digest = Digest().add(question).text();
  const ByteLock of_question(path, 1 + static_cast<off_t>(std::stoull(digest, nullptr, 16) >> 34));
  if (!of_question.is_held()) return work_out();
  if (std::optional<std::string> answer = MemoFile(path).find(digest)) return std::move(*answer);
  std::string answer = work_out();
  MemoFile(path).add(digest, answer);
  return answer;
}

}  // namespace nearside
