#include "apps/cli/run/extra_figures.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "apps/cli/run/table_cells.hpp"
#include "platform/text/text.hpp"

namespace nearside {
namespace {

std::string lifetime_in_words(double time) {
  constexpr double hour = 3600;
  constexpr double day = 24 * hour;
  constexpr double year = 365.25 * day;
  for (const auto& [unit, name] : {std::pair{year, "years"}, {day, "days"}, {hour, "hours"}}) {
    if (time >= 2 * unit) return fmt::format("{:.1f} {}", time / unit, name);
  }
  return with_prefix(time, "s");
}

}  // namespace

bool wears_flash(const Json& result) {
  return result.contains("flash") && result.at("flash").contains("lifetime_s");
}

std::vector<std::pair<std::string, std::string>> extras(const Json& result, bool with_wear) {
  std::vector<std::pair<std::string, std::string>> found;
  if (result.contains("cost"))
    found.emplace_back("Cost of a run", money_in_words(number(result.at("cost"), "run")));
  if (with_wear) {
    const Json flash = result.value("flash", Json::object());
    found.emplace_back("Pages programmed",
                       std::to_string(flash.value("pages_programmed", std::uint64_t{0})));
    const bool wears = wears_flash(result);
    found.emplace_back("Write amplification",
                       wears ? fmt::format("{:.2f}", number(flash, "write_amplification")) : "-");
    found.emplace_back("Runs to wear out",
                       wears ? fmt::format("{:.3g}", number(flash, "runs_to_wear_out")) : "-");
    found.emplace_back("Life if run non-stop",
                       wears ? lifetime_in_words(number(flash, "lifetime_s")) : "-");
  }

  const Json metrics = result.value("metrics", Json::object());
  for (const auto& metric : metrics.items()) {
    if (starts_with(metric.key(), "store_")) continue;  // Stores have a table of their own.
    found.emplace_back(metric.key(), metric.value().is_number_float()
                                         ? fmt::format("{:.4g}", metric.value().get<double>())
                                         : metric.value().dump());
  }
  return found;
}

std::string extras_table(const Json& runs) {
  const bool with_wear = std::any_of(runs.begin(), runs.end(), wears_flash);
  std::vector<std::string> headings{"Placement"};
  for (const auto& extra : extras(runs.front(), with_wear)) headings.push_back(extra.first);
  if (headings.size() == 1) return "";
  Table table = table_of_figures(headings);
  for (const Json& run : runs) {
    std::vector<std::string> row{text(run, "placement")};
    for (const auto& extra : extras(run, with_wear)) row.push_back(extra.second);
    table.add(row);
  }
  const std::string cost = system_cost_in_words(runs.front());
  return "\n" + table.text() + (cost.empty() ? "" : "  Cost: " + cost + ".\n");
}

}  // namespace nearside
