#include "apps/cli/sweep/result_table.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <map>
#include <set>

#include "apps/cli/report/page/run_result.hpp"
#include "apps/cli/sweep/runs/messages.hpp"
#include "platform/text/csv.hpp"
#include "platform/text/text.hpp"

namespace nearside {
namespace {

using Json = nlohmann::json;

/// Where in a result each of the fixed columns comes from.
const std::vector<std::pair<std::string, std::string>>& measures() {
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
void add_named_items(std::map<std::string, std::string>& row, const std::string& prefix,
                     const Json& items) {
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
void add_fields(std::map<std::string, std::string>& row, const std::string& prefix,
                const Json& fields) {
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
void add_requests(std::map<std::string, std::string>& row, const std::string& prefix,
                  const Json& requests) {
  for (const char* field : {"count", "iops", "bytes_per_s"})
    row[prefix + field] = cell_for(requests.at(field));
  for (const char* field : {"mean_s", "p50_s", "p99_s", "p999_s"})
    row[prefix + field] = requests.at("count") == 0 ? "" : cell_for(requests.at(field));
}

/// Of a `run` with several, which may be one of a comparison, the `whole`.
void add_tenant_columns(std::map<std::string, std::string>& row, const Json& run,
                        const Json& whole) {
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

}  // namespace

void ResultTable::add_result(std::size_t point, const std::string& json, const std::string& file) {
  const Json result = Json::parse(report::excerpt_of(json));
  for (const Json& run : result.contains("runs") ? result.at("runs") : Json::array({result})) {
    Row& row = rows_[point].emplace_back(Row{{"status", "ok"}, {"result", file}});
    const bool has_several = run.contains("tenant");
    for (const auto& [column, path] : measures()) {
      // Those would be the first tenant's, and not say so.
      if (has_several && starts_with(path, "/requests/")) continue;
      if (run.contains(Json::json_pointer(path)))
        row[column] = cell_for(run.at(Json::json_pointer(path)));
    }
    if (has_several) add_tenant_columns(row, run, result);
    for (const auto& [name, requests] : side_by_side_groups(run))
      add_requests(row, "branches." + name + ".", *requests);
    for (const Json& phase : run.value("phases", Json::array())) {
      for (const std::string field : {"time_s", "energy_j"})
        row["phases." + cell_for(phase.at("name")) + "." + field] = cell_for(phase.at(field));
    }
    for (const std::string section : {"answer", "metrics", "fast_forward"})
      add_fields(row, section, run.value(section, Json::object()));
    std::string warnings;
    for (const Json& warning : run.value("warnings", Json::array()))
      warnings += cell_for(warning) + "\n";
    row["warnings"] = in_one_line(runs_.attributed(point, warnings));
  }
}

void ResultTable::add_failure(std::size_t point, const std::string& messages) {
  rows_[point].push_back({{"status", "failed"}, {"error", in_one_line(messages)}});
}

std::vector<std::string> ResultTable::columns() const {
  std::vector<std::string> names{"status"};
  for (const auto& measure : measures()) names.push_back(measure.first);
  std::set<std::string> of_the_workload;
  for (const std::vector<Row>& rows : rows_) {
    for (const Row& row : rows) {
      for (const auto& cell : row) {
        if (cell.first.find('.') != std::string::npos) of_the_workload.insert(cell.first);
      }
    }
  }
  names.insert(names.end(), of_the_workload.begin(), of_the_workload.end());
  names.insert(names.end(), {"warnings", "result", "error"});
  return names;
}

void ResultTable::write(OutputFile& file) const {
  const std::vector<std::string> measured = columns();
  std::vector<std::string> cells;
  for (const RunSet::Axis& axis : runs_.axes()) cells.push_back(axis.key);
  cells.insert(cells.end(), measured.begin(), measured.end());
  file.write(csv_row(cells));
  for (std::size_t point = 0; point < rows_.size(); ++point) {
    for (Row row : rows_[point]) {
      cells.clear();
      for (const Coordinate& coordinate : runs_.coordinates(point))
        cells.push_back(coordinate.second);
      for (const std::string& column : measured) cells.push_back(row[column]);
      file.write(csv_row(cells));
    }
  }
}

}  // namespace nearside
