#include "apps/datasets/trace_formats.hpp"

#include <algorithm>

#include "platform/text/numbers.hpp"
#include "platform/text/text.hpp"

namespace nearside {

std::size_t TraceLayout::place_of(TraceColumn column) const {
  return static_cast<std::size_t>(std::find(columns.begin(), columns.end(), column) -
                                  columns.begin());
}

std::optional<Access> TraceLayout::access_of(std::string_view word) const {
  // A spreadsheet may write 1 as 1.00.
  const std::optional<std::uint64_t> number =
      word.size() > 1 && word.find_first_of(".,") != std::string_view::npos
          ? parse_count(with_decimal_point(word))
          : std::nullopt;
  const std::string plain = number ? std::to_string(*number) : to_lower(word);
  if (std::find(reads.begin(), reads.end(), plain) != reads.end()) return Access::read;
  if (std::find(writes.begin(), writes.end(), plain) != writes.end()) return Access::write;
  return std::nullopt;
}

bool TraceLayout::suits(const Cells& row, std::size_t first) const {
  if (row.size() < first + columns.size()) return false;
  if (row.size() > first + columns.size() && !may_have_more_columns) return false;
  for (std::size_t place = 0; place < columns.size(); ++place) {
    const TraceColumn column = columns[place];
    const std::string_view cell = row[first + place];
    if (column == TraceColumn::skip || column == TraceColumn::device ||
        column == TraceColumn::flags)
      continue;
    if (column == TraceColumn::operation ? !access_of(cell) : !read_numeral(cell)) return false;
  }
  return true;
}

const std::vector<TraceFormat>& trace_formats() {
  using C = TraceColumn;
  constexpr Duration ns{1000};
  constexpr Duration us = ns * 1000;
  constexpr Duration ms = us * 1000;
  constexpr Duration s = ms * 1000;
  constexpr std::optional<Bytes> sectors;
  constexpr std::optional<Bytes> bytes = Bytes(1);
  // Of two that suit a trace equally, the first is taken.
  // clang-format off
  static const std::vector<TraceFormat> table{
    {"mqsim", "NANOSECONDS DEVICE SECTOR COUNT 1|0",
     {{{C::time, C::device_number, C::offset, C::size, C::operation}, ns, sectors, sectors, {"1"}, {"0"}}}},
    {"disksim", "MILLISECONDS DEVICE SECTOR COUNT FLAGS",
     {{{C::time, C::device_number, C::offset, C::size, C::flags}, ms, sectors, sectors, {}, {}, false, false, 10e-6}}},
    {"validate", "R|W LABEL SECTOR COUNT SERVICE_US THINK_US",
     {{{C::operation, C::skip, C::offset, C::size, C::service_time, C::think_time}, us, sectors, sectors}}},
    {"msr", "TICKS,HOST,DISK,Read|Write,OFFSET,BYTES,RESPONSE",
     {{{C::time, C::device, C::device_number, C::operation, C::offset, C::size, C::number}, ns * 100, bytes, bytes}}},
    {"spc", "UNIT,SECTOR,BYTES,r|w,SECONDS",
     {{{C::device_number, C::offset, C::size, C::operation, C::time}, s, sectors, bytes, {"r", "read"}, {"w", "write"}, true}}},
    {"blkparse", "MAJOR,MINOR CPU SEQUENCE SECONDS PID ACTION RWBS SECTOR + COUNT [PROCESS]", std::nullopt},
    {"fio", "[MICROSECONDS] FILE ACTION OFFSET BYTES", std::nullopt},
    {"alibaba", "DEVICE,R|W,OFFSET,BYTES,MICROSECONDS",
     {{{C::device, C::operation, C::offset, C::size, C::time}, us, bytes, bytes}}},
    {"tencent", "SECONDS,SECTOR,COUNT,0|1,VOLUME",
     {{{C::time, C::offset, C::size, C::operation, C::device}, s, sectors, sectors, {"0"}, {"1"}, false, true}}},
    {"systor", "SECONDS,RESPONSE,R|W,LUN,OFFSET,BYTES",
     {{{C::time, C::skip, C::operation, C::device_number, C::offset, C::size}, s, bytes, bytes,
       {"r", "read"}, {"w", "write"}, true}}},
    {"fiu", "NANOSECONDS PID PROCESS SECTOR COUNT R|W MAJOR MINOR HASH",
     {{{C::time, C::number, C::skip, C::offset, C::size, C::operation, C::device_number, C::device_number}, ns, sectors, sectors,
       {"r", "read"}, {"w", "write"}, true}}},
  };
  // clang-format on
  return table;
}

const TraceFormat* find_trace_format(std::string_view name) {
  for (const TraceFormat& format : trace_formats()) {
    if (to_lower(name) == format.name) return &format;
  }
  return nullptr;
}

std::string trace_formats_in_words() {
  std::vector<std::string> names;
  for (const TraceFormat& format : trace_formats()) names.emplace_back(format.name);
  return list_in_words(names);
}

}  // namespace nearside
