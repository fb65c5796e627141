#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace nearside {

/// Rows of text in aligned columns, for a terminal.
class Table {
 public:
  /// One letter a column: l to align it left, r to align it right.
  explicit Table(std::string_view alignment) : alignment_(alignment) {}

  void add(std::vector<std::string> row) { rows_.push_back(std::move(row)); }

  /// Each row on its own line, indented by two spaces.
  [[nodiscard]] std::string text() const;

 private:
  std::string alignment_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace nearside
