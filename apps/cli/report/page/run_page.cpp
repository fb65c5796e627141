#include "apps/cli/report/page/run_page.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "apps/cli/report/page/config_section.hpp"
#include "apps/cli/report/page/diagram.hpp"
#include "apps/cli/report/page/neighbours.hpp"
#include "apps/cli/report/page/run_charts.hpp"
#include "apps/cli/report/page/tenant_section.hpp"
#include "apps/cli/report/page/verdict.hpp"
#include "apps/cli/report/page/warning_list.hpp"
#include "platform/text/text.hpp"

namespace nearside::report {
namespace {

using Runs = std::vector<RunResult>;

std::string in_seconds(double time) {
  return with_unit(time, "s");
}

std::string peak_window_of(const RunResult& run) {
  return run.peak_window_s > 0 ? in_seconds(run.peak_window_s) : "an instant";
}

/// Of one run among several, it says which.
std::string title_for(const Runs& runs, const RunResult& run, const std::string& title) {
  return runs.size() == 1 ? title : title + ", " + where_it_runs(run.label);
}

std::string p99_in_words(const RunResult& run, const std::string& tenant) {
  const RunResult::Latencies* requests = requests_of_tenant(run, tenant);
  return requests != nullptr ? in_seconds(requests->p99_s) : "–";
}

void add_headline(Page& page, const Runs& runs) {
  const RunResult& first = runs.front();
  const std::vector<std::string> neighbours = few_neighbours_in(runs);
  if (runs.size() == 1) {
    std::vector<std::pair<std::string, std::string>> tiles{
        {name_of_time(first), in_seconds(first.program_s)},
        {"Energy", with_unit(first.energy_j, "J")},
        {"Average power", with_unit(first.average_w, "W")},
        {"Peak power over " + peak_window_of(first), with_unit(first.peak_w, "W")},
        {"Over " + first.host_link, to_text(first.host_link_bytes)}};
    for (const std::string& name : neighbours)
      tiles.emplace_back("p99 of " + name, p99_in_words(first, name));
    page.tiles(tiles);
    return;
  }
  const bool has_one_link = std::all_of(runs.begin(), runs.end(), [&first](const RunResult& run) {
    return run.host_link == first.host_link;
  });
  PageTable table{"llrrrrrr" + std::string(neighbours.size(), 'r') + "l",
                  {first.label == first.placement ? "Placement" : "Run", "Using",
                   name_of_time(first), "Energy", "Speed-up", "Energy saving", "Average power",
                   "Over " + (has_one_link ? first.host_link : "the host's link")}};
  for (const std::string& name : neighbours) table.headings.push_back("p99 of " + name);
  table.headings.emplace_back("Bottleneck");
  for (const RunResult& run : runs) {
    table.rows.push_back({run.label + (run.is_hypothetical ? hypothetical_mark : ""), run.use,
                          in_seconds(run.program_s), with_unit(run.energy_j, "J"),
                          gain_in_words(first.program_s, run.program_s),
                          gain_in_words(first.energy_j, run.energy_j),
                          with_unit(run.average_w, "W"), to_text(run.host_link_bytes)});
    for (const std::string& name : neighbours) table.rows.back().push_back(p99_in_words(run, name));
    table.rows.back().push_back(run.bottleneck_in_words());
  }
  page.table(table);
}

void add_costs(Page& page, const Runs& runs) {
  PageTable table{"lrn", {"Run", "Cost of a run", "Cost"}};
  for (const RunResult& run : runs) {
    if (run.run_cost) table.rows.push_back({run.label, money_in_words(*run.run_cost), run.cost});
  }
  if (!table.rows.empty()) page.table(table);
}

/// The figures that tables and the diagram give for the host's link differ, and readers ask why.
std::string how_to_read_the_diagram(const RunResult& run) {
  return fmt::format(
      "A share is the time that a unit is busy, on average over its kind; the busiest unit may be "
      "above it. Bytes are summed over all links of a kind, for each direction by itself, and on a "
      "network they include the frames' headers. \"Over {}\" in the figures above is another sum: "
      "the data of both directions together, at the host's end alone.",
      run.host_link);
}

void add_phases(Page& page, const Runs& runs) {
  PageTable table{"llrrl", {"Run", "Phase", "Time", "Energy", "Bottleneck"}};
  for (const RunResult& run : runs) {
    if (run.phases.size() < 2) continue;
    for (const RunResult::Phase& phase : run.phases) {
      table.rows.push_back({run.label, phase.name, in_seconds(phase.time_s),
                            with_unit(phase.energy_j, "J"), phase.bottleneck});
    }
  }
  if (!table.rows.empty()) page.folded_table("Phases", table);
}

void add_latency_table(Page& page, const Runs& runs) {
  PageTable table{"llrrrrrrrr",
                  {"Run", "Requests", "Count", "A second", "Throughput", "Mean", "Median", "p99",
                   "p99.9", "Max"}};
  for (const RunResult& run : runs) {
    for (const RunResult::Latencies& each : run.branches.empty() ? run.operations : run.branches) {
      table.rows.push_back({run.label, each.name, std::to_string(each.count), per_second(each.iops),
                            with_unit(each.bytes_per_s, "B/s"), in_seconds(each.mean_s),
                            in_seconds(each.p50_s), in_seconds(each.p99_s), in_seconds(each.p999_s),
                            in_seconds(each.max_s)});
    }
  }
  if (!table.rows.empty()) page.table(table);
}

void add_power_and_latency(Page& page, const Runs& runs) {
  const bool has_requests = std::any_of(
      runs.begin(), runs.end(), [](const RunResult& run) { return run.requests.has_value(); });
  page.section(has_requests ? "Power and latency" : "Power");
  page.paragraph(
      std::string("The peak is the highest average over its window, which a supply must carry. The "
                  "chart has the average over each of its steps, and can pass the peak only if "
                  "those are shorter.") +
      (has_requests ? " Latency includes the time in queues." : ""));
  std::vector<Json> charts{power_chart(runs)};
  if (has_requests) charts.push_back(latency_chart(runs));
  if (const std::optional<Json> history = latency_history_chart(runs)) charts.push_back(*history);
  page.figures(charts);
  PageTable peaks{"lrrrr",
                  {"Run", "Average power", "Peak power", "Its window", "The chart's step"}};
  for (const RunResult& run : runs) {
    peaks.rows.push_back({run.label, with_unit(run.average_w, "W"), with_unit(run.peak_w, "W"),
                          peak_window_of(run), in_seconds(run.power_interval_s)});
  }
  page.table(peaks);
  add_latency_table(page, runs);
}

void add_answer(Page& page, const Runs& runs) {
  constexpr std::size_t most_rows = 200;
  constexpr std::size_t longest_text = 2000;
  PageTable table{"k", {"Field"}};
  std::map<std::string, std::size_t> row_of;
  for (std::size_t column = 1; column <= runs.size(); ++column) {
    table.kinds += 'n';
    table.headings.push_back(runs[column - 1].label);
    for (const auto& [name, text] : runs[column - 1].answer) {
      const std::size_t row = row_of.emplace(name, row_of.size()).first->second;
      if (row >= most_rows) continue;
      if (row == table.rows.size()) table.rows.emplace_back(runs.size() + 1).front() = name;
      table.rows[row][column] =
          text.size() > longest_text ? text.substr(0, longest_text) + "…" : text;
    }
  }
  if (table.rows.empty()) return;
  page.section("Answer");
  page.folded_table(row_of.size() > most_rows
                        ? fmt::format("The first {} fields of the answer and metrics", most_rows)
                        : "The workload's answer and metrics",
                    table);
}

}  // namespace

std::string run_page(const Comparison& comparison, const std::vector<std::string>& warnings) {
  const Runs& runs = comparison.runs;
  const bool has_one_subject = std::all_of(runs.begin(), runs.end(), [&runs](const RunResult& run) {
    return subject_of(run) == subject_of(runs.front());
  });
  Page page(has_one_subject ? subject_of(runs.front()) : fmt::format("{} runs", runs.size()),
            comparison.differing_work.empty()
                ? verdict_on(runs)
                : verdict_on_different_work(comparison.differing_work));
  for (const std::string& warning : warnings) page.warning(warning);
  add_comparison(page, comparison);
  return page.html();
}

void add_comparison(Page& page, const Comparison& comparison) {
  const Runs& runs = comparison.runs;
  if (!comparison.rests_on.empty()) page.paragraph(rests_on_in_words(comparison.rests_on));
  WarningList of_runs;
  for (const RunResult& run : runs) of_runs.add_run(run.label, run.warnings);
  of_runs.add_general(comparison.warnings);
  of_runs.show(page);
  add_headline(page, runs);
  add_costs(page, runs);
  for (const std::string& remark : comparison.remarks) page.paragraph(remark);
  add_run_sections(page, runs);
}

void add_run_sections(Page& page, const Runs& runs) {
  add_tenant_section(page, runs);
  page.section("The system");
  std::vector<Json> diagrams;
  std::vector<Json> energies;

  for (const RunResult& run : runs) {
    diagrams.push_back(system_diagram(run, title_for(runs, run, "Utilisation and traffic")));
    energies.push_back(component_energy_chart(run, title_for(runs, run, "Energy by component")));
  }
  page.paragraph(how_to_read_the_diagram(runs.front()));
  page.figures(diagrams);
  page.section("Time and energy");
  page.paragraph(
      "Time is split as the nodes that do the work see it. They are idle while they wait for other "
      "nodes, such as a file server, or when they have finished.");
  page.figures({time_chart(runs), energy_chart(runs)});
  add_phases(page, runs);
  page.figures(energies);
  add_power_and_latency(page, runs);
  add_answer(page, runs);
  add_config_section(page, runs);
}

std::string name_of_time(const RunResult& run) {
  return run.has_several_tenants() ? "Time of " + run.tenants.front().name : "Time";
}

std::string subject_of(const RunResult& run) {
  std::string subject = run.title;
  std::vector<std::string> tenants;
  tenants.reserve(run.tenants.size());
  for (const RunResult::Tenant& tenant : run.tenants) tenants.push_back(tenant.name);
  if (run.has_several_tenants()) subject += " · tenants " + a_few_of(tenants);
  for (const char* option : {"preset", "calibration", "data", "seed"}) {
    if (run.command.count(option) == 0) continue;
    subject += fmt::format(" · {} {}", option == std::string("data") ? "data on" : option,
                           run.command.at(option));
  }
  if (run.is_fast_forwarded) subject += " · fast-forwarded";
  return subject;
}

}  // namespace nearside::report
