#pragma once

#include <cstdint>
#include <vector>

#include "apps/datasets/dates.hpp"

// The columns of TPC-H's two largest tables that queries 1, 6 and 12 use.
namespace nearside {

/// A number with two decimals, kept exactly.
using Hundredths = std::int32_t;

enum class ShipMode : std::uint8_t { mail, ship, other };

struct LineItem {
  std::uint64_t order_key = 0;
  Hundredths quantity = 0;
  Hundredths price = 0;
  Hundredths discount = 0;
  Hundredths tax = 0;
  Date shipped = 0;
  Date committed = 0;
  Date received = 0;
  char return_flag = 0;
  char line_status = 0;
  ShipMode ship_mode = ShipMode::other;
};

struct Order {
  std::uint64_t key = 0;
  bool is_pressing = false;  ///< Its priority is 1-URGENT or 2-HIGH.
};

struct TpchTables {
  std::vector<LineItem> line_items;
  std::vector<Order> orders;
};

}  // namespace nearside
