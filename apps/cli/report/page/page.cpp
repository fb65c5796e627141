#include "apps/cli/report/page/page.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "apps/cli/report/page/assets.hpp"
#include "platform/text/text.hpp"

namespace nearside::report {
namespace {

std::string escaped(std::string_view text) {
  std::string html;
  for (const char c : harmless(text)) {
    if (std::string_view("&<>\"'").find(c) == std::string_view::npos) {
      html += c;
    } else {
      html += fmt::format("&#{};", static_cast<int>(c));
    }
  }
  return html;
}

/// Without a <, nothing in it can end the script element or open a comment.
std::string as_script_data(const nlohmann::json& data) {
  std::string text;
  for (const char c : data.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)) {
    if (c == '<') {
      text += "\\u003c";
    } else {
      text += c;
    }
  }
  return text;
}

std::string cell_html(char kind, const std::string& text) {
  if (kind == 'k') {
    // On a narrow screen, a key breaks after a dot.
    std::string html;
    for (const char c : escaped(text)) html += c == '.' ? std::string(".<wbr>") : std::string(1, c);
    return R"(<td class="k">)" + html + "</td>";
  }
  if (kind != 'b' || text.empty())
    return fmt::format(R"(<td class="{}">{}</td>)", kind, escaped(text));
  return fmt::format(R"(<td><span class="badge" data-word="{0}">{0}</span></td>)", escaped(text));
}

}  // namespace

void check_can_report(const Location& where) {
  if (chart_library().empty()) {
    throw InputError(where,
                     "reports need Chart.js 3, which was not found when this program was built; "
                     "install libjs-chart.js and build again");
  }
}

Page::Page(std::string_view subject, std::string_view verdict)
    : subject_(escaped(subject)),
      body_(fmt::format("<header><h1 id=\"verdict\">{}</h1>\n<p>{}</p></header>\n",
                        escaped(verdict), subject_)) {}

void Page::tiles(const std::vector<std::pair<std::string, std::string>>& figures) {
  body_ += "<dl class=\"tiles\">";
  for (const auto& [name, figure] : figures)
    body_ += fmt::format("<div><dt>{}</dt><dd>{}</dd></div>", escaped(name), escaped(figure));
  body_ += "</dl>\n";
}

void Page::section(std::string_view heading) {
  body_ += fmt::format("<h2>{}</h2>\n", escaped(heading));
}

void Page::paragraph(std::string_view text) {
  body_ += fmt::format("<p>{}</p>\n", escaped(text));
}

void Page::warning(std::string_view text) {
  body_ += fmt::format("<p class=\"warning\">{}</p>\n", escaped(text));
}

void Page::table(const PageTable& table) {
  body_ += R"(<div class="table" tabindex="0"><table><thead><tr>)";
  for (std::size_t column = 0; column < table.headings.size(); ++column) {
    body_ += fmt::format(R"(<th class="{}">{}</th>)", table.kinds.at(column),
                         escaped(table.headings[column]));
  }
  body_ += "</tr></thead><tbody>\n";
  for (const std::vector<std::string>& row : table.rows) {
    body_ += "<tr>";
    for (std::size_t column = 0; column < row.size(); ++column)
      body_ += cell_html(table.kinds.at(column), row[column]);
    body_ += "</tr>\n";
  }
  body_ += "</tbody></table></div>\n";
}

void Page::folded_table(std::string_view summary, const PageTable& table) {
  body_ += fmt::format("<details><summary>{}</summary>\n", escaped(summary));
  this->table(table);
  body_ += "</details>\n";
}

void Page::figures(const std::vector<nlohmann::json>& descriptions) {
  body_ += "<div class=\"figures\">\n";
  for (const nlohmann::json& description : descriptions)
    body_ +=
        fmt::format("<script type=\"application/json\">{}</script>\n", as_script_data(description));
  body_ += "</div>\n";
}

// The policy keeps the page off the network whatever it holds, and the icon spares a request.
std::string Page::html() const {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
{}
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>{} · Nearside</title>
<style>
{}</style>
</head>
<body>
<main>
{}<noscript><p class="warning">The charts need JavaScript.</p></noscript>
</main>
<footer>Made by Nearside )" NEARSIDE_VERSION R"(. Charts are drawn with Chart.js.</footer>
<script>
{}</script>
<script>
'use strict';
{}</script>
</body>
</html>
)",
                     generator_mark, subject_, page_style(), body_, chart_library(),
                     page_scripts());
}

}  // namespace nearside::report
