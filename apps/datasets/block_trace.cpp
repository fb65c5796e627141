#include "apps/datasets/block_trace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <utility>

#include "apps/datasets/blkparse_format.hpp"
#include "platform/core/numbers.hpp"
#include "platform/core/sheet.hpp"
#include "platform/core/text.hpp"

namespace nearside {
namespace {

constexpr std::size_t lines_to_judge = 200;

bool is_remark(std::string_view line) {
  return line.empty() || (line.front() == '#' && !starts_with_spreadsheet_error(line));
}

/// The place of the first heading that has one of the words in it, or else their number.
std::size_t heading_with(const std::vector<std::string_view>& headings,
                         std::initializer_list<const char*> words) {
  const auto found = std::find_if(headings.begin(), headings.end(), [words](std::string_view text) {
    const std::string heading = to_lower(text);
    return std::any_of(words.begin(), words.end(), [&heading](const char* word) {
      return heading.find(word) != std::string::npos;
    });
  });
  return static_cast<std::size_t>(found - headings.begin());
}

bool are_headings(const std::vector<std::string_view>& fields) {
  return fields.size() > 4 && count_numerals(fields) == 0 &&
         heading_with(fields, {"time", "offset", "sector", "lba", "size", "length", "count",
                               "block"}) < fields.size();
}

/// A way to read the first lines, and how many of them it suits.
struct Reading {
  const TraceFormat* format = nullptr;
  TraceDialect dialect;
  std::size_t lines = 0;

  /// With another separator than its own, a format must suit far more lines to be chosen.
  [[nodiscard]] std::size_t score() const {
    const char separator = dialect.separator;
    // "1, 2, 3" also splits at its blanks, so those lose a tie.
    if (dialect.has_cells && (separator == ',' || separator == ';')) return (4 * lines) + 1;
    const bool is_usual = separator == (dialect.has_cells ? '\t' : ' ');
    return is_usual ? 4 * lines : 2 * lines;
  }
};

bool suits(const TraceFormat& format, const std::vector<std::string_view>& fields) {
  // "1, 2" is not to be cut at its blank, although "1," passes for a number.
  if (!fields.empty() && !fields.front().empty() && fields.front().back() == ',') return false;
  return fields.size() <= format.most_fields && format.resembles(fields);
}

Reading best_reading(const TraceFormat& format, const std::vector<std::string>& lines) {
  Reading best{&format, {format.is_csv ? ',' : ' ', format.is_csv}, 0};
  std::vector<std::string_view> fields;
  for (const char separator : std::string_view(format.is_csv ? ",;\t| " : " ;,|")) {
    Reading reading{&format, {separator, format.is_csv}, 0};
    for (const std::string& line : lines) {
      reading.dialect.split(line, fields);
      if (suits(format, fields)) ++reading.lines;
    }
    if (reading.lines > 0 && (best.lines == 0 || reading.score() > best.score())) best = reading;
  }
  return best;
}

/// A faulty request is none, so that it is refused: it has numbers, and as many fields as others.
bool is_title(const TraceFormat& format, const std::vector<std::string_view>& fields) {
  const bool has_their_fields = format.least_fields > 1 && fields.size() >= format.least_fields &&
                                fields.size() <= format.most_fields;
  if (!fields.empty() && !fields.front().empty() && is_digit(fields.front().front())) return false;
  const std::size_t numbers = count_numerals(fields);
  const bool is_prose = !format.is_csv && 2 * numbers < fields.size();
  return numbers == 0 || is_prose || (!has_their_fields && 2 * numbers <= fields.size());
}

/// Titles count only above a line that suits the format.
std::size_t count_lines_above_data(const Reading& reading, const std::vector<std::string>& lines) {
  std::vector<std::string_view> fields;
  for (std::size_t line = 0; line < lines.size(); ++line) {
    reading.dialect.split(lines[line], fields);
    if (is_remark(trim(lines[line])) || are_headings(fields)) continue;
    if (fields.size() > 4 && are_column_numbers(fields)) continue;
    if (reading.lines == 0 || suits(*reading.format, fields) || !is_title(*reading.format, fields))
      return line;
  }
  return lines.size();
}

/// Between blanks, Tencent's lines are like MQSim's, but for a type of 0 in place of the count.
bool is_tencent(const Reading& like_mqsim, const std::vector<std::string>& lines) {
  std::vector<std::string_view> fields;
  const auto has_no_count = [&](const std::string& line) {
    like_mqsim.dialect.split(line, fields);
    return fields.size() == 5 && fields[3] == "0";
  };
  return best_reading(*find_trace_format("tencent"), lines).lines >= like_mqsim.lines &&
         std::any_of(lines.begin(), lines.end(), has_no_count);
}

/// The two differ in the unit of time, and only DiskSim's has fractions, or flags beyond 0 and 1.
const TraceFormat* mqsim_or_disksim(const std::vector<std::string>& lines, TraceDialect dialect,
                                    const std::string& file) {
  // Requests do not keep coming this few nanoseconds apart.
  constexpr double shortest_mean_gap = 100;
  std::size_t requests = 0;
  std::size_t with_flags = 0;
  bool has_decimals = false;
  double earliest = HUGE_VAL;
  double latest = 0;
  std::vector<std::string_view> fields;
  for (const std::string& line : lines) {
    dialect.split(line, fields);
    if (fields.size() != 5 || !read_numeral(fields[0])) continue;
    const Numeral numeral = read_numeral(fields[0]).value_or(Numeral());
    // Between a spreadsheet's cells, 2.537 may be a whole number with its thousands grouped.
    const bool may_be_whole =
        numeral.could_be_grouped && line.find_first_of(";\t") != std::string::npos;
    const double time = may_be_whole ? std::round(numeral.value * 1000) : numeral.value;
    if (time != std::floor(time)) return find_trace_format("disksim");
    // A spreadsheet writes a large whole number as 9.38513E+08.
    has_decimals |= fields[0].find_first_of(".,") != std::string_view::npos &&
                    fields[0].find_first_of("eE") == std::string_view::npos;
    ++requests;
    if (fields[4] != "0" && fields[4] != "1") ++with_flags;
    earliest = std::min(earliest, time);
    latest = std::max(latest, time);
  }
  const bool is_too_dense =
      latest > earliest &&
      latest - earliest < shortest_mean_gap * static_cast<double>(requests - 1);
  const bool suits_mqsim = !is_too_dense && with_flags <= 1;
  if (has_decimals && suits_mqsim && latest > earliest) {
    warn(Location::named(file),
         "the times are read as DiskSim's milliseconds, but all could be whole; if they are "
         "nanoseconds, give --format mqsim");
  }
  if (has_decimals) return find_trace_format("disksim");
  if (suits_mqsim) return find_trace_format("mqsim");
  throw InputError(Location::named(file),
                   "the format is ambiguous: these times could be nanoseconds or milliseconds; "
                   "give --format, such as mqsim or disksim");
}

Reading detect_format(const std::vector<std::string>& lines, TextReader& reader) {
  Reading best;
  for (const TraceFormat& format : trace_formats()) {
    const Reading reading = best_reading(format, lines);
    if (reading.lines > 0 && reading.score() > best.score()) best = reading;
  }
  if (best.format == nullptr) {
    while (reader.next() && is_remark(trim(reader.line()))) continue;
    throw InputError(reader.location(),
                     "this is not a line of a known trace format; name one with "
                     "--format: " +
                         trace_formats_in_words());
  }
  if (best.format == find_trace_format("mqsim") || best.format == find_trace_format("disksim")) {
    if (is_tencent(best, lines)) return best_reading(*find_trace_format("tencent"), lines);
    best.format = mqsim_or_disksim(lines, best.dialect, reader.name());
  }
  return best;
}

}  // namespace

BlockTrace::BlockTrace(TextReader reader, const TraceHints& hints)
    : reader_(std::move(reader)), line_(reader_, hints.sector_size) {
  reader_.expect_rows();
  reader_.drop_margin(Margin::Kind::empty_cells_or_row_names);
  reader_.number_style().refuse_grouping();  // A time may have three decimals.
  std::vector<std::string> lines;
  while (!(lines = reader_.look_ahead(1)).empty() && is_remark(trim(lines.front()))) reader_.next();
  if (lines.empty()) throw InputError(Location::named(reader_.name()), "the trace is empty");
  lines = reader_.look_ahead(lines_to_judge);
  for (std::string& line : lines) plain_punctuation(line);
  const Reading reading =
      hints.format == nullptr ? detect_format(lines, reader_) : best_reading(*hints.format, lines);
  format_ = reading.format;
  dialect_ = reading.dialect;
  lines_above_data_ = count_lines_above_data(reading, lines);
  state_.blkparse_event = hints.blkparse_event.value_or(blkparse_event_in(lines, dialect_));
}

bool BlockTrace::next() {
  if (const std::optional<BlockRequest> request = std::exchange(after_flush_, std::nullopt)) {
    record_.request = *request;
    return true;
  }
  while (reader_.next()) {
    if (lines_above_data_ > 0) {
      --lines_above_data_;
      check_headings();
      continue;
    }
    const std::string_view text = reader_.plain_line();
    if (is_remark(trim(text))) continue;
    line_.split(text, dialect_);
    if (line_.size() == 0) continue;
    check_field_count();
    if (!format_->read(line_, state_, record_)) continue;
    if (std::exchange(record_.flushes_first, false)) {
      after_flush_ = std::exchange(record_.request, {Access::flush, 0, {}});
    }
    return true;
  }
  return false;
}

// Fields are read by their place, and every format has the address before the size.
void BlockTrace::check_headings() {
  line_.split(reader_.plain_line(), dialect_);
  const std::vector<std::string_view>& fields = line_.fields();
  const std::size_t address = heading_with(fields, {"offset", "lba", "address"});
  const std::size_t size = heading_with(fields, {"size", "length", "count"});
  if (fields.size() != format_->least_fields || !are_headings(fields) || address == fields.size() ||
      address <= size)
    return;
  throw InputError(reader_.location(fields[size]),
                   fmt::format("the columns must be in the order of the {} format: {}",
                               format_->name, format_->layout));
}

void BlockTrace::check_field_count() const {
  if (line_.size() >= format_->least_fields && line_.size() <= format_->most_fields) return;
  throw InputError(reader_.location(),
                   fmt::format("the line has {}, but one of the {} format has {}: {}",
                               counted(line_.size(), "field"), format_->name, format_->least_fields,
                               format_->layout));
}

}  // namespace nearside
