#include "platform/text/input_file.hpp"

#include <zlib.h>

#include <array>
#include <cerrno>
#include <system_error>
#include <utility>

#include "platform/core/error.hpp"

namespace nearside {
namespace {

InputError unreadable(const std::string& name) {
  const std::string cause = std::generic_category().message(errno);
  return {Location::named(name), "cannot read the file: " + cause};
}

}  // namespace

void InputFile::Closer::operator()(gzFile_s* file) const {
  gzclose(file);
}

// zlib passes a file that is not gzipped through as it is.
InputFile::InputFile(const std::string& path) : name_(path), file_(gzopen(path.c_str(), "rbe")) {
  if (!file_) throw unreadable(name_);
}

InputFile::InputFile(std::string name, std::string bytes)
    : name_(std::move(name)), buffer_(std::move(bytes)) {}

std::string_view InputFile::ahead(std::size_t count) {
  while (file_ && buffer_.size() - position_ < count) read_block();
  return std::string_view(buffer_).substr(position_, count);
}

bool InputFile::has_more_than(std::size_t count) {
  const std::size_t size = ahead(count).size();
  if (size < count) return false;
  // One more block could double the buffer.
  if (buffer_.size() - position_ > count) return true;
  const int next = file_ ? gzgetc(file_.get()) : -1;
  return next >= 0 && gzungetc(next, file_.get()) >= 0;
}

void InputFile::read_block() {
  std::array<char, std::size_t{1} << 16U> block;
  const int size = gzread(file_.get(), block.data(), static_cast<unsigned>(block.size()));
  if (size > 0) {
    buffer_.erase(0, std::exchange(position_, 0));
    buffer_.append(block.data(), static_cast<std::size_t>(size));
    return;
  }
  int status = Z_OK;
  gzerror(file_.get(), &status);
  if (status == Z_ERRNO) throw unreadable(name_);
  if (status != Z_OK) {
    throw InputError(Location::named(name_), status == Z_BUF_ERROR ? "the gzip file is truncated"
                                                                   : "the gzip file is damaged");
  }
  file_.reset();
}

}  // namespace nearside
