#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

struct gzFile_s;  // NOLINT(readability-identifier-naming): zlib's name

namespace nearside {

constexpr std::size_t mebibyte = std::size_t{1} << 20U;

/// The bytes of a file or a pipe, unpacked if they are gzipped. It reads only as far as it is asked
/// to, so that a file can be refused before it fills the memory. Every failure is an InputError.
class InputFile {
 public:
  explicit InputFile(const std::string& path);
  /// Reads `bytes` as if they were a file called `name`.
  InputFile(std::string name, std::string bytes);

  [[nodiscard]] const std::string& name() const { return name_; }

  /// The next `count` bytes, or all that are left. Valid until the next call.
  std::string_view ahead(std::size_t count);
  /// Moves past bytes that `ahead` has shown.
  void skip(std::size_t count) { position_ += count; }

  /// Whether more than `count` bytes are left. It may have to read them to tell.
  bool has_more_than(std::size_t count);

 private:
  struct Closer {
    void operator()(gzFile_s* file) const;
  };

  void read_block();

  std::string name_;
  std::unique_ptr<gzFile_s, Closer> file_;  ///< Null once all is in the buffer.
  std::string buffer_;
  std::size_t position_ = 0;
};

}  // namespace nearside
