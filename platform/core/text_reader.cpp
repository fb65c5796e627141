#include "platform/core/text_reader.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <system_error>
#include <utility>

#include "platform/core/numbers.hpp"
#include "platform/core/text.hpp"

namespace nearside {
namespace {

using namespace std::string_view_literals;

constexpr unsigned block_size = 1U << 16U;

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

std::string system_cause() {
  return std::generic_category().message(errno);
}

}  // namespace

void TextReader::Closer::operator()(gzFile_s* file) const {
  gzclose(file);
}

// zlib passes a file that is not gzipped through as it is.
TextReader::TextReader(const std::string& path) : name_(path), file_(gzopen(path.c_str(), "rbe")) {
  if (!file_) throw InputError(Location::named(name_), "cannot read the file: " + system_cause());
}

TextReader::TextReader(std::string name, std::string text)
    : name_(std::move(name)), block_(std::move(text)) {}

bool TextReader::next() {
  if (!ahead_.empty()) {
    line_ = std::move(ahead_.front());
    ahead_.pop_front();
    return true;
  }
  if (read_line(line_)) return true;
  check_marks_were_decimal();
  return false;
}

std::vector<std::string> TextReader::look_ahead(std::size_t count) {
  for (Line line; ahead_.size() < count && read_line(line);) ahead_.push_back(line);
  std::vector<std::string> lines;
  for (std::size_t i = 0; i < std::min(count, ahead_.size()); ++i) lines.push_back(ahead_[i].text);
  return lines;
}

/// At the end of the file it leaves the last line as it is, for errors to show.
bool TextReader::read_line(Line& line) {
  std::string& text = line.text;
  const auto refuse = [this](const std::string& shown, const char* cause) {
    Location where{name_, lines_read_, 0, 1, {}};
    where.quote(shown);
    return InputError(where, cause);
  };
  bool found = false;
  bool ended = false;
  while (!ended && (position_ < block_.size() || read_block())) {
    if (std::exchange(after_carriage_return_, false) && block_[position_] == '\n') {
      ++position_;
      continue;
    }
    if (!std::exchange(found, true)) {
      text.clear();
      ++lines_read_;
    }
    const auto begin = block_.begin() + static_cast<std::ptrdiff_t>(position_);
    const auto end =
        std::find_if(begin, block_.end(), [](char c) { return c == '\n' || c == '\r'; });
    text.append(begin, end);
    ended = end != block_.end();
    after_carriage_return_ = ended && *end == '\r';
    position_ += static_cast<std::size_t>(end - begin) + (ended ? 1 : 0);
    if (text.find('\0') != std::string::npos)
      throw refuse("", "this is not a text file: it has a zero byte");
    if (text.size() > longest_line) throw refuse(text, "the line is longer than 1 MiB");
  }
  if (!found) return false;
  if (lines_read_ == 1 && starts_with(text, "\ufeff")) text.erase(0, "\ufeff"sv.size());
  if (!ended && !text.empty() && text.back() == '\x1a') text.pop_back();  // DOS's end-of-file mark.
  line.lacks_end = !ended;
  repair_encoding(text);
  return true;
}

bool TextReader::read_block() {
  if (!file_) return false;
  std::string raw(block_size, '\0');
  const int size = gzread(file_.get(), raw.data(), block_size);
  if (size <= 0) {
    int status = Z_OK;
    gzerror(file_.get(), &status);
    if (status == Z_OK) return false;
    Location where = Location::named(name_);
    where.line = lines_read_;
    if (status == Z_ERRNO) throw InputError(where, "cannot read the file: " + system_cause());
    throw InputError(
        where, status == Z_BUF_ERROR ? "the gzip file is truncated" : "the gzip file is damaged");
  }
  raw.resize(static_cast<std::size_t>(size));
  if (!std::exchange(started_, true)) detect_encoding(raw);
  position_ = 0;
  if (utf16_) {
    block_.clear();
    utf16_->decode(raw, block_);
  } else {
    block_ = std::move(raw);
  }
  return !block_.empty();
}

void TextReader::detect_encoding(std::string_view first_block) {
  for (const Archive& archive : archives) {
    if (first_block.size() > archive.offset &&
        starts_with(first_block.substr(archive.offset), archive.magic)) {
      throw InputError(Location::named(name_),
                       fmt::format("this is an archive ({}); unpack it and name the file inside "
                                   "(plain and gzipped files are read)",
                                   archive.name));
    }
  }
  if (first_block.size() < 2) return;
  // Without a byte-order mark, UTF-16 shows by the zero half of its first, ASCII, character.
  const bool zero_first = first_block[0] == '\0';
  const bool zero_second = first_block[1] == '\0';
  if (starts_with(first_block, "\xfe\xff") || (zero_first && !zero_second)) utf16_.emplace(true);
  if (starts_with(first_block, "\xff\xfe") || (zero_second && !zero_first)) utf16_.emplace(false);
}

std::string_view TextReader::plain_line() {
  plain_punctuation(line_.text);
  return line_.text;
}

Location TextReader::location(std::string_view part) const {
  Location where = Location::named(name_);
  where.line = lines_read_ - ahead_.size();
  where.quote(line_.text);
  if (part.data() != nullptr) {
    where.column = static_cast<std::size_t>(part.data() - line_.text.data()) + 1;
    where.length = part.size();
  }
  return where;
}

std::uint64_t TextReader::count(std::string_view field, std::string_view what) const {
  if (const auto value = parse_count(field)) return *value;
  throw InputError(location(field), fmt::format("{} must be a whole number from 0 up, not {}", what,
                                                in_quotes(field)));
}

double TextReader::real(std::string_view field) {
  const std::optional<Numeral> numeral = read_numeral(field);
  if (!numeral) {
    throw InputError(location(field), field.empty() ? "a number is missing"
                                                    : in_quotes(field) + " is not a finite number");
  }
  if (decimal_mark_ != '\0') {
    const bool is_grouped = numeral->could_be_grouped && numeral->decimal_mark != decimal_mark_;
    return is_grouped ? std::round(numeral->value * 1000) : numeral->value;
  }
  if (numeral->decimal_mark != '\0') {
    MarkUse& mark = numeral->decimal_mark == '.' ? point_ : comma_;
    mark.is_decimal |= !numeral->could_be_grouped;
    if (numeral->could_be_grouped && !mark.first_ambiguous) mark.first_ambiguous = location(field);
  }
  return numeral->value;
}

// "1,234" is a decimal only if another number shows that commas are. "1.234" is one unless
// something speaks against that.
void TextReader::check_marks_were_decimal() const {
  const auto is_open = [](const MarkUse& mark) { return !mark.is_decimal && mark.first_ambiguous; };
  const bool point_is_open = is_open(point_) && (comma_.is_decimal || doubts_points_);
  const MarkUse& doubtful = point_is_open ? point_ : comma_;
  if (doubtful.is_decimal || !doubtful.first_ambiguous) return;
  const Location& where = *doubtful.first_ambiguous;
  const std::string number(where.line_text().substr(where.column - 1, where.length));
  const std::string whole = number.substr(0, number.find_first_of(".,"));
  const std::string rest = number.substr(whole.size() + 1);
  throw InputError(where, fmt::format("'{0}' can mean {1}.{2} or {1}{2}; {3}", number, whole, rest,
                                      remedy_for_doubt_));
}

}  // namespace nearside
