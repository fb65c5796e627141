#pragma once

#include <nlohmann/json.hpp>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "platform/core/error.hpp"

namespace nearside::report {

/// Near the top of every page.
inline constexpr const char* generator_mark = R"(<meta name="generator" content="Nearside">)";

/// Throws InputError if the program was built without Chart.js.
void check_can_report(const Location& where);

struct PageTable {
  /// A letter for each column: l for text, r for numbers, k for a key, n for a note, and b for a
  /// badge, which takes its colour from its word.
  std::string kinds;
  std::vector<std::string> headings;
  std::vector<std::vector<std::string>> rows;

  PageTable(std::string column_kinds, std::vector<std::string> column_headings)
      : kinds(std::move(column_kinds)), headings(std::move(column_headings)) {}
};

/// A self-contained HTML page. All that it is given is text, and never markup.
class Page {
 public:
  Page(std::string_view subject, std::string_view verdict);

  /// Large figures, each under its name.
  void tiles(const std::vector<std::pair<std::string, std::string>>& figures);
  void section(std::string_view heading);
  void paragraph(std::string_view text);
  void warning(std::string_view text);
  void table(const PageTable& table);
  /// The same, folded away until the reader opens it.
  void folded_table(std::string_view summary, const PageTable& table);
  /// Side by side where there is room. The script of each one's "type" in web/ draws it.
  void figures(const std::vector<nlohmann::json>& descriptions);

  [[nodiscard]] std::string html() const;

 private:
  std::string subject_;
  std::string body_;
};

}  // namespace nearside::report
