#include "apps/cli/report/page/result_rows.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "apps/cli/report/page/run_result.hpp"
#include "platform/text/csv.hpp"

namespace nearside::report {
namespace {

/// Where in a result each of the fixed columns comes from.
const std::vector<std::pair<std::string, std::string>>& fixed_columns() {
  static const std::vector<std::pair<std::string, std::string>> table{
      {"placement", "/placement"},
      {"time_s", "/time_s"},
      {"energy_j", "/energy_j"},
      {"bottleneck", "/bottleneck"},
      {"host_link_bytes", "/host_link/bytes"},
      {"pages_read", "/flash/pages_read"},
      {"pages_programmed", "/flash/pages_programmed"},
      {"write_amplification", "/flash/write_amplification"},
      {"lifetime_s", "/flash/lifetime_s"},
      {"iops", "/requests/iops"},
      {"bytes_per_s", "/requests/bytes_per_s"},
      {"mean_latency_s", "/requests/mean_s"},
      {"p99_latency_s", "/requests/p99_s"},
      {"compute_s", "/time_split/compute_s"},
      {"io_s", "/time_split/io_s"},
      {"communication_s", "/time_split/communication_s"},
      {"idle_s", "/time_split/idle_s"},
      {"energy_wh", "/energy_wh"},
      {"average_w", "/average_w"},
      {"peak_w", "/peak_w"},
      {"peak_window_s", "/peak_window_s"},
      {"instructions", "/instructions"},
      {"limit", "/limit/name"},
      {"hypothetical", "/hypothetical"},
      {"tenant", "/tenant"}};
  return table;
}

std::string cell_for(const Json& value) {
  return value.is_string() ? value.get<std::string>() : value.dump();
}

/// The single values of each item that has a name, as "answer.phases.fillseq.ops_per_s". A name
/// that comes again gets its count: "readseq_2".
void add_named_items(NamedCells& row, const std::string& prefix, const Json& items) {
  std::map<std::string, int> seen;
  for (const Json& item : items) {
    if (!item.contains("name")) continue;
    std::string name = cell_for(item.at("name"));
    if (const int count = ++seen[name]; count > 1) name += "_" + std::to_string(count);
    for (const auto& field : item.items()) {
      if (field.value().is_number())
        row[fmt::format("{}.{}.{}", prefix, name, field.key())] = cell_for(field.value());
    }
  }
}

/// The single values of an object and of those within it, as "answer.write.bytes_per_s".
void add_fields(NamedCells& row, const std::string& prefix, const Json& fields) {
  for (const auto& field : fields.items()) {
    const std::string name = prefix + "." + field.key();
    // A program's output has lines of its own, and stays in the point's result.
    if (field.value().is_primitive() && field.key() != "stdout")
      row[name] = cell_for(field.value());
    if (field.value().is_array()) add_named_items(row, name, field.value());
    if (field.value().is_object() && field.key() != "files") add_fields(row, name, field.value());
  }
}

/// With no request there is no latency, which must not pass for a low one.
void add_requests(NamedCells& row, const std::string& prefix, const Json& requests) {
  for (const char* field : {"count", "iops", "bytes_per_s"})
    row[prefix + field] = cell_for(requests.at(field));
  for (const char* field : {"mean_s", "p50_s", "p99_s", "p999_s"})
    row[prefix + field] = requests.at("count") == 0 ? "" : cell_for(requests.at(field));
}

/// Of a `run` with several, which may be one of a comparison, the `whole`.
void add_tenant_columns(NamedCells& row, const Json& run, const Json& whole) {
  for (const auto& tenant : run.at("tenants").items()) {
    const std::string prefix = "tenants." + tenant.key() + ".";
    for (const char* field : {"placement", "time_s", "active_j", "energy_share"})
      row[prefix + field] = cell_for(tenant.value().at(field));
    add_requests(row, prefix + "requests.", tenant.value().at("requests"));
  }
  if (!whole.contains("alone")) return;
  for (const auto& tenant : whole.at("alone").items())
    add_requests(row, "alone." + tenant.key() + ".requests.", tenant.value().at("requests"));
}

/// Over the first run of a comparison.
void add_gains(NamedCells& row, const Json& run, const Json& first) {
  const auto add = [&row](const char* column, double baseline, double cost) {
    if (cost > 0) row[column] = cell_for(baseline / cost);
  };
  add("speedup", program_seconds(first), program_seconds(run));
  add("energy_saving", first.at("energy_j"), run.at("energy_j"));
}

NamedCells cells_of(const Json& run, const Json& whole) {
  NamedCells row;
  const bool has_several = run.contains("tenant");
  for (const auto& [column, path] : fixed_columns()) {
    // Those would be the first tenant's, and not say so.
    if (has_several && starts_with(path, "/requests/")) continue;
    if (run.contains(Json::json_pointer(path)))
      row[column] = cell_for(run.at(Json::json_pointer(path)));
  }
  if (whole.contains("runs")) add_gains(row, run, whole.at("runs").front());
  if (has_several) add_tenant_columns(row, run, whole);
  for (const auto& [name, requests] : side_by_side_groups(run))
    add_requests(row, "branches." + name + ".", *requests);
  for (const Json& phase : run.value("phases", Json::array())) {
    for (const std::string field : {"time_s", "energy_j"})
      row["phases." + cell_for(phase.at("name")) + "." + field] = cell_for(phase.at(field));
  }
  for (const std::string section : {"answer", "metrics", "fast_forward", "cost"})
    add_fields(row, section, run.value(section, Json::object()));
  if (run.contains("cost")) {
    const std::vector<std::string> unpriced = run.at("cost").at("unpriced");
    row["cost.unpriced"] = fmt::format("{}", fmt::join(unpriced, " "));
  }
  return row;
}

}  // namespace

std::vector<ResultRow> rows_of_result(std::string_view json) {
  const Json result = Json::parse(excerpt_of(json));
  std::vector<ResultRow> rows;
  for (const Json& run : result.contains("runs") ? result.at("runs") : Json::array({result}))
    rows.push_back({cells_of(run, result), run.value("warnings", std::vector<std::string>())});
  return rows;
}

void ResultColumns::note(const NamedCells& row) {
  for (const auto& cell : row) {
    if (cell.first.find('.') != std::string::npos) dotted_.insert(cell.first);
  }
}

std::vector<std::string> ResultColumns::names() const {
  std::vector<std::string> names;
  for (const auto& column : fixed_columns()) names.push_back(column.first);
  names.insert(names.end(), {"speedup", "energy_saving"});
  names.insert(names.end(), dotted_.begin(), dotted_.end());
  names.emplace_back("warnings");
  return names;
}

std::string result_as_csv(std::string_view json) {
  std::vector<ResultRow> rows = rows_of_result(json);
  ResultColumns columns;
  for (const ResultRow& row : rows) columns.note(row.cells);
  const std::vector<std::string> names = columns.names();
  std::string text = csv_row(names);
  for (ResultRow& row : rows) {
    row.cells["warnings"] = fmt::format("{}", fmt::join(row.warnings, " / "));
    std::vector<std::string> cells;
    cells.reserve(names.size());
    for (const std::string& name : names) cells.push_back(row.cells[name]);
    text += csv_row(cells);
  }
  return text;
}

}  // namespace nearside::report
