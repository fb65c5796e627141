#include "apps/datasets/event_logs.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "platform/text/numbers.hpp"
#include "platform/text/sheet.hpp"
#include "platform/text/text.hpp"

namespace nearside {
namespace {

constexpr Duration microsecond{1'000'000};

/// The first lines of a log, cut into words by the separator that suits it.
struct LogStart {
  std::vector<std::string> lines;
  char separator = ' ';

  /// Whether it finds a separator with which some line is such.
  template <class Predicate>
  bool has_line(Predicate is_such) {
    Cells words;
    for (const char each : {' ', ';', ',', '|'}) {
      for (const std::string& line : lines) {
        split_words(line, each, words);
        if (!is_such(words)) continue;
        separator = each;
        return true;
      }
    }
    return false;
  }
};

class EventLog : public TraceSource {
 public:
  EventLog(TextReader& reader, char separator) : reader_(reader), separator_(separator) {}

  std::optional<TraceEntry> next(TraceRecord& record) final {
    if (!next_line()) return std::nullopt;
    return read(TraceLine(reader_, words_), record);
  }

 protected:
  /// Past blank lines and comments.
  bool next_line() {
    while (reader_.next()) {
      const std::string_view line = trim(reader_.plain_line());
      split_words(line, separator_, words_);
      if (!words_.empty() && (line.front() != '#' || starts_with_spreadsheet_error(line)))
        return true;
    }
    return false;
  }

  [[nodiscard]] TextReader& reader() const { return reader_; }
  [[nodiscard]] const Cells& words() const { return words_; }

 private:
  virtual TraceEntry read(const TraceLine& line, TraceRecord& record) = 0;

  TextReader& reader_;
  char separator_;
  Cells words_;
};

/// Several events for each request, and reports on each process and processor.
class BlkparseLog : public EventLog {
 public:
  BlkparseLog(TextReader& reader, LogStart& start, const TraceHints& hints)
      : EventLog(reader, start.separator), sector_(hints.sector_size) {
    // By TraceHints::Event.
    constexpr std::array<std::string_view, 5> choices{"QDIC", "Q", "I", "D", "C"};
    const std::string_view letters = choices.at(static_cast<std::size_t>(hints.event));
    event_ = letters.substr(0, 1);
    for (std::size_t each = letters.size(); each-- > 0;) {
      const std::string_view letter = letters.substr(each, 1);
      if (start.has_line(
              [letter](const Cells& words) { return is_event(words) && words[action] == letter; }))
        event_ = letter;
    }
  }

  static bool is_event(const Cells& words) {
    return words.size() > rwbs && is_device_number(words[device]) && parse_count(words[cpu]) &&
           is_letter(words[action].front());
  }

  [[nodiscard]] const char* format() const override { return "blkparse"; }
  [[nodiscard]] std::string units() const override {
    return std::string(event_) + " events, " + units_in_words(from_seconds(1), sector_, sector_);
  }

 private:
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

  static bool is_device_number(std::string_view text) {
    const std::size_t comma = text.find(',');
    return comma != std::string_view::npos && parse_count(text.substr(0, comma)) &&
           parse_count(text.substr(comma + 1));
  }

  TraceEntry read(const TraceLine& line, TraceRecord& record) override {
    if (!is_device_number(line[device])) {
      pass_over(line);
      return TraceEntry::nothing;
    }
    is_in_report_ = false;
    if (!std::exchange(has_begun_, true)) reader().note_dialect();
    for (const Column column : {cpu, sequence, pid}) {
      if (!parse_count(line[column])) line.fail(column, "a whole number");
    }
    const std::string_view letters = line[action];
    if (letters.empty() || letters.size() > 2 ||
        letters.find_first_not_of("ABCDFGIMPQRSTUXZm") != std::string_view::npos)
      line.fail(action, "an action such as Q, D or C");
    record.time = line.time(seconds, from_seconds(1));
    return letters == event_ ? read_request(line, record) : TraceEntry::nothing;
  }

  /// A report starts with a heading such as "CPU0 (sda):" or "fio (1234)".
  void pass_over(const TraceLine& line) {
    const std::string_view last = line[line.size() - 1];
    is_in_report_ |= line.size() > 1 && last.find(')') != std::string_view::npos &&
                     last.find(')') + 2 >= last.size() && !is_digit(line[0].front());
    is_in_report_ |= line[0] == "Throughput";
    if (is_in_report_ || (line[0] == "Input" && line[1] == "file")) return;
    if (has_begun_ || is_digit(line[0].front())) line.fail(device, "a device such as 8,0");
    reader().skip_title();
  }

  TraceEntry read_request(const TraceLine& line, TraceRecord& record) const {
    // An F before the operation is a flush, and one after it forces a write.
    const std::string_view flags = line[rwbs];
    if (flags.empty() || flags.find_first_not_of("RWDEFNASMBU") != std::string_view::npos)
      line.fail(rwbs, "flags such as R, WS or FWS");
    const bool flushes = flags.front() == 'F';
    const std::size_t operation = flags.find_first_of("RWD");
    // Without blocks, a line goes on with what is in brackets, perhaps after one number.
    const auto is_bracket = [](std::string_view word) {
      return starts_with(word, "[") || starts_with(word, "(");
    };
    const bool has_blocks = !is_bracket(line[sector]) && !is_bracket(line[plus]) &&
                            (operation != std::string_view::npos || line[plus] == "+");
    record.device = line[device];
    record.request = {};
    if (has_blocks) {
      record.request.address = line.bytes(sector, sector_, "the sector").value();
      if (line[plus] != "+") line.fail(plus, "+ and the count");
      record.request.size = line.bytes(count, sector_, "the count");
    }
    if (flushes && (record.request.size == Bytes() || operation == std::string_view::npos)) {
      record.request = {Access::flush, 0, {}};
      return TraceEntry::request;
    }
    if (!has_blocks || operation == std::string_view::npos) return TraceEntry::other_command;
    const char letter = flags[operation];
    record.request.access = letter == 'R' ? Access::read : Access::write;
    if (letter == 'D') record.request.access = Access::trim;
    record.request.forced = letter == 'W' && flags.find('F', operation) != std::string_view::npos;
    return flushes ? TraceEntry::flush_and_request : TraceEntry::request;
  }

  Bytes sector_;
  std::string_view event_;
  bool has_begun_ = false;
  bool is_in_report_ = false;
};

/// Version 3 has a time on each line, and version 2 has waits between them.
class FioLog : public EventLog {
 public:
  FioLog(TextReader& reader, char separator) : EventLog(reader, separator) {
    bool has_line = false;
    while ((has_line = next_line()) && !is_header(words()) && !is_request(words()))
      reader.skip_title();
    if (!has_line)
      throw InputError(Location::named(reader.name()),
                       "the trace is empty: it has no header 'fio version 2 iolog'");
    const TraceLine line(reader, words());
    if (!is_header(words())) line.fail(0, "the header 'fio version 2 iolog'");
    const std::uint64_t version = line.count(2, "the version");
    if (version != 2 && version != 3) line.fail(2, "version 2 or 3");
    has_timestamps_ = version == 3;
    reader.note_dialect();
  }

  static bool is_header(const Cells& words) {
    return words.size() >= 2 && words[1].size() == 7 && to_lower(words[0]) == "fio" &&
           to_lower(words[1]) == "version";
  }

  [[nodiscard]] const char* format() const override { return "fio"; }
  [[nodiscard]] std::string units() const override {
    return units_in_words(microsecond, Bytes(1), Bytes(1));
  }
  [[nodiscard]] Clock clock() const override { return {has_timestamps_, !has_timestamps_, {}}; }

 private:
  static bool is_request(const Cells& words) {
    return words.size() >= 4 && parse_count(words.back()) && parse_count(words[words.size() - 2]);
  }

  TraceEntry read(const TraceLine& line, TraceRecord& record) override {
    if (is_header(words()))
      line.fail(0, "a request; fio has appended a second log to this file, so split it here");
    const std::size_t file = has_timestamps_ ? 1 : 0;
    record.time = has_timestamps_ ? line.time(0, microsecond) : waited_;
    record.device = line[file];
    if (line.size() > file + 4) line.fail(file + 4, "the end of the line");
    const std::string word = to_lower(line[file + 1]);
    const std::string_view action = word;
    if (action == "add" || action == "open" || action == "close") return TraceEntry::nothing;
    if (action == "wait" && !has_timestamps_) {
      // fio discards shorter ones.
      const TraceTime wait = line.time(file + 2, microsecond);
      if (wait >= (microsecond * 100).value()) waited_ += wait;
      return TraceEntry::nothing;
    }
    // It only starts the page cache's write-back.
    if (action == "sync_file_range") return TraceEntry::other_command;
    if (action == "sync" || action == "datasync") {
      record.request = {Access::flush, 0, {}};
    } else if (action == "read" || action == "write" || action == "trim") {
      Access access = action == "read" ? Access::read : Access::write;
      if (action == "trim") access = Access::trim;
      record.request = {access, line.count(file + 2, "the offset"),
                        Bytes(line.count(file + 3, "the size"))};
    } else {
      line.fail(file + 1, "read, write, trim, sync, datasync, add, open or close");
    }
    return TraceEntry::request;
  }

  bool has_timestamps_ = false;
  TraceTime waited_ = 0;
};

}  // namespace

std::unique_ptr<TraceSource> open_event_log(TextReader& reader, const TraceFormat* format,
                                            const TraceHints& hints) {
  constexpr std::size_t lines_that_decide = 200;
  if (!hints.columns.empty() || (format != nullptr && format->layout)) return nullptr;
  reader.expect_rows();
  while (reader.line_number() < hints.table.skip_lines && reader.next()) continue;
  LogStart start{reader.look_ahead(lines_that_decide)};
  for (std::string& line : start.lines) plain_punctuation(line);
  const TraceFormat* const fio = find_trace_format("fio");
  const TraceFormat* const blkparse = find_trace_format("blkparse");
  if (format != blkparse && (start.has_line(FioLog::is_header) || format == fio))
    return std::make_unique<FioLog>(reader, start.separator);
  if (start.has_line(BlkparseLog::is_event) || format == blkparse)
    return std::make_unique<BlkparseLog>(reader, start, hints);
  return nullptr;
}

}  // namespace nearside
