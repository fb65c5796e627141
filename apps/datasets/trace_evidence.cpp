#include "apps/datasets/trace_evidence.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "platform/text/numbers.hpp"
#include "platform/text/text.hpp"

namespace nearside {
namespace {

/// In seconds.
constexpr double longest_mean_gap = 10'000;
/// Fewer may be anything, as a trace that was written by hand is.
constexpr std::size_t rows_that_show = 8;

const TraceLayout& layout_named(const char* name) {
  return find_trace_format(name)->layout.value();  // NOLINT(bugprone-unchecked-optional-access)
}

std::size_t decimals_of(std::string_view time) {
  const std::size_t mark = time.find_first_of(".,");
  return mark == std::string_view::npos ? 0 : time.size() - mark - 1;
}

/// 0 if they do not differ.
double mean_gap(const std::vector<double>& times) {
  if (times.size() < 2) return 0;
  const auto [earliest, latest] = std::minmax_element(times.begin(), times.end());
  return (*latest - *earliest) / static_cast<double>(times.size() - 1);
}

template <class Predicate>
double share_of(const std::vector<double>& numbers, Predicate holds) {
  return static_cast<double>(std::count_if(numbers.begin(), numbers.end(), holds)) /
         static_cast<double>(std::max<std::size_t>(numbers.size(), 1));
}

bool is_whole_sectors(double bytes) {
  return std::fmod(bytes, 512) == 0;
}

/// In seconds, if a word of the heading is one.
std::optional<double> time_unit_in(std::string heading) {
  std::replace_if(heading.begin(), heading.end(), std::not_fn(is_letter), ' ');
  std::vector<std::string_view> words;
  split_fields(heading, words);
  const std::map<std::string_view, double> units{
      {"s", 1},     {"sec", 1},     {"seconds", 1},
      {"ms", 1e-3}, {"msec", 1e-3}, {"milliseconds", 1e-3},
      {"us", 1e-6}, {"usec", 1e-6}, {"microseconds", 1e-6},
      {"ns", 1e-9}, {"nsec", 1e-9}, {"nanoseconds", 1e-9}};
  for (const std::string_view word : words) {
    if (const auto unit = units.find(word); unit != units.end()) return unit->second;
  }
  return std::nullopt;
}

/// The unit in which it would be a date of this century, counted from 1970.
std::optional<double> unit_of_date(double time) {
  for (const double unit : {1.0, 1e-3, 1e-6, 1e-9}) {
    if (time * unit > 1e9 && time * unit < 2.2e9) return unit;
  }
  return std::nullopt;
}

}  // namespace

const TraceFormat& TraceEvidence::format(const TraceHints& hints) const {
  const TraceFormat* best = nullptr;
  std::size_t best_rows = 0;
  for (const TraceFormat& format : trace_formats()) {
    const std::size_t rows = format.layout ? cells(*format.layout, TraceColumn::size).size() : 0;
    if (rows > best_rows) best = &format;
    best_rows = std::max(best_rows, rows);
  }
  if (best == nullptr) {
    throw InputError(reader_.location(),
                     "this is not a line of a known trace format; name its columns with "
                     "trace.columns, or its format with --format: " +
                         trace_formats_in_words());
  }
  if (best != find_trace_format("mqsim") && best != find_trace_format("disksim")) return *best;
  // Tencent's lines are like theirs, but for a type of 0 or 1 where they have a count.
  const std::vector<double> counts = numbers(layout_named("disksim"), TraceColumn::size);
  const bool has_own_separator = table_.separator() != ' ' && table_.separator() != '\t';
  if (cells(layout_named("tencent"), TraceColumn::size).size() == best_rows &&
      (has_own_separator || std::count(counts.begin(), counts.end(), 0) > 0))
    return *find_trace_format("tencent");
  return mqsim_or_disksim(hints);
}

/// The two differ in the unit of time, and only DiskSim's has fractions, or flags beyond 0 and 1.
const TraceFormat& TraceEvidence::mqsim_or_disksim(const TraceHints& hints) const {
  const Cells texts = cells(layout_named("disksim"), TraceColumn::time);
  std::vector<double> times;
  bool has_decimals = false;
  for (const std::string_view text : texts) {
    const Numeral numeral = read_numeral(text).value_or(Numeral());
    // Between a spreadsheet's cells, 2.537 may be a whole number with its thousands grouped.
    const bool may_be_whole =
        numeral.could_be_grouped && (table_.separator() == ';' || table_.separator() == '\t');
    times.push_back(may_be_whole ? std::round(numeral.value * 1000) : numeral.value);
    if (times.back() != std::floor(times.back())) return *find_trace_format("disksim");
    // A spreadsheet writes a large whole number as 9.38513E+08.
    has_decimals |= decimals_of(text) > 0 && text.find_first_of("eE") == std::string_view::npos;
  }
  const double gap = mean_gap(times) * 1e-9;
  const bool has_flags = cells(layout_named("mqsim"), TraceColumn::time).size() + 1 < texts.size();
  const bool suits_mqsim =
      !has_flags && (gap == 0 || gap >= layout_named("mqsim").shortest_mean_gap);
  if (has_decimals && suits_mqsim && gap > 0 && !hints.time_unit) {
    warn(Location::named(reader_.name()),
         "the times are read as DiskSim's milliseconds, but all could be whole; if they are "
         "nanoseconds, give --format mqsim");
  }
  if (has_decimals || (hints.time_unit && !suits_mqsim)) return *find_trace_format("disksim");
  if (suits_mqsim) return *find_trace_format("mqsim");
  refuse(
      "the format is ambiguous: these times could be nanoseconds or milliseconds; give "
      "--format, such as mqsim or disksim, or trace.time_unit");
}

std::string TraceEvidence::heading_of(std::size_t field) const {
  const std::size_t column = first_ + field;
  if (column >= table_.columns() || table_.headings(column).empty()) return "";
  return to_lower(table_.headings(column).front());
}

void TraceEvidence::check_headings(const TraceFormat& format, const TraceLayout& layout,
                                   const TraceHints& hints) const {
  if (hints.columns.empty()) check_order(format, layout);
  const std::string heading = heading_of(layout.place_of(TraceColumn::operation));
  const auto says = [&heading](const char* word) {
    return heading.find(word) != std::string::npos;
  };
  const std::optional<Access> one = layout.access_of("1");
  if (!hints.reads.empty() || !one || says("read") == says("write") ||
      says("read") == (one == Access::read))
    return;
  refuse(
      fmt::format("1 is a {} in the {} format, but its column is headed {}; say which with "
                  "trace.reads and trace.writes",
                  one == Access::read ? "read" : "write", format.name, in_quotes(heading)));
}

void TraceEvidence::check_order(const TraceFormat& format, const TraceLayout& layout) const {
  const auto place_headed = [this](std::initializer_list<const char*> words) {
    for (std::size_t field = 0; first_ + field < table_.columns(); ++field) {
      const std::string heading = heading_of(field);
      const auto is_in_it = [&heading](const char* word) {
        return heading.find(word) != std::string::npos;
      };
      if (std::any_of(words.begin(), words.end(), is_in_it)) return std::optional(field);
    }
    return std::optional<std::size_t>();
  };
  const std::optional<std::size_t> offset = place_headed({"offset", "lba", "lbn", "address"});
  const std::optional<std::size_t> size = place_headed({"size", "length", "count"});
  if (!offset || !size || offset == size ||
      (offset == layout.place_of(TraceColumn::offset) &&
       size == layout.place_of(TraceColumn::size)))
    return;
  refuse(
      fmt::format("the header has the columns in another order than the {} format, which is {}; "
                  "name them with trace.columns",
                  format.name, format.fields));
}

void TraceEvidence::check_units(const TraceLayout& layout, const TraceHints& hints) const {
  if (!hints.time_unit && layout.has(TraceColumn::time)) check_time_unit(layout);
  const std::vector<double> sizes = numbers(layout, TraceColumn::size);
  const std::vector<double> offsets = numbers(layout, TraceColumn::offset);
  if (sizes.empty()) return;
  const double largest = *std::max_element(sizes.begin(), sizes.end());
  const Bytes size_unit = layout.size_unit.value_or(Bytes(1));
  const bool are_enough = sizes.size() >= rows_that_show || !hints.columns.empty();
  const bool sizes_suit_bytes = share_of(sizes, is_whole_sectors) == 1;
  if (!hints.size_unit && size_unit > Bytes(1) && sizes_suit_bytes && largest >= 4096 &&
      (sizes.size() >= rows_that_show || share_of(offsets, is_whole_sectors) == 1)) {
    refuse(fmt::format(
        "all sizes are multiples of 512, so they may be bytes and not the "
        "format's sectors: a size of {0} can mean {0} B or {1}. Set trace.size_unit, and "
        "trace.offset_unit, to 1B or to {2}B",
        largest, to_text(size_unit * static_cast<std::uint64_t>(largest)), size_unit.value()));
  }
  if (!hints.size_unit && size_unit == Bytes(1) && are_enough &&
      share_of(sizes, [](double size) { return size > 0 && size < 512; }) > 0.5) {
    refuse(
        "most sizes are below 512, so they may be sectors and not bytes; set trace.size_unit to "
        "512B or to 1B");
  }
  if (!hints.offset_unit && layout.offset_unit == Bytes(1) && are_enough &&
      (sizes_suit_bytes || size_unit > Bytes(1)) && share_of(offsets, is_whole_sectors) < 0.5) {
    refuse(
        "most offsets are no multiples of 512, so they may be sectors and not bytes; set "
        "trace.offset_unit to 512B or to 1B");
  }
}

void TraceEvidence::check_time_unit(const TraceLayout& layout) const {
  const Cells texts = cells(layout, TraceColumn::time);
  const std::vector<double> times = numbers(layout, TraceColumn::time);
  if (times.empty()) return;
  const double unit = to_seconds(layout.time_unit);
  const double gap = mean_gap(times);
  double other = unit;
  if (times.size() >= rows_that_show) {
    if (gap > 0 && gap * unit < layout.shortest_mean_gap) other = unit * 1e3;
    if (gap * unit > longest_mean_gap)
      other = unit * (gap * unit > 1e3 * longest_mean_gap ? 1e-9 : 1e-6);
    // Clocks count nanoseconds at best.
    if (std::all_of(texts.begin(), texts.end(),
                    [](std::string_view text) { return decimals_of(text) == 9; }) &&
        std::any_of(texts.begin(), texts.end(),
                    [](std::string_view text) { return text.substr(text.size() - 3) != "000"; }))
      other = 1;
    // Whole nanoseconds since a machine was started can look like any date.
    if (unit >= 1e-6 || other != unit || decimals_of(texts.front()) > 0)
      other = unit_of_date(times.front()).value_or(other);
  }
  other = time_unit_in(heading_of(layout.place_of(TraceColumn::time))).value_or(other);
  if (std::abs(other - unit) < unit / 2) return;
  refuse(fmt::format(
      "a time such as {} can be in the format's unit of {}, which puts the first requests {} "
      "apart, or in one such as {}, which puts them {} apart; say which with trace.time_unit",
      texts.back(), with_prefix(unit, "s"), with_prefix(gap * unit, "s"), with_prefix(other, "s"),
      with_prefix(gap * other, "s")));
}

Duration TraceEvidence::tick(const TraceLayout& layout) const {
  if (!layout.may_have_coarse_clock || !layout.has(TraceColumn::time)) return {};
  std::size_t decimals = 0;
  for (const std::string_view text : cells(layout, TraceColumn::time)) {
    if (text.find_first_of("eE") == std::string_view::npos)
      decimals = std::max(decimals, decimals_of(text));
  }
  std::uint64_t step = layout.time_unit.value();
  for (; decimals > 0; --decimals) step /= 10;
  return Duration(step) >= from_seconds(1e-3) ? Duration(step) : Duration();
}

Cells TraceEvidence::cells(const TraceLayout& layout, TraceColumn column) const {
  Cells found;
  for (const Cells& row : table_.first_rows()) {
    if (layout.suits(row, first_)) found.push_back(row.at(first_ + layout.place_of(column)));
  }
  return found;
}

std::vector<double> TraceEvidence::numbers(const TraceLayout& layout, TraceColumn column) const {
  std::vector<double> found;
  for (const std::string_view cell : cells(layout, column))
    found.push_back(read_numeral(cell).value_or(Numeral()).value);
  return found;
}

void TraceEvidence::refuse(const std::string& cause) const {
  throw InputError(Location::named(reader_.name()), cause);
}

}  // namespace nearside
