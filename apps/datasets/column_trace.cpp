#include "apps/datasets/column_trace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "apps/datasets/trace_evidence.hpp"
#include "platform/text/numbers.hpp"
#include "platform/text/text.hpp"

namespace nearside {
namespace {

const TraceFormat& own_format() {
  static const TraceFormat format{
      "own", "what trace.columns names", {{{}, from_seconds(1), Bytes(1), Bytes(1)}}};
  return format;
}

void replace_words(std::vector<std::string>& words, const std::vector<std::string>& given) {
  if (given.empty()) return;
  words.resize(given.size());
  std::transform(given.begin(), given.end(), words.begin(), to_lower);
}

/// With every unit known.
TraceLayout layout_of(const TraceFormat& format, const TraceHints& hints) {
  TraceLayout layout = format.layout.value_or(TraceLayout());
  if (!hints.columns.empty()) {
    layout.columns = hints.columns;
    layout.may_have_more_columns = true;
    layout.may_have_coarse_clock = true;
  }
  layout.time_unit = hints.time_unit.value_or(layout.time_unit);
  layout.offset_unit = hints.offset_unit.value_or(layout.offset_unit.value_or(hints.sector_size));
  layout.size_unit = hints.size_unit.value_or(layout.size_unit.value_or(hints.sector_size));
  replace_words(layout.reads, hints.reads);
  replace_words(layout.writes, hints.writes);
  return layout;
}

class ColumnTrace : public TraceSource {
 public:
  ColumnTrace(TextReader& reader, const TraceFormat* format, const TraceHints& hints)
      : reader_(reader), table_(reader, hints.table), format_(format) {
    reader_.number_style().refuse_grouping();  // A time may have three decimals.
    // Row names are left out, unless they are among the columns that were named.
    if (hints.columns.size() + table_.first_column() <= table_.columns())
      first_column_ = table_.first_column();
    const TraceEvidence evidence(reader, table_, first_column_);
    if (format_ == nullptr)
      format_ = hints.columns.empty() ? &evidence.format(hints) : &own_format();
    layout_ = layout_of(*format_, hints);
    offset_unit_ = layout_.offset_unit.value_or(Bytes(1));
    size_unit_ = layout_.size_unit.value_or(Bytes(1));
    evidence.check_headings(*format_, layout_, hints);
    evidence.check_units(layout_, hints);
    clock_ = {layout_.has(TraceColumn::time), false, evidence.tick(layout_)};
  }

  std::optional<TraceEntry> next(TraceRecord& record) override {
    if (!table_.next()) return std::nullopt;
    try {
      return read_row(TraceLine(reader_, table_.cells(), first_column_), record);
    } catch (const InputError& error) {
      table_.fail_in_row(error);
    }
  }

  [[nodiscard]] const char* format() const override { return format_->name; }
  [[nodiscard]] std::string units() const override {
    const bool has_times = layout_.has(TraceColumn::time) || layout_.has(TraceColumn::think_time);
    return units_in_words(has_times ? std::optional(layout_.time_unit) : std::nullopt, offset_unit_,
                          size_unit_);
  }
  [[nodiscard]] Clock clock() const override { return clock_; }

 private:
  TraceEntry read_row(const TraceLine& line, TraceRecord& record) {
    check_field_count(line);
    record.device.clear();
    TraceEntry entry = TraceEntry::request;
    for (std::size_t field = 0; field < layout_.columns.size(); ++field) {
      // Systor's has none where the response was lost.
      if (layout_.columns[field] == TraceColumn::operation && line[field].empty() &&
          format_->name == std::string_view("systor")) {
        entry = TraceEntry::other_command;
      } else {
        read_field(line, field, record);
      }
    }
    return entry;
  }

  void read_field(const TraceLine& line, std::size_t field, TraceRecord& record) {
    switch (layout_.columns[field]) {
      case TraceColumn::time:
        record.time = line.time(field, layout_.time_unit);
        break;
      case TraceColumn::device:
        record.device.append(record.device.empty() ? "" : "_").append(line[field]);
        break;
      case TraceColumn::device_number:
        if (!record.device.empty()) record.device += '_';
        record.device += std::to_string(line.count(field, "the device"));
        break;
      case TraceColumn::operation:
        record.request.access = operation(line, field);
        break;
      case TraceColumn::offset:
        record.request.address =
            line.bytes(field, offset_unit_, offset_unit_ == Bytes(1) ? "the offset" : "the sector")
                .value();
        break;
      case TraceColumn::size:
        record.request.size =
            line.bytes(field, size_unit_, size_unit_ == Bytes(1) ? "the size" : "the count");
        break;
      case TraceColumn::skip:
        break;
      case TraceColumn::number:
        static_cast<void>(line.time(field, Duration(1)));
        break;
      case TraceColumn::flags:
        record.request.access = (flags(line, field) & 1U) != 0 ? Access::read : Access::write;
        break;
      case TraceColumn::service_time:
        record.time = elapsed_;
        elapsed_ += line.time(field, layout_.time_unit);
        break;
      case TraceColumn::think_time:
        elapsed_ += record.think_time = line.time(field, layout_.time_unit);
        break;
    }
  }

  [[nodiscard]] Access operation(const TraceLine& line, std::size_t field) const {
    if (const std::optional<Access> access = layout_.access_of(line[field])) return *access;
    line.fail(field,
              fmt::format("{} for a read or {} for a write (see trace.reads and trace.writes)",
                          list_in_words(layout_.reads), list_in_words(layout_.writes)));
  }

  static std::uint64_t flags(const TraceLine& line, std::size_t field) {
    const std::string_view text = line[field];
    const std::string_view digits =
        text.substr(starts_with(text, "0x") || starts_with(text, "0X") ? 2 : 0);
    const char* const begin = digits.data();
    const char* const end = begin + digits.size();
    std::uint64_t value = 0;
    const auto result = std::from_chars(begin, end, value, 16);
    if (result.ec != std::errc() || result.ptr != end) line.fail(field, "flags in hexadecimal");
    return value;
  }

  void check_field_count(const TraceLine& line) const {
    const std::size_t wanted = layout_.columns.size();
    if (line.size() == wanted) return;
    if (line.size() < wanted || !layout_.may_have_more_columns) {
      throw InputError(
          reader_.location(),
          fmt::format("the line has {}, but one of the {} format has {}: {}",
                      counted(line.size(), "field"), format_->name, wanted, format_->fields));
    }
    // Between commas, a time with a decimal comma falls in two.
    if (layout_.columns.back() == TraceColumn::time && format_ != &own_format() &&
        line.size() == wanted + 1 && line[wanted].size() >= 3 && parse_count(line[wanted]) &&
        line[wanted - 1].find_first_of(".,") == std::string_view::npos)
      line.fail(wanted,
                "a time with a decimal point before what can be its fraction or a further field");
  }

  TextReader& reader_;
  TableReader table_;
  std::size_t first_column_ = 0;
  const TraceFormat* format_;
  TraceLayout layout_;
  Bytes offset_unit_, size_unit_;
  Clock clock_;
  TraceTime elapsed_ = 0;  ///< For a format that gives only the time between requests.
};

}  // namespace

std::unique_ptr<TraceSource> open_column_trace(TextReader& reader, const TraceFormat* format,
                                               const TraceHints& hints) {
  return std::make_unique<ColumnTrace>(reader, format, hints);
}

}  // namespace nearside
