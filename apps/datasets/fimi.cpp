#include "apps/datasets/fimi.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <unordered_map>

#include "platform/text/text.hpp"

namespace nearside {
namespace {

/// Tells a table with a column of 0 or 1 for each item, which would pass for lists of the items 0
/// and 1. Its first line may number the columns, and its first column the rows.
class OneHotSigns {
 public:
  void add_line(const std::vector<std::uint64_t>& ids, const TextReader& reader) {
    const bool is_flags = std::all_of(ids.begin() + (ids.size() > 2 ? 1 : 0), ids.end(),
                                      [](std::uint64_t id) { return id <= 1; });
    if (++lines_ > 1) could_be_ = could_be_ && is_flags && (lines_ == 2 || ids.size() == width_);
    width_ = ids.size();
    if (could_be_ && is_flags && !repeat_ &&
        std::max(std::count(ids.begin(), ids.end(), 0), std::count(ids.begin(), ids.end(), 1)) > 1)
      repeat_ = reader.location();
  }

  void check() const {
    if (!could_be_ || !repeat_ || lines_ < 2) return;
    throw InputError(*repeat_,
                     "this is a one-hot table, with a column of 0 or 1 for each item; a line must "
                     "list the numbers of its items instead, such as 2 5 for 0,1,0,0,1");
  }

 private:
  std::uint64_t lines_ = 0;
  std::size_t width_ = 0;
  bool could_be_ = true;
  std::optional<Location> repeat_;  ///< The first line that makes no sense as a list.
};

bool is_heading_of_ids(std::string_view heading) {
  constexpr std::array starts{"trans", "order", "basket", "invoice"};
  return heading == "tid" || heading == "id" ||
         std::any_of(starts.begin(), starts.end(),
                     [heading](const char* start) { return starts_with(heading, start); });
}

class FimiReader {
 public:
  FimiReader(TextReader& reader, const TableHints& hints)
      : reader_(reader), table_(reader, hints) {}

  Transactions read() && {
    std::size_t first = table_.first_column();
    const std::string heading =
        table_.headings(first).empty() ? "" : to_lower(table_.headings(first).front());
    const bool has_ids = is_heading_of_ids(heading);
    if (has_ids || heading == "index") {
      table_.note_use(fmt::format("ids of transactions in column {}", ++first));
    } else if (first == 0) {
      table_.doubt_first_column("if it holds no items, head it tid");
    }
    table_.for_each_row([this, first, has_ids] {
      const Cells& cells = table_.cells();
      std::size_t end = cells.size();
      // R and pandas fill up the shorter rows.
      while (end > first + 1 && (cells[end - 1] == "NA" || cells[end - 1] == "NaN")) --end;
      line_ids_.clear();
      for (std::size_t column = first; column < end; ++column) {
        if (!cells[column].empty()) line_ids_.push_back(reader_.count(cells[column], "an item"));
      }
      if (line_ids_.empty()) return;
      one_hot_.add_line(line_ids_, reader_);
      if (has_ids) {
        const auto [place, is_new] =
            basket_of_.try_emplace(table_.text(first - 1), baskets_.size());
        std::vector<std::uint64_t>& basket =
            is_new ? baskets_.emplace_back() : baskets_[place->second];
        basket.insert(basket.end(), line_ids_.begin(), line_ids_.end());
      } else {
        add_transaction(line_ids_);
      }
    });
    for (const std::vector<std::uint64_t>& basket : baskets_) add_transaction(basket);
    one_hot_.check();
    if (data_.count() == 0)
      throw InputError(Location::named(reader_.name()), "the file has no transactions");
    number_items_in_order();
    return std::move(data_);
  }

 private:
  void add_transaction(const std::vector<std::uint64_t>& ids) {
    for (const std::uint64_t id : ids) {
      const auto [entry, is_new] = item_of_.try_emplace(id, static_cast<Item>(item_of_.size()));
      if (is_new) data_.ids.push_back(id);
      data_.items.push_back(entry->second);
    }
    const auto first = data_.items.begin() + static_cast<std::ptrdiff_t>(data_.start.back());
    std::sort(first, data_.items.end());
    data_.items.erase(std::unique(first, data_.items.end()), data_.items.end());
    data_.start.push_back(data_.items.size());
    if (data_.items.size() > Transactions::most_items_in_all) {
      throw InputError(reader_.location(),
                       fmt::format("transactions may have at most {} items in all",
                                   Transactions::most_items_in_all));
    }
  }

  void number_items_in_order() {
    std::sort(data_.ids.begin(), data_.ids.end());
    std::vector<Item> place(data_.ids.size());
    for (Item item = 0; item < place.size(); ++item) place[item_of_.at(data_.ids[item])] = item;
    for (Item& item : data_.items) item = place[item];
    for (std::uint64_t i = 0; i < data_.count(); ++i)
      std::sort(data_.items.data() + data_.start[i], data_.items.data() + data_.start[i + 1]);
  }

  TextReader& reader_;
  TableReader table_;
  std::unordered_map<std::uint64_t, Item> item_of_;  ///< In order of first mention.
  std::vector<std::uint64_t> line_ids_;
  /// Rows with the same id are one transaction, wherever they stand.
  std::unordered_map<std::string, std::size_t> basket_of_;
  std::vector<std::vector<std::uint64_t>> baskets_;
  OneHotSigns one_hot_;
  Transactions data_;
};

}  // namespace

Transactions read_fimi(TextReader& reader, TableHints hints) {
  hints.is_ragged = true;
  return FimiReader(reader, hints).read();
}

}  // namespace nearside
