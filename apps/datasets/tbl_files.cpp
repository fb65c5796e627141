#include "apps/datasets/tbl_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>
#include <optional>
#include <string_view>
#include <system_error>
#include <utility>

#include "apps/datasets/dates.hpp"
#include "platform/core/numbers.hpp"
#include "platform/core/sheet.hpp"
#include "platform/core/text.hpp"
#include "platform/core/text_reader.hpp"

namespace nearside {
namespace {

char capital(char c) {
  return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
}

bool is_spelt(std::string_view cell, std::string_view in_capitals) {
  return std::equal(cell.begin(), cell.end(), in_capitals.begin(), in_capitals.end(),
                    [](char found, char wanted) { return capital(found) == wanted; });
}

/// 0 for the whole table, and none for a file that is not this table's.
std::optional<std::uint64_t> part_number(std::string name, const std::string& table) {
  const std::string whole = table + ".tbl";
  if (std::filesystem::path(name).extension() == ".gz") name.resize(name.size() - 3);
  if (name == whole) return 0;
  if (!starts_with(name, whole + ".")) return std::nullopt;
  return parse_count(std::string_view(name).substr(whole.size() + 1));
}

/// Takes the cells of a file's rows, one after another. Errors name the column.
class TblRow {
 public:
  TblRow(TextReader& reader, const std::vector<std::string_view>& columns)
      : reader_(reader), columns_(columns) {
    reader_.expect_rows();
    reader_.drop_margin(Margin::Kind::empty_cells_or_row_names);
    study(reader_.look_ahead(lines_that_decide));
  }

  /// Moves to the next row, past blank ones, titles and headers. False at the end of the file.
  bool next() {
    while (reader_.next()) {
      const std::string_view line = trim(reader_.plain_line());
      if (line.empty() || ((!has_begun_ || !is_digit(line.front())) && is_no_row(line))) continue;
      split(line);
      has_begun_ = true;
      return true;
    }
    return false;
  }

  std::string_view text() { return cells_[taken_++]; }
  void skip(std::size_t cells) { taken_ += cells; }

  std::uint64_t key() {
    const std::string_view cell = text();
    return reader_.count(cell, column());
  }

  char flag() {
    const std::string_view cell = text();
    if (cell.size() != 1 || !is_letter(cell.front())) refuse(cell, "one letter");
    return capital(cell.front());
  }

  Hundredths decimal() {
    constexpr double largest = 2e9;
    const std::string_view cell = text();
    const std::optional<Numeral> numeral = read_numeral(cell);
    double hundredths = numeral ? numeral->value * 100 : 0;
    if (numeral && numeral->could_be_grouped) hundredths = reader_.real(cell) * 100;
    if (!numeral || std::abs(hundredths - std::round(hundredths)) > 1e-6 ||
        std::abs(hundredths) > largest) {
      refuse(cell, "a number of up to 20 million, with at most two decimals");
    }
    return static_cast<Hundredths>(std::lround(hundredths));
  }

  Date date() {
    const std::string_view cell = text();
    if (cell.size() == 5 && parse_count(cell) && !std::exchange(has_serial_dates_, true)) {
      warn(reader_.location(cell),
           "this is read as days since 30 December 1899; a spreadsheet may also count from 1904");
    }
    try {
      return dates_.read(cell);
    } catch (const ValueError& expected) {
      refuse(cell, expected.what());
    }
  }

 private:
  static constexpr std::size_t lines_that_decide = 200;

  /// Finds the separator, the decimal mark, and the order of days and months.
  void study(const std::vector<std::string>& lines) {
    for (const char separator : {'|', ';', '\t', ','}) {
      bool fits = false;
      for (const std::string& line : lines) {
        split_cells(line, separator, cells_);
        if (2 * cells_.size() <= columns_.size()) continue;
        fits = true;
        for (const std::string_view cell : cells_) learn_from(cell);
      }
      if (!fits) continue;
      separator_ = separator;
      return;
    }
  }

  void learn_from(std::string_view cell) {
    dates_.learn_order_from(cell);
    const Numeral numeral = read_numeral(cell).value_or(Numeral());
    if (numeral.decimal_mark != '\0' && !numeral.could_be_grouped)
      reader_.number_style().set_decimal_mark(numeral.decimal_mark);
  }

  /// Cells are read by their place, so a header that puts them elsewhere would be belied.
  void check_header() const {
    for (std::size_t place = 0; place < cells_.size(); ++place) {
      const auto column = std::find(columns_.begin(), columns_.end(), to_lower(cells_[place]));
      const auto its_place = static_cast<std::size_t>(column - columns_.begin());
      if (column == columns_.end() || its_place == place) continue;
      throw InputError(reader_.location(cells_[place]),
                       fmt::format("the columns must be in dbgen's order, in which {} is number {}",
                                   *column, its_place + 1));
    }
  }

  /// A faulty row is one, so that it is refused: it has many cells, and numbers in them.
  bool is_no_row(std::string_view line) {
    split_cells(line, separator_, cells_);
    if (2 * cells_.size() > columns_.size()) check_header();
    if (cells_.empty() || to_lower(cells_.front()) == columns_.front()) return true;
    if (is_digit(line.front()))
      return 2 * cells_.size() > columns_.size() && are_column_numbers(cells_);
    return !has_begun_ && (count_numerals(cells_) == 0 || 2 * cells_.size() <= columns_.size());
  }

  void split(std::string_view line) {
    taken_ = 0;
    if (separator_ == '|') {
      split_at_bars(line);
    } else {
      split_cells(line, separator_, cells_);
      if (cells_.size() + 1 == columns_.size()) cells_.emplace_back();  // An empty comment.
    }
    // R takes dbgen's last bar for one more column.
    if (cells_.size() == columns_.size() + 1 && cells_.back() == "NA") cells_.pop_back();
    if (cells_.size() == columns_.size()) return;
    throw InputError(
        reader_.location(),
        fmt::format("a row has {} columns{}, from {} to {}, but this has {}{}", columns_.size(),
                    separator_ == '|' ? " between bars" : "", columns_.front(), columns_.back(),
                    cells_.size(), reader_.lacks_line_end() ? "; was the file cut short?" : ""));
  }

  // dbgen ends every cell with a bar, and other tools only put one between two.
  void split_at_bars(std::string_view line) {
    cells_.clear();
    for (std::size_t begin = 0, bar = 0; bar != std::string_view::npos; begin = bar + 1) {
      bar = line.find('|', begin);
      const std::string_view cell = without_quotes(trim(line.substr(begin, bar - begin)));
      cells_.emplace_back(cell.data(), cell.size());
    }
    const bool ends_with_bar = cells_.back().empty();
    if (!ends_with_bar && has_last_bars_ && reader_.lacks_line_end() &&
        cells_.size() == columns_.size()) {
      warn(reader_.location(),
           "the last row ends without a bar or a line end; was the file cut short?");
    }
    (ends_with_bar ? has_last_bars_ : lacks_last_bars_) = true;
    // Only where rows have no last bar can one at the end stand for an empty comment.
    if (ends_with_bar && (!lacks_last_bars_ || cells_.size() != columns_.size())) cells_.pop_back();
    while (cells_.size() > columns_.size() && cells_.back().empty()) cells_.pop_back();
  }

  [[nodiscard]] std::string_view column() const { return columns_[taken_ - 1]; }

  [[noreturn]] void refuse(std::string_view cell, const char* expected) const {
    throw InputError(reader_.location(cell),
                     fmt::format("{} must be {}, not {}", column(), expected, in_quotes(cell)));
  }

  TextReader& reader_;
  const std::vector<std::string_view>& columns_;
  std::vector<std::string_view> cells_;
  std::size_t taken_ = 0;
  char separator_ = '|';
  DateReader dates_;
  bool has_serial_dates_ = false;
  bool has_begun_ = false;
  bool has_last_bars_ = false;
  bool lacks_last_bars_ = false;
};

template <class Row>
std::vector<Row> read_tbl(const std::vector<std::string>& files,
                          const std::vector<std::string_view>& columns, Row (*parse)(TblRow&)) {
  std::vector<Row> rows;
  for (const std::string& file : files) {
    TextReader reader(file);
    for (TblRow row(reader, columns); row.next();) rows.push_back(parse(row));
  }
  if (rows.empty()) throw InputError(Location::named(files.front()), "the table has no rows");
  return rows;
}

LineItem parse_line_item(TblRow& row) {
  LineItem item;
  item.order_key = row.key();
  for (int unused = 0; unused < 3; ++unused) row.key();
  for (Hundredths* number : {&item.quantity, &item.price, &item.discount, &item.tax}) {
    *number = row.decimal();
  }
  item.return_flag = row.flag();
  item.line_status = row.flag();
  for (Date* date : {&item.shipped, &item.committed, &item.received}) *date = row.date();
  row.skip(1);
  const std::string_view mode = row.text();
  if (is_spelt(mode, "MAIL")) item.ship_mode = ShipMode::mail;
  if (is_spelt(mode, "SHIP")) item.ship_mode = ShipMode::ship;
  return item;
}

Order parse_order(TblRow& row) {
  const std::uint64_t key = row.key();
  row.key();
  row.flag();
  row.decimal();
  row.date();
  const std::string_view priority = row.text();
  return {key, is_spelt(priority, "1-URGENT") || is_spelt(priority, "2-HIGH")};
}

}  // namespace

std::vector<std::string> find_tbl_files(const std::string& folder, const std::string& table) {
  const Location where = Location::named(folder);
  std::error_code error;
  const std::filesystem::directory_iterator entries(folder, error);
  if (error == std::errc::not_a_directory) {
    throw InputError(where, "this is a file; name the folder that holds " + table + ".tbl");
  }
  if (error) throw InputError(where, "cannot read the folder: " + error.message());

  std::map<std::uint64_t, std::string> parts;
  for (const auto& entry : entries) {
    const auto part = part_number(to_lower(entry.path().filename().string()), table);
    if (!part) continue;
    // Of a file and its gzipped copy, the plain one sorts first.
    std::string& path = parts[*part];
    path = path.empty() ? entry.path().string() : std::min(path, entry.path().string());
  }
  if (parts.empty()) {
    throw InputError(where,
                     fmt::format("the table {0} is missing: there is no {0}.tbl here", table));
  }
  if (parts.count(0) != 0) return {parts.at(0)};
  std::vector<std::string> files;
  for (const auto& [number, path] : parts) {
    if (number != files.size() + 1) {
      throw InputError(
          where, fmt::format("a part of the table is missing: {}.tbl.{}", table, files.size() + 1));
    }
    files.push_back(path);
  }
  return files;
}

std::vector<LineItem> read_line_items(const std::vector<std::string>& files) {
  return read_tbl(
      files,
      {"l_orderkey", "l_partkey", "l_suppkey", "l_linenumber", "l_quantity", "l_extendedprice",
       "l_discount", "l_tax", "l_returnflag", "l_linestatus", "l_shipdate", "l_commitdate",
       "l_receiptdate", "l_shipinstruct", "l_shipmode", "l_comment"},
      parse_line_item);
}

std::vector<Order> read_orders(const std::vector<std::string>& files) {
  return read_tbl(files,
                  {"o_orderkey", "o_custkey", "o_orderstatus", "o_totalprice", "o_orderdate",
                   "o_orderpriority", "o_clerk", "o_shippriority", "o_comment"},
                  parse_order);
}

}  // namespace nearside
