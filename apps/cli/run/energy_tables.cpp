#include "apps/cli/run/energy_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "apps/cli/run/table_cells.hpp"

namespace nearside {
namespace {

std::string watt_hours(const Json& figures) {
  return in_unit(figures, "energy_wh", "Wh");
}

std::string watts(const Json& figures, const char* field) {
  return in_unit(figures, field, "W");
}

std::string over_the_window(const Json& result) {
  return " over " + in_unit(result, "peak_window_s", "s");
}

/// Otherwise the table of components says it all.
bool equipment_tells_something(const Json& result) {
  const Json& equipment = result.at("equipment");
  const Json& components = result.at("components");
  const auto is_base_load = [](const Json& component) {
    return text(component, "class").find("base load") != std::string::npos;
  };
  return equipment.at("hosts").at("count") > 1 || equipment.contains("buffers") ||
         equipment.contains("nodes") ||
         std::any_of(components.begin(), components.end(), is_base_load);
}

}  // namespace

std::string energy_in_words(const Json& result) {
  std::string words = in_unit(result, "energy_j", "J");
  if (result.at("time_s") == 0) return words;
  return fmt::format("{} ({}), on average {}, at the peak {}", words, watt_hours(result),
                     watts(result, "average_w"), watts(result, "peak_w") + over_the_window(result));
}

std::string equipment_table(const Json& result) {
  if (!equipment_tells_something(result)) return "";
  Table table = table_of_figures(
      {"Equipment", "Count", "Energy", "Average", "Peak" + over_the_window(result)});
  for (const auto& kind : result.at("equipment").items()) {
    const Json& figures = kind.value();
    table.add({kind.key(), figures.contains("count") ? figures.at("count").dump() : "-",
               watt_hours(figures), watts(figures, "average_w"), watts(figures, "peak_w")});
  }
  return "\n" + table.text();
}

std::string power_table(const Json& runs) {
  std::vector<std::string> kinds;
  if (equipment_tells_something(runs.front())) {
    for (const auto& kind : runs.front().at("equipment").items()) kinds.push_back(kind.key());
  }
  std::vector<std::string> headings{"Placement", "Average", "Peak", "Energy"};
  for (const std::string& kind : kinds) headings.push_back("In " + kind);
  Table table = table_of_figures(headings);
  for (const Json& run : runs) {
    std::vector<std::string> row{text(run, "placement"), watts(run, "average_w"),
                                 watts(run, "peak_w") + over_the_window(run), watt_hours(run)};
    for (const std::string& kind : kinds) row.push_back(watt_hours(run.at("equipment").at(kind)));
    table.add(row);
  }
  return "\n" + table.text();
}

}  // namespace nearside
