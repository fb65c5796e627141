#include "apps/datasets/tpch_generator.hpp"

#include <algorithm>
#include <cmath>

#include "platform/core/random.hpp"

namespace nearside {
namespace {

/// The benchmark's "today": what was shipped later is still open.
constexpr Date current_date = 19950617;
constexpr std::uint64_t longest_delivery_days = 121 + 30;

/// Every day of the benchmark's seven years.
std::vector<Date> calendar() {
  std::vector<Date> days;
  for (Date day = 19920101; day <= 19981231; day = days_after(day, 1)) days.push_back(day);
  return days;
}

std::uint64_t rows_at_scale(double rows, double scale) {
  return std::max<std::uint64_t>(static_cast<std::uint64_t>(std::llround(rows * scale)), 1);
}

std::uint64_t retail_cents(std::uint64_t part) {
  return 90000 + (part / 10 % 20001) + (100 * (part % 1000));
}

}  // namespace

std::uint64_t orders_at_scale(double scale) {
  return rows_at_scale(1.5e6, scale);
}

TpchTables generate_tpch(double scale, std::uint64_t seed) {
  Random random(seed);
  const auto between = [&random](std::uint64_t least, std::uint64_t most) {
    return least + random.below(most - least + 1);
  };
  const std::vector<Date> days = calendar();
  const std::uint64_t parts = rows_at_scale(200e3, scale);
  const std::uint64_t orders = orders_at_scale(scale);
  TpchTables tables;
  tables.orders.reserve(orders);
  tables.line_items.reserve((orders * 4) + (orders / 16));
  for (std::uint64_t order = 1; order <= orders; ++order) {
    // Keys are sparse: eight of every 32 are used. Two of the five priorities are pressing.
    const std::uint64_t key = (order / 8 * 32) + (order % 8);
    tables.orders.push_back({key, random.below(5) < 2});
    const std::uint64_t ordered = random.below(days.size() - longest_delivery_days);
    for (std::uint64_t lines = between(1, 7); lines > 0; --lines) {
      LineItem& item = tables.line_items.emplace_back();
      const std::uint64_t quantity = between(1, 50);
      const std::uint64_t shipped = ordered + between(1, 121);
      item.order_key = key;
      item.quantity = static_cast<Hundredths>(quantity * 100);
      item.price = static_cast<Hundredths>(quantity * retail_cents(between(1, parts)));
      item.discount = static_cast<Hundredths>(between(0, 10));
      item.tax = static_cast<Hundredths>(between(0, 8));
      item.shipped = days[shipped];
      item.committed = days[ordered + between(30, 90)];
      item.received = days[shipped + between(1, 30)];
      item.return_flag = random.below(2) == 0 ? 'R' : 'A';
      if (item.received > current_date) item.return_flag = 'N';
      item.line_status = item.shipped > current_date ? 'O' : 'F';
      // There are seven modes.
      item.ship_mode = static_cast<ShipMode>(
          std::min(random.below(7), static_cast<std::uint64_t>(ShipMode::other)));
    }
  }
  return tables;
}

}  // namespace nearside
