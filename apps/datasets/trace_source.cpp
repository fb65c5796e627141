#include "apps/datasets/trace_source.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "platform/text/text.hpp"

namespace nearside {
namespace {

/// Throws ValueError.
std::vector<TraceColumn> columns_named(const std::vector<std::string>& words) {
  const std::vector<std::string> names{"time", "device", "operation", "offset", "size", "skip"};
  std::vector<TraceColumn> columns;
  for (const std::string& word : words) {
    const auto name = std::find(names.begin(), names.end(), to_lower(word));
    if (name == names.end())
      throw ValueError("expected " + list_in_words(names) + ", not " + in_quotes(word));
    columns.push_back(static_cast<TraceColumn>(name - names.begin()));
  }
  const auto count = [&columns](TraceColumn column) {
    return std::count(columns.begin(), columns.end(), column);
  };
  if (columns.empty() || (count(TraceColumn::operation) == 1 && count(TraceColumn::offset) == 1 &&
                          count(TraceColumn::size) == 1 && count(TraceColumn::time) <= 1))
    return columns;
  throw ValueError(
      "expected one column each of operation, offset and size, and at most one of time");
}

}  // namespace

void TraceHints::declare(Parameters& keys) {
  // It is declared as a list of words, which are then checked.
  Parameter& layout = keys.add("columns", reads,
                               "For a layout of your own: what each column holds, of time, device, "
                               "operation, offset, size and skip");
  layout.or_default("[]");
  layout.fill = [this](const Setting& given) { columns = columns_named(list_items(given.text)); };
  keys.add("time_unit", time_unit, {"1ps", "3600s"},
           "What a time of 1 is; auto is the format's own, or else 1s")
      .or_default("auto");
  keys.add("offset_unit", offset_unit, {"1B", "1GiB"},
           "What an offset of 1 is; auto is the format's own, or else 1B")
      .or_default("auto");
  keys.add("size_unit", size_unit, {"1B", "1GiB"}, "The same for a size").or_default("auto");
  keys.add("reads", reads,
           "The words that mean a read, in any case; by default the format's own, or else r and "
           "read")
      .or_default("[]");
  keys.add("writes", writes, "The same for a write").or_default("[]");
  keys.add("sector_size", sector_size, {"1B", "1MiB"}, "Of the formats that count in sectors")
      .or_default("512B");
  keys.add_choice("event", event, {"auto", "queued", "inserted", "issued", "completed"},
                  "Which of blkparse's events are the requests: Q, I, D or C; auto is the first of "
                  "Q, D, I and C that the trace has")
      .or_default("auto");
  table.declare(keys);
}

std::string units_in_words(std::optional<Duration> time, Bytes offset, Bytes size) {
  const auto in_words = [](Bytes unit) { return unit == Bytes(1) ? "bytes" : to_text(unit); };
  return (time ? fmt::format("times in {}, ", with_prefix(to_seconds(*time), "s")) : "") +
         (offset == size
              ? "offsets and sizes in " + in_words(size)
              : fmt::format("offsets in {}, sizes in {}", in_words(offset), in_words(size)));
}

}  // namespace nearside
