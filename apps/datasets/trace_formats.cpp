#include "apps/datasets/trace_formats.hpp"

#include <algorithm>
#include <charconv>

#include "apps/datasets/blkparse_format.hpp"
#include "platform/core/numbers.hpp"
#include "platform/core/text.hpp"

namespace nearside {
namespace {

using Fields = std::vector<std::string_view>;

constexpr Duration nanosecond{1000};
constexpr Duration microsecond = nanosecond * 1000;
constexpr Duration millisecond = microsecond * 1000;
constexpr Duration whole_second = millisecond * 1000;

/// A letter for each of the first fields: n for a number, b for 0 or 1, d for a direction, ? for
/// anything.
bool has_shape(const Fields& fields, std::string_view shape) {
  if (fields.size() < shape.size()) return false;
  for (std::size_t i = 0; i < shape.size(); ++i) {
    const std::string word = to_lower(fields[i]);
    const bool is_direction = word == "r" || word == "w" || word == "read" || word == "write";
    if ((shape[i] == 'n' && !read_numeral(word)) || (shape[i] == 'd' && !is_direction))
      return false;
    if (shape[i] == 'b' && parse_count(word).value_or(2) > 1) return false;
  }
  return true;
}

BlockRequest in_sectors(const TraceLine& line, Access access, std::size_t sector,
                        std::size_t count) {
  return {access, line.sectors(sector, "the sector").value(), line.sectors(count, "the count")};
}

BlockRequest in_bytes(const TraceLine& line, Access access, std::size_t offset, std::size_t size) {
  return {access, line.count(offset, "the offset"), Bytes(line.count(size, "the size"))};
}

std::string numbered_device(const TraceLine& line, std::size_t field) {
  return std::to_string(line.count(field, "the device"));
}

bool read_mqsim(const TraceLine& line, TraceState& /*state*/, TraceRecord& record) {
  record.time = line.time(0, nanosecond);
  record.device = numbered_device(line, 1);
  record.request = in_sectors(line, line.direction(4, 1), 2, 3);
  return true;
}

bool read_disksim(const TraceLine& line, TraceState& /*state*/, TraceRecord& record) {
  record.time = line.time(0, millisecond);
  record.device = numbered_device(line, 1);
  const std::string_view digits = line[4].substr(to_lower(line[4].substr(0, 2)) == "0x" ? 2 : 0);
  const char* const begin = digits.data();
  const char* const end = begin + digits.size();
  std::uint64_t flags = 0;
  const auto result = std::from_chars(begin, end, flags, 16);
  if (result.ec != std::errc() || result.ptr != end) line.fail(4, "flags in hexadecimal");
  record.request = in_sectors(line, (flags & 1U) != 0 ? Access::read : Access::write, 2, 3);
  return true;
}

bool read_validate(const TraceLine& line, TraceState& state, TraceRecord& record) {
  record.request = in_sectors(line, line.direction(0), 2, 3);
  const TraceTime service_time = line.time(4, microsecond);
  record.think_time = line.time(5, microsecond);
  record.time = state.clock;
  state.clock += service_time + record.think_time;
  state.has_timestamps = false;
  return true;
}

bool read_msr(const TraceLine& line, TraceState& /*state*/, TraceRecord& record) {
  record.time = line.time(0, nanosecond * 100);
  record.device.assign(line[1]).append("_").append(numbered_device(line, 2));
  record.request = in_bytes(line, line.direction(3), 4, 5);
  static_cast<void>(line.time(6, nanosecond * 100));
  return true;
}

bool read_spc(const TraceLine& line, TraceState& /*state*/, TraceRecord& record) {
  record.device = numbered_device(line, 0);
  record.request = {line.direction(3), line.sectors(1, "the sector").value(),
                    Bytes(line.count(2, "the size"))};
  record.time = line.time(4, whole_second);
  if (line.size() == 6 && line[5].size() >= 3 && parse_count(line[5]) &&
      line[4].find_first_of(".,") == std::string_view::npos) {
    line.fail(5, "a time with a decimal point before what can be its fraction or a further field");
  }
  return true;
}

bool read_alibaba(const TraceLine& line, TraceState& /*state*/, TraceRecord& record) {
  record.device = line[0];
  record.request = in_bytes(line, line.direction(1), 2, 3);
  record.time = line.time(4, microsecond);
  return true;
}

bool read_tencent(const TraceLine& line, TraceState& /*state*/, TraceRecord& record) {
  record.time = line.time(0, whole_second);
  record.request = in_sectors(line, line.direction(3, 0), 1, 2);
  record.device = line[4];
  return true;
}

bool is_fio_header(const Fields& fields) {
  return fields.size() >= 2 && fields[1].size() == 7 && to_lower(fields[0]) == "fio" &&
         to_lower(fields[1]) == "version";
}

bool resembles_fio(const Fields& fields) {
  if (fields.size() == 4 && is_fio_header(fields)) return true;
  const std::size_t place = fields.size() % 2 == 0 ? 1 : 2;
  const std::string action = place < fields.size() ? to_lower(fields[place]) : "";
  return action == "read" || action == "write";
}

void read_fio_header(const TraceLine& line, TraceState& state) {
  if (!is_fio_header(line.fields())) line.fail(0, "the header 'fio version 2 iolog'");
  state.fio_version = line.count(2, "the version");
  if (state.fio_version != 2 && state.fio_version != 3) line.fail(2, "version 2 or 3");
  state.has_timestamps = state.fio_version == 3;
  state.clock_counts_waits = state.fio_version == 2;
}

bool read_fio(const TraceLine& line, TraceState& state, TraceRecord& record) {
  if (state.fio_version == 0) {
    read_fio_header(line, state);
    return false;
  }
  if (is_fio_header(line.fields())) {
    line.fail(0, "a request; fio has appended a second log to this file, so split it here");
  }
  const std::size_t file = state.has_timestamps ? 1 : 0;
  record.time = state.has_timestamps ? line.time(0, microsecond) : state.clock;
  record.device = line[file];
  if (line.size() > file + 4) line.fail(file + 4, "the end of the line");
  const std::string word = to_lower(line[file + 1]);
  const std::string_view action = word;
  if (action == "add" || action == "open" || action == "close") return false;
  if (action == "wait" && !state.has_timestamps) {
    // fio discards shorter ones.
    const TraceTime wait = line.time(file + 2, microsecond);
    if (wait >= (microsecond * 100).value()) state.clock += wait;
    return false;
  }
  // It only starts the page cache's write-back.
  if (action == "sync_file_range") {
    ++state.other_commands;
    return false;
  }
  if (action == "sync" || action == "datasync") {
    record.request = {Access::flush, 0, {}};
  } else if (action == "read" || action == "write" || action == "trim") {
    Access access = action == "read" ? Access::read : Access::write;
    if (action == "trim") access = Access::trim;
    record.request = in_bytes(line, access, file + 2, file + 3);
  } else {
    line.fail(file + 1, "read, write, trim, sync, datasync, add, open or close");
  }
  return true;
}

}  // namespace

const std::vector<TraceFormat>& trace_formats() {
  constexpr std::size_t any = SIZE_MAX;
  // clang-format off
  static const std::vector<TraceFormat> table{
    {"mqsim", "NANOSECONDS DEVICE SECTOR COUNT 1|0", false, 5, 5,
     [](const Fields& f) { return has_shape(f, "nnnnn"); }, read_mqsim},
    {"disksim", "MILLISECONDS DEVICE SECTOR COUNT FLAGS", false, 5, 5,
     [](const Fields& f) { return has_shape(f, "nnnn?"); }, read_disksim},
    {"validate", "R|W LABEL SECTOR COUNT SERVICE_US THINK_US", false, 6, 6,
     [](const Fields& f) { return has_shape(f, "d?nnnn"); }, read_validate},
    {"msr", "TICKS,HOST,DISK,Read|Write,OFFSET,BYTES,RESPONSE", true, 7, 7,
     [](const Fields& f) { return has_shape(f, "n?ndnnn"); }, read_msr},
    {"spc", "UNIT,SECTOR,BYTES,r|w,SECONDS", true, 5, any,
     [](const Fields& f) { return has_shape(f, "nnndn") && !has_shape(f, "n?ndnnn"); }, read_spc},
    {"blkparse", "MAJOR,MINOR CPU SEQUENCE SECONDS PID ACTION RWBS SECTOR + COUNT [PROCESS]", false, 1, any,
     resembles_blkparse, read_blkparse},
    {"fio", "[MICROSECONDS] FILE ACTION OFFSET BYTES", false, 1, any, resembles_fio, read_fio},
    {"alibaba", "DEVICE,R|W,OFFSET,BYTES,MICROSECONDS", true, 5, 5,
     [](const Fields& f) { return has_shape(f, "?dnnn"); }, read_alibaba},
    {"tencent", "SECONDS,SECTOR,COUNT,0|1,VOLUME", true, 5, 5,
     [](const Fields& f) { return has_shape(f, "nnnb?"); }, read_tencent},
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
