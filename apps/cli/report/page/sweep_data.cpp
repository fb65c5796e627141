#include "apps/cli/report/page/sweep_data.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <tuple>

#include "apps/cli/report/page/result_words.hpp"

namespace nearside::report {

SweepData::SweepData(const std::vector<std::string>& varied)
    : placement_key_(std::find(varied.begin(), varied.end(), "on") - varied.begin()) {
  for (const std::string& name : varied) keys_.push_back({name, {}});
  if (placement_key_ == keys_.size()) keys_.push_back({"placement", {}});
  indices_.resize(keys_.size());
}

void SweepData::add(std::vector<std::string> values, const RunFigures& run) {
  values.resize(keys_.size());
  values[placement_key_] = run.placement + (run.is_hypothetical ? hypothetical_mark : "");
  Row& row = rows_.emplace_back();
  for (std::size_t key = 0; key < keys_.size(); ++key) {
    const auto [entry, is_new] = indices_[key].emplace(values[key], keys_[key].values.size());
    if (is_new) keys_[key].values.push_back(values[key]);
    row.at.push_back(entry->second);
  }
  row.time_s = run.program_s;
  row.energy_j = run.energy_j;
  row.average_w = run.average_w;
  row.peak_w = run.peak_w;
  row.warnings = run.warnings;
  row.is_hypothetical = run.is_hypothetical;
  hypothetical_runs_ += run.is_hypothetical ? 1 : 0;
  row.host_link_bytes = static_cast<double>(run.host_link_bytes.value());
  if (run.requests) {
    row.iops = run.requests->iops;
    row.bytes_per_s = run.requests->bytes_per_s;
  }
  if (run.requests && run.branches.empty()) {
    row.mean_latency_s = run.requests->mean_s;
    row.p99_latency_s = run.requests->p99_s;
  }
  for (const RunFigures::Latencies& branch : run.branches) add_figures(branch);
  if (run.system_cost) add_figure("Cost of the system", "", *run.system_cost);
  if (run.run_cost) add_figure("Cost of a run", "", *run.run_cost);
  if (run.has_several_tenants()) add_figures_of_tenants(run);
  row.bottleneck =
      std::find(bottlenecks_.begin(), bottlenecks_.end(), run.limit_name) - bottlenecks_.begin();
  if (row.bottleneck == bottlenecks_.size()) bottlenecks_.push_back(run.limit_name);
}

void SweepData::keep_if_fastest(const RunResult& run) {
  if (fastest_.empty() || run.is_faster_than(fastest_[0])) fastest_ = {run};
}

void SweepData::add_figure(const std::string& name, const char* unit, double value) {
  Column& column = columns_[name];
  column.unit = unit;
  column.values[rows_.size() - 1] = value;
}

void SweepData::add_figures(const RunFigures::Latencies& requests) {
  add_figure("Requests a second of " + requests.name, "/s", requests.iops);
  add_figure("Throughput of " + requests.name, "B/s", requests.bytes_per_s);
  add_figure("Median latency of " + requests.name, "s", requests.p50_s);
  add_figure("p99 of " + requests.name, "s", requests.p99_s);
  add_figure("p99.9 of " + requests.name, "s", requests.p999_s);
}

void SweepData::add_figures_of_tenants(const RunFigures& run) {
  for (const RunFigures::Tenant& tenant : run.tenants) {
    if (&tenant != &run.tenants.front()) add_figure("Time of " + tenant.name, "s", tenant.time_s);
    add_figure("Active energy of " + tenant.name, "%", 100 * tenant.energy_share);
    if (tenant.requests) add_figures(*tenant.requests);
    if (tenant.alone) add_figure("p99 of " + tenant.name + " alone", "s", tenant.alone->p99_s);
  }
}

void SweepData::add_failure(const std::vector<std::string>& values, std::string cause) {
  std::string point;
  for (std::size_t key = 0; key < values.size(); ++key)
    point += fmt::format("{}{}={}", key == 0 ? "" : ", ", keys_.at(key).name, values[key]);
  failures_.push_back({std::move(point), std::move(cause)});
}

std::string SweepData::name_of(const Row& row) const {
  std::string name;
  for (std::size_t key = 0; key < keys_.size(); ++key) {
    // A lone run has no such key, and still needs a name.
    if (keys_[key].values.size() == 1 && rows_.size() > 1) continue;
    name += fmt::format("{}{}={}", name.empty() ? "" : ", ", keys_[key].name,
                        keys_[key].values[row.at[key]]);
  }
  return name;
}

std::vector<std::size_t> SweepData::pareto_front() const {
  std::vector<std::size_t> order(rows_.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [this](std::size_t a, std::size_t b) {
    return std::tie(rows_[a].time_s, rows_[a].energy_j, a) <
           std::tie(rows_[b].time_s, rows_[b].energy_j, b);
  });
  std::vector<std::size_t> front;
  for (const std::size_t row : order) {
    if (!can_be_chosen(rows_[row])) continue;
    if (front.empty() || rows_[row].energy_j < rows_[front.back()].energy_j) front.push_back(row);
  }
  return front;
}

std::vector<const SweepData::Row*> SweepData::rows_on_the_host() const {
  const auto setting_of = [this](const Row& row) {
    std::vector<std::size_t> setting = row.at;
    setting[placement_key_] = 0;
    return setting;
  };
  std::map<std::vector<std::size_t>, const Row*> on_host;
  for (const Row& row : rows_) {
    if (keys_[placement_key_].values[row.at[placement_key_]] == "host")
      on_host[setting_of(row)] = &row;
  }
  std::vector<const Row*> found;
  found.reserve(rows_.size());
  for (const Row& row : rows_) found.push_back(on_host[setting_of(row)]);
  return found;
}

}  // namespace nearside::report
