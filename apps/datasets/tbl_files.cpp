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
#include "platform/text/numbers.hpp"
#include "platform/text/text.hpp"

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
  TblRow(TextReader& reader, const std::vector<std::string_view>& columns, const TableHints& hints)
      : reader_(reader), table_(reader, hints), columns_(columns) {
    check_header();
    for (const Cells& row : table_.first_rows()) {
      for (const std::string_view cell : row) dates_.learn_order_from(cell);
    }
    ends_with_bars_ = table_.separator() == '|' && trim(reader.line()).back() == '|';
  }

  /// Moves to the next row. False at the end of the file.
  bool next() {
    while (table_.next()) {
      const Cells& cells = table_.cells();
      taken_ = table_.first_column();
      // Parts that were joined may each have a header.
      if (taken_ < cells.size() && !cells[taken_].empty() && !is_digit(cells[taken_].front()) &&
          to_lower(cells[taken_]) == columns_.front())
        continue;
      check_length();
      return true;
    }
    return false;
  }

  std::string_view text() { return table_.cells()[taken_++]; }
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
  /// Cells are read by their place, so a header that puts them elsewhere would be belied.
  void check_header() const {
    for (std::size_t place = 0; place < columns_.size(); ++place) {
      const std::optional<std::size_t> found = table_.find_column(columns_[place]);
      if (!found || found == table_.first_column() + place) continue;
      throw InputError(Location::named(reader_.name()),
                       fmt::format("the columns must be in dbgen's order, in which {} is number {}",
                                   columns_[place], place + 1));
    }
  }

  void check_length() const {
    const Cells& cells = table_.cells();
    std::size_t length = cells.size() - std::min(cells.size(), table_.first_column());
    // R takes dbgen's last bar for one more column, and the comment may be empty.
    if (length == columns_.size() + 1 && cells.back() == "NA") --length;
    const bool may_be_cut = reader_.lacks_line_end() && ends_with_bars_;
    const std::string_view line = trim(reader_.line());
    if (length + 1 == columns_.size() && (!ends_with_bars_ || line.substr(line.size() - 2) == "||"))
      ++length;
    if (length != columns_.size()) {
      throw InputError(reader_.location(),
                       fmt::format("a row has {} columns, from {} to {}, but this has {}{}",
                                   columns_.size(), columns_.front(), columns_.back(), length,
                                   reader_.lacks_line_end() ? "; was the file cut short?" : ""));
    }
    if (may_be_cut && line.back() != '|') {
      warn(reader_.location(),
           "the last row ends without a bar or a line end; was the file cut short?");
    }
  }

  [[nodiscard]] std::string_view column() const {
    return columns_[taken_ - 1 - table_.first_column()];
  }

  [[noreturn]] void refuse(std::string_view cell, const char* expected) const {
    throw InputError(reader_.location(cell),
                     fmt::format("{} must be {}, not {}", column(), expected, in_quotes(cell)));
  }

  TextReader& reader_;
  TableReader table_;
  const std::vector<std::string_view>& columns_;
  std::size_t taken_ = 0;
  DateReader dates_;
  bool has_serial_dates_ = false;
  bool ends_with_bars_ = false;  ///< As dbgen's rows do. Other tools put one only between cells.
};

template <class Row>
std::vector<Row> read_tbl(const std::vector<std::string>& files, const TableHints& hints,
                          const std::vector<std::string_view>& columns, Row (*parse)(TblRow&)) {
  std::vector<Row> rows;
  for (const std::string& file : files) {
    TextReader reader(file);
    if (reader.look_ahead(1).empty()) continue;  // dbgen leaves a part empty if there are few rows.
    for (TblRow row(reader, columns, hints); row.next();) rows.push_back(parse(row));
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

std::vector<LineItem> read_line_items(const std::vector<std::string>& files,
                                      const TableHints& hints) {
  return read_tbl(
      files, hints,
      {"l_orderkey", "l_partkey", "l_suppkey", "l_linenumber", "l_quantity", "l_extendedprice",
       "l_discount", "l_tax", "l_returnflag", "l_linestatus", "l_shipdate", "l_commitdate",
       "l_receiptdate", "l_shipinstruct", "l_shipmode", "l_comment"},
      parse_line_item);
}

std::vector<Order> read_orders(const std::vector<std::string>& files, const TableHints& hints) {
  return read_tbl(files, hints,
                  {"o_orderkey", "o_custkey", "o_orderstatus", "o_totalprice", "o_orderdate",
                   "o_orderpriority", "o_clerk", "o_shippriority", "o_comment"},
                  parse_order);
}

}  // namespace nearside
