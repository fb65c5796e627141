#include "apps/datasets/hurdat.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "platform/text/numbers.hpp"
#include "platform/text/sheet.hpp"
#include "platform/text/text.hpp"

namespace nearside {
namespace {

using HurdatCells = std::vector<std::string_view>;

constexpr std::size_t lines_that_tell = 50;

/// In the `shape`, 9 stands for a digit or a blank, and A for a letter.
bool begins_like(std::string_view text, std::string_view shape) {
  const auto fits = [](char wanted, char found) {
    if (wanted == '9') return is_digit(found) || found == ' ';
    return wanted == 'A' ? is_letter(found) : found == wanted;
  };
  return text.size() >= shape.size() && std::equal(shape.begin(), shape.end(), text.begin(), fits);
}

bool ends_in_one_of(std::string_view cell, std::string_view letters) {
  return !cell.empty() && to_lower(letters).find(to_lower(cell).back()) != std::string::npos;
}

/// Warns of a storm that has fewer or more lines than its heading says.
class LineCount {
 public:
  void begin(Location heading, std::uint64_t expected) {
    end();
    heading_ = std::move(heading);
    expected_ = expected;
  }
  void add() { ++found_; }
  void end() {
    if (heading_ && found_ != expected_ && !std::exchange(has_warned_, true)) {
      warn(*heading_, fmt::format("this storm has {} of positions, but its heading says {}",
                                  counted(found_, "line"), expected_));
    }
    found_ = 0;
  }

 private:
  std::optional<Location> heading_;
  std::uint64_t expected_ = 0;
  std::uint64_t found_ = 0;
  bool has_warned_ = false;
};

bool is_date(std::string_view cell) {
  const std::uint64_t number = parse_count(cell).value_or(0);
  return number >= 10'000'000 && number < 100'000'000;
}

bool is_hurdat2_fix(const HurdatCells& cells) {
  return cells.size() >= 7 && is_date(cells[0]) && ends_in_one_of(cells[4], "NS") &&
         ends_in_one_of(cells[5], "EW");
}

Fix hurdat2_fix(TextReader& reader, const HurdatCells& cells, std::uint32_t storm) {
  if (cells.size() < 7 || !is_date(cells[0])) {
    throw InputError(reader.location(),
                     "expected a storm, as in 'AL041992, ANDREW, 52', or its date, time, event, "
                     "status, latitude, longitude and wind");
  }
  return {
      read_degrees(reader, cells[4], "NS"), read_degrees(reader, cells[5], "EW"), storm,
      static_cast<std::uint32_t>(reader.count(cells[0], "a date")),
      static_cast<std::uint16_t>(std::min<std::uint64_t>(reader.count(cells[1], "a time"), 2400)),
      // An unknown wind is -99.
      static_cast<std::int16_t>(std::clamp(reader.real(cells[6]), 0.0, 999.0))};
}

Storms read_hurdat2(TextReader& reader, char separator) {
  Storms storms;
  LineCount lines;
  HurdatCells cells;
  while (reader.next()) {
    split_cells(reader.plain_line(), separator, cells);
    // A spreadsheet's #N/A in place of a date is no comment.
    if (cells.empty() || (starts_with(cells[0], "#") && cells.size() < 7)) continue;
    if (cells.size() == 3 && begins_like(cells[0], "AA999999")) {
      storms.names.push_back(fmt::format("{} {}", cells[0], cells[1]));
      lines.begin(reader.location(cells[2]), reader.count(cells[2], "a number of lines"));
    } else if (storms.names.empty() && (cells.size() < 7 || count_numerals(cells) == 0)) {
      reader.skip_title();
    } else {
      if (storms.names.empty()) storms.names.emplace_back();
      storms.fixes.push_back(
          hurdat2_fix(reader, cells, static_cast<std::uint32_t>(storms.names.size() - 1)));
      lines.add();
    }
  }
  lines.end();
  reader.note_dialect("HURDAT2");
  return storms;
}

/// The cards of the older format: a heading, one for each day with four fixes, and a trailer.
class CardReader {
 public:
  explicit CardReader(TextReader& reader) : reader_(reader) {}

  static bool is_heading(std::string_view line) { return begins_like(line, "99999 99/99/9999 A="); }

  Storms read() {
    while (reader_.next()) {
      const std::string_view line = reader_.line();
      if (is_heading(line)) {
        year_ = number(12, 4, "a year");
        month_ = number(6, 2, "a month");
        storms_.names.push_back(fmt::format("{} {}", year_, column(35, 11)));
        lines_.begin(reader_.location(), number(19, 2, "a number of days"));
      } else if (storms_.names.empty()) {
        if (!trim(line).empty() && line[0] != '#') reader_.skip_title();
      } else if (begins_like(line, "99999 99/99")) {
        read_day();
      } else if (!begins_like(line, "99999 AA") && !trim(line).empty() && line[0] != '#') {
        throw InputError(reader_.location(),
                         "expected a card of HURDAT: its number, and then a storm's date, a day's "
                         "MM/DD and positions, or a storm's type");
      }
    }
    lines_.end();
    reader_.note_dialect("HURDAT's fixed columns");
    return std::move(storms_);
  }

 private:
  [[nodiscard]] std::string_view column(std::size_t first, std::size_t width) const {
    return trim(reader_.line().substr(std::min(first, reader_.line().size()), width));
  }

  /// Blanks are 0.
  [[nodiscard]] std::uint32_t number(std::size_t first, std::size_t width, const char* what) const {
    const std::string_view field = column(first, width);
    if (field.empty()) return 0;
    if (first + width > reader_.line().size())
      throw InputError(reader_.location(field), fmt::format("the line ends within {}", what));
    return static_cast<std::uint32_t>(reader_.count(field, what));
  }

  void read_day() {
    constexpr std::size_t first_fix = 11;
    constexpr std::size_t fix_width = 17;
    const std::uint32_t month = number(6, 2, "a month");
    if (std::exchange(month_, month) > month) ++year_;
    const std::uint32_t date = (year_ * 10000) + (month * 100) + number(9, 2, "a day");
    lines_.add();
    for (std::size_t quarter = 0; quarter < 4; ++quarter) {
      const std::size_t at = first_fix + (quarter * fix_width);
      const std::uint32_t north = number(at + 1, 3, "a latitude");
      const std::uint32_t west = number(at + 4, 4, "a longitude");
      if (north == 0 && west == 0) continue;
      if (north > 900 || west > 3600 || column(at + 4, 4).empty())
        throw InputError(reader_.location(column(at + 1, 7)),
                         "this is no place, in tenths of a degree");
      const int east = west > 1800 ? 3600 - static_cast<int>(west) : -static_cast<int>(west);
      const std::string_view wind = column(at + 8, 4);
      storms_.fixes.push_back({north / 10.0, east / 10.0,
                               static_cast<std::uint32_t>(storms_.names.size() - 1), date,
                               static_cast<std::uint16_t>(quarter * 600),
                               static_cast<std::int16_t>(parse_count(wind).value_or(0))});
    }
  }

  TextReader& reader_;
  Storms storms_;
  LineCount lines_;
  std::uint32_t year_ = 0;
  std::uint32_t month_ = 0;
};

}  // namespace

double read_degrees(const TextReader& reader, std::string_view field, std::string_view sides) {
  const bool is_latitude = sides == "NS";
  std::string_view number = field;
  const bool is_reversed = ends_in_one_of(field, sides.substr(1));
  if (ends_in_one_of(field, sides)) number = trim(number.substr(0, number.size() - 1));
  const std::string_view degree_sign = "\xc2\xb0";
  if (number.size() > 2 && number.substr(number.size() - 2) == degree_sign) number.remove_suffix(2);
  // No degrees are in the thousands, so a point or a comma is a decimal mark.
  const std::optional<Numeral> numeral = read_numeral(number);
  const double size = numeral ? numeral->value : 0;
  const double degrees = is_reversed ? -std::abs(size) : size;
  if (!numeral || std::abs(degrees) > (is_latitude ? 90 : 360)) {
    throw InputError(reader.location(field), fmt::format("{} is no {}", in_quotes(field),
                                                         is_latitude ? "latitude" : "longitude"));
  }
  // Adding 0 turns the -0 of "0.0W" into 0.
  return within_half_a_turn(degrees) + 0.0;
}

std::optional<Storms> read_hurdat(TextReader& reader) {
  reader.expect_rows();
  HurdatCells cells;
  for (std::string& line : reader.look_ahead(lines_that_tell)) {
    if (CardReader::is_heading(line)) return CardReader(reader).read();
    plain_punctuation(line);
    for (const char separator : {',', ';', '\t', '|'}) {
      split_cells(line, separator, cells);
      if (is_hurdat2_fix(cells)) return read_hurdat2(reader, separator);
    }
  }
  return std::nullopt;
}

}  // namespace nearside
