#pragma once

#include <string>
#include <vector>

#include "apps/datasets/tpch_tables.hpp"
#include "platform/text/table_reader.hpp"

// The .tbl files that TPC-H's dbgen writes. All of these throw InputError.
namespace nearside {

/// The files in a folder that hold a table: NAME.tbl or else its parts NAME.tbl.1, NAME.tbl.2 and
/// so on, gzipped or not.
std::vector<std::string> find_tbl_files(const std::string& folder, const std::string& table);

std::vector<LineItem> read_line_items(const std::vector<std::string>& files,
                                      const TableHints& hints = {});
std::vector<Order> read_orders(const std::vector<std::string>& files, const TableHints& hints = {});

}  // namespace nearside
