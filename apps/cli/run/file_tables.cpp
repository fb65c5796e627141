#include "apps/cli/run/file_tables.hpp"

#include "apps/cli/run/table_cells.hpp"

namespace nearside {

bool is_file_phase(const Json& field) {
  return field.is_object() && field.contains("transfers");
}

std::string file_phase_table(const Json& runs) {
  Table table = table_of_figures({"Access", "Transfers", "Data", "Time", "Bandwidth", "Mean",
                                  "Median", "p99", "From page caches"});
  bool has_rows = false;
  for (const Json& run : runs) {
    const std::string place = place_among(runs, run);
    const Json answer = run.value("answer", Json::object());
    for (const auto& field : answer.items()) {
      const Json& phase = field.value();
      if (!is_file_phase(phase)) continue;
      table.add({field.key() + place, phase.at("transfers").dump(), in_unit(phase, "bytes", "B"),
                 in_unit(phase, "time_s", "s"), in_unit(phase, "bytes_per_s", "B/s"),
                 in_unit(phase, "mean_s", "s"), in_unit(phase, "p50_s", "s"),
                 in_unit(phase, "p99_s", "s"),
                 field.key() == "read" ? in_unit(phase, "bytes_from_caches", "B") : "-"});
      has_rows = true;
    }
  }
  return has_rows ? "\n" + table.text() : "";
}

}  // namespace nearside
