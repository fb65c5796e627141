#include "platform/text/line_source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <utility>

#include "platform/core/error.hpp"
#include "platform/text/text.hpp"

namespace nearside {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t block_size = std::size_t{1} << 16U;
constexpr std::size_t longest_line = 16 * mebibyte;
/// Data has digits, so these end an endless file of nothing. A spreadsheet may save a million empty
/// rows.
constexpr std::size_t most_lines_without_digits = 4'000'000;
constexpr std::size_t most_bytes_without_digits = 64 * mebibyte;

struct Archive {
  std::size_t offset;
  std::string_view magic;
  std::string_view name;
};

constexpr std::array<Archive, 6> archives{{
    {257, "ustar\0"sv, "tar"},
    {257, "ustar  \0"sv, "tar"},
    {0, "PK\x03\x04", "zip"},
    {4, "1AY&SY", "bzip2"},
    {0, "\xfd\x37zXZ", "xz"},
    {0, "\x28\xb5\x2f\xfd", "zstd"},
}};

void check_not_an_archive(const std::string& file, std::string_view start) {
  for (const Archive& archive : archives) {
    if (start.size() <= archive.offset || !starts_with(start.substr(archive.offset), archive.magic))
      continue;
    throw InputError(Location::named(file),
                     fmt::format("this is an archive ({}); unpack it and name the file inside "
                                 "(plain and gzipped files are read)",
                                 archive.name));
  }
}

/// Passes eight bytes at a time, while none is a line end, zero, another low control or not ASCII.
const char* skip_plain_words(const char* at, const char* last) {
  constexpr std::uint64_t each_byte = 0x0101010101010101;
  for (std::uint64_t word = 0; last - at >= 8; at += 8) {
    std::memcpy(&word, at, sizeof word);
    if (((word | (word - (each_byte * ('\r' + 1)))) & (each_byte * 0x80)) != 0) break;
  }
  return at;
}

[[noreturn]] void refuse_line(const std::string& file, std::size_t number, std::string_view shown,
                              std::string_view cause) {
  Location where{file, number, 0, 1, {}};
  where.quote(shown);
  throw InputError(where, cause);
}

}  // namespace

void LineSource::limit_size(std::size_t mebibytes, std::string_view kind_of_file) {
  if (file_.has_more_than(mebibytes * mebibyte)) {
    throw InputError(Location::named(name()),
                     fmt::format("{} may be at most {} MiB", kind_of_file, mebibytes));
  }
  has_size_limit_ = true;
}

bool LineSource::read(TextLine& line) {
  std::string& text = line.text;
  bool found = false;
  bool ended = false;
  while (!ended && (position_ < block_.size() || read_block())) {
    if (std::exchange(after_carriage_return_, false) && block_[position_] == '\n') {
      ++position_;
      continue;
    }
    if (!std::exchange(found, true)) {
      text.clear();
      line.number = ++lines_read_;
      line.is_plain = true;
    }
    ended = append_part(line);
    if (text.size() > longest_line && !has_size_limit_)
      refuse_line(name(), line.number, text, "the line is longer than 16 MiB");
  }
  if (!found) return false;
  if (line.number == 1 && starts_with(text, "\ufeff")) text.erase(0, "\ufeff"sv.size());
  if (!ended && !text.empty() && text.back() == '\x1a') text.pop_back();  // DOS's end-of-file mark.
  line.lacks_end = !ended;
  line.is_plain = line.is_plain && text.find('%') == std::string::npos;
  if (!has_size_limit_) check_limits(line);
  return true;
}

bool LineSource::append_part(TextLine& line) {
  const char* const begin = block_.data() + position_;
  const char* const last = block_.data() + block_.size();
  const char* end = skip_plain_words(begin, last);
  for (; end != last; ++end) {
    if (static_cast<signed char>(*end) > '\r') continue;
    if (*end == '\n' || *end == '\r') break;
    if (*end == '\0')
      refuse_line(name(), line.number, "",
                  "this is not a text file: it has a zero byte; UTF-16 needs its byte-order mark");
    if (static_cast<signed char>(*end) < 0) line.is_plain = false;
  }
  const auto length = static_cast<std::size_t>(end - begin);
  line.text.append(begin, length);
  const bool has_ended = end != last;
  after_carriage_return_ = has_ended && *end == '\r';
  position_ += length + (has_ended ? 1 : 0);
  return has_ended;
}

void LineSource::check_limits(const TextLine& line) {
  if (std::any_of(line.text.begin(), line.text.end(), [](char c) { return is_digit(c); })) {
    lines_since_digit_ = bytes_since_digit_ = 0;
    return;
  }
  bytes_since_digit_ += line.text.size();
  if (++lines_since_digit_ > most_lines_without_digits ||
      bytes_since_digit_ > most_bytes_without_digits) {
    refuse_line(name(), line.number, line.text,
                "this is no data: there has been no digit for 4 million lines, or for 64 MiB");
  }
}

bool LineSource::read_block() {
  const std::string_view raw = file_.ahead(block_size);
  file_.skip(raw.size());
  if (!decoder_) {
    check_not_an_archive(name(), raw);
    decoder_.emplace(raw);
  }
  position_ = 0;
  block_.clear();
  decoder_->decode(raw, block_);
  return !raw.empty() || !block_.empty();
}

}  // namespace nearside
