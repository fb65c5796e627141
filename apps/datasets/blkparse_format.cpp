#include "apps/datasets/blkparse_format.hpp"

#include <algorithm>

#include "platform/core/numbers.hpp"
#include "platform/core/text.hpp"

namespace nearside {
namespace {

enum Column : std::uint8_t {
  device,
  cpu,
  sequence,
  seconds,
  pid,
  action,
  rwbs,
  sector,
  plus,
  count
};

bool is_device_number(std::string_view text) {
  const std::size_t comma = text.find(',');
  return comma != std::string_view::npos && parse_count(text.substr(0, comma)) &&
         parse_count(text.substr(comma + 1));
}

bool begins_summary(const TraceLine& line) {
  return (starts_with(line[0], "CPU") || line[0] == "Total") && starts_with(line[1], "(");
}

void check_event(const TraceLine& line) {
  if (!is_device_number(line[device])) line.fail(device, "a device such as 8,0");
  for (const Column column : {cpu, sequence, pid}) {
    if (!parse_count(line[column])) line.fail(column, "a whole number");
  }
  const std::string_view letters = line[action];
  if (letters.empty() || letters.size() > 2 ||
      letters.find_first_not_of("ABCDFGIMPQRSTUXZm") != std::string_view::npos) {
    line.fail(action, "an action such as Q, D or C");
  }
}

}  // namespace

bool resembles_blkparse(const std::vector<std::string_view>& fields) {
  return fields.size() > rwbs && is_device_number(fields[device]) && parse_count(fields[cpu]) &&
         is_letter(fields[action].front());
}

bool read_blkparse(const TraceLine& line, TraceState& state, TraceRecord& record) {
  state.in_blkparse_summary |= begins_summary(line);
  if (state.in_blkparse_summary && !is_device_number(line[device])) return false;
  if (line[0] == "Input" && line[1] == "file") return false;
  state.in_blkparse_summary = false;
  check_event(line);
  record.time = line.time(seconds, from_seconds(1));
  if (line[action] != std::string_view(&state.blkparse_event, 1)) return false;

  // An F before the operation is a flush, and one after it forces a write.
  const std::string_view flags = line[rwbs];
  if (flags.empty() || flags.find_first_not_of("RWDEFNASMBU") != std::string_view::npos) {
    line.fail(rwbs, "flags such as R, WS or FWS");
  }
  const bool flushes = flags.front() == 'F';
  const std::size_t operation = flags.find_first_of("RWD");
  // A command that is passed through gives a length, and then its bytes in brackets.
  const bool has_no_address = starts_with(line[sector], "[") || starts_with(line[plus], "(") ||
                              (starts_with(line[plus], "[") && line[sector] == "0");
  record.device = line[device];
  record.request = {};
  if (!has_no_address && (operation != std::string_view::npos || line[plus] == "+")) {
    record.request.address = line.sectors(sector, "the sector").value();
    if (line[plus] != "+") line.fail(plus, "+ and the count");
    record.request.size = line.sectors(count, "the count");
  }
  if (flushes && (record.request.size == Bytes() || operation == std::string_view::npos)) {
    record.request = {Access::flush, 0, {}};
    return true;
  }
  if (has_no_address || operation == std::string_view::npos) {
    ++state.other_commands;
    return false;
  }
  const char letter = flags[operation];
  record.request.access = letter == 'R' ? Access::read : Access::write;
  if (letter == 'D') record.request.access = Access::trim;
  record.request.forced = letter == 'W' && flags.find('F', operation) != std::string_view::npos;
  record.flushes_first = flushes;
  return true;
}

char blkparse_event_in(const std::vector<std::string>& lines, TraceDialect dialect) {
  std::vector<std::string_view> fields;
  const auto has_event = [&](std::string_view letter) {
    return std::any_of(lines.begin(), lines.end(), [&](const std::string& line) {
      dialect.split(line, fields);
      return resembles_blkparse(fields) && fields[action] == letter;
    });
  };
  return !has_event("Q") && has_event("D") ? 'D' : 'Q';
}

}  // namespace nearside
