#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "platform/core/interruption.hpp"

namespace nearside {

/// A file that appears whole or not at all. Text goes to a hidden file beside it, which `commit`
/// renames and anything else removes. "-" is standard output; a device or pipe is written directly.
class OutputFile {
 public:
  static constexpr const char* temporary_prefix = ".nearside-";
  static bool is_standard_output(const std::string& path) {
    return path == "-" || path == "/dev/stdout";
  }

  /// A device, a pipe or a folder.
  static bool is_special(const std::string& path);
  /// Whether writing one would replace the other, even if neither exists yet.
  static bool is_same(const std::string& a, const std::string& b);

  /// Throws InputError if the file could not be written, so open outputs before doing the work.
  explicit OutputFile(std::string path);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  /// These throw std::system_error, for instance when the disk is full.
  void write(std::string_view text);
  void flush();
  /// Writes out the rest, so that only the renaming is left for `commit`.
  void close();
  void commit();

 private:
  void open_temporary();
  [[noreturn]] void refuse() const;
  [[noreturn]] void fail() const;

  std::string path_;                        ///< As the user gave it.
  std::string target_;                      ///< With links followed.
  std::optional<TemporaryFile> temporary_;  ///< None when written directly, or committed.
  int descriptor_ = -1;
  std::string buffer_;
};

/// To standard output. Throws if that cannot be written.
void print(std::string_view text);
/// To standard error. If that cannot be written, the text is lost and the work goes on.
void tell(std::string_view text);

}  // namespace nearside
