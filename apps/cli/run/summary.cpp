#include "apps/cli/run/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "apps/cli/report/page/class_totals.hpp"
#include "apps/cli/run/answer_lines.hpp"
#include "apps/cli/run/energy_tables.hpp"
#include "apps/cli/run/extra_figures.hpp"
#include "apps/cli/run/file_tables.hpp"
#include "apps/cli/run/key_value_tables.hpp"
#include "apps/cli/run/program_tables.hpp"
#include "apps/cli/run/request_tables.hpp"
#include "apps/cli/run/table_cells.hpp"
#include "apps/cli/run/tenant_tables.hpp"
#include "platform/text/table.hpp"
#include "platform/text/text.hpp"

namespace nearside {
namespace {

std::string link_bytes(const Json& result) {
  return to_text(Bytes(result.at("host_link").at("bytes").get<std::uint64_t>()));
}

std::string component_table(const Json& result) {
  const double time = number(result, "time_s");
  const double energy = number(result, "energy_j");
  Table table = table_of_figures(
      {"Component", "Units", "Busy", "Held", "Data", "Active", "Idle", "Of energy"});
  for (const ClassTotals& totals : total_by_class(result.at("components"))) {
    table.add({totals.name, std::to_string(totals.units),
               percent(totals.share(totals.busy_seconds, time)),
               percent(totals.share(totals.held_seconds, time)), to_text(totals.bytes),
               with_prefix(totals.active_joules, "J"), with_prefix(totals.idle_joules, "J"),
               percent(energy > 0 ? totals.joules() / energy : 0)});
  }
  return table.text();
}

/// The bottleneck of a run in one phase is the run's own, and is not repeated.
std::string phase_table(const Json& result) {
  const Json& phases = result.at("phases");
  const bool has_several = phases.size() > 1;
  Table table("lrrrl");
  table.add({"Phase", "Runs", "Time", "Energy", has_several ? "Bottleneck" : ""});
  for (const Json& phase : phases) {
    const bool is_named = has_several && phase.contains("bottleneck");
    table.add({text(phase, "name"), phase.at("runs").dump(), in_unit(phase, "time_s", "s"),
               in_unit(phase, "energy_j", "J"),
               is_named ? limit_in_words(result, phase).text() : ""});
  }
  return table.text();
}

std::string bottleneck_in_words(const Json& result) {
  if (number(result, "time_s") == 0) return "none, because nothing was done";
  const LimitInWords words = limit_in_words(result, result);
  const Json& kind = result.at("limit").at("kind");
  if (kind != "saturation" && kind != "buffer") return words.text();
  return fmt::format("{} ({} is {})", words.name, text(result, "bottleneck"), words.load);
}

/// With the empty line before it.
std::string rests_on_line(const Json& result) {
  const DecidingKeys keys = deciding_keys_in(result);
  return keys.empty() ? "" : "\n" + rests_on_in_words(keys) + "\n";
}

/// The title, and how each file was understood.
std::string heading(const std::string& title, const Json& result) {
  std::string lines = title + "\n";
  const Json readings = result.value("read_as", Json::object());
  for (const auto& file : readings.items())
    lines += fmt::format("{}: {}\n", file.key(), file.value().get<std::string>());
  return harmless(lines) + "\n";
}

std::string time_split_in_words(const Json& result) {
  const auto share = [&result](const char* field) {
    return percent(number(result.at("time_split"), field) / number(result, "time_s"));
  };
  return fmt::format("{} compute, {} I/O, {} communication, {} idle", share("compute_s"),
                     share("io_s"), share("communication_s"), share("idle_s"));
}

/// Only for a network, where the split is what tells the placements apart.
std::string time_split_table(const Json& runs) {
  if (runs.front().at("config").at("network").at("model") == "none") return "";
  Table table("ll");
  table.add({"Placement", "Time spent on"});
  for (const Json& run : runs) {
    if (number(run, "time_s") > 0) table.add({text(run, "placement"), time_split_in_words(run)});
  }
  return "\n" + table.text();
}

std::string skips_in_words(const Json& result) {
  const Json& skips = result.at("fast_forward");
  if (skips.at("skips") == 0) return "skipped nothing, because the run was short or did not settle";
  return fmt::format("skipped {:.2f}% of the time, with an estimated error of {:.2f}%",
                     100 * number(skips, "skipped_s") / number(result, "time_s"),
                     100 * number(skips, "estimated_error"));
}

std::string gain(double baseline, double cost) {
  if (cost <= 0) return "-";
  const double times = baseline / cost;
  return times >= 0.1 ? fmt::format("{:.2f}x", times) : fmt::format("{:.2g}x", times);
}

/// Latencies of what ran side by side are not pooled. A lone program that fell behind its schedule
/// also gets those that count from there.
void add_request_facts(Table& facts, const Json& result, bool has_branches) {
  if (!result.contains("requests") || has_tenants(result)) return;
  const auto latencies = [](const Json& figures) {
    return fmt::format("mean {}, median {}, p99 {}, max {}", in_unit(figures, "mean_s", "s"),
                       in_unit(figures, "p50_s", "s"), in_unit(figures, "p99_s", "s"),
                       in_unit(figures, "max_s", "s"));
  };
  const Json& requests = result.at("requests");
  if (!is_about_requests(result)) {
    facts.add({result.value("metrics", Json::object()).contains("pfs_read_bytes")
                   ? "Requests to storage"
                   : "Requests",
               fmt::format("{} at {}{}", requests.at("count").dump(),
                           in_unit(requests, "bytes_per_s", "B/s"),
                           has_branches ? "" : "; latency " + latencies(requests))});
  }
  const Json& from_arrival = result.at("tenants").front().at("requests");
  const bool is_buffered = result.value("metrics", Json::object()).contains("unwritten_bytes");
  if (!is_buffered && from_arrival.at("p99_s") != requests.at("p99_s"))
    facts.add({"From when they were due", latencies(from_arrival)});
}

/// Those that only a run with one tenant has.
std::string program_tables(const Json& result) {
  Json own{{"placement", result.at("placement")},
           {"answer", result.value("answer", Json::object())}};
  if (result.contains("requests")) own["requests"] = result.at("requests");
  const Json runs = Json::array({own});
  return key_value_tables(runs) + file_phase_table(runs) +
         (is_about_requests(result) ? request_tables(result) : "") +
         store_table(Json::array({result}));
}

/// The p99 of the other tenants, while they are few enough to have a column each.
std::vector<std::string> neighbours_in(const Json& comparison) {
  constexpr std::size_t most_columns = 3;
  std::vector<std::string> names;
  const Json alone = comparison.value("alone", Json::object());
  for (const auto& entry : alone.items()) names.push_back(entry.key());
  return names.size() > most_columns ? std::vector<std::string>() : names;
}

std::string placement_table(const Json& comparison) {
  const Json& runs = comparison.at("runs");
  const Json& baseline = runs.front();
  const std::vector<std::string> neighbours = neighbours_in(comparison);
  Table table("llrrrrr" + std::string(neighbours.size(), 'r') + "l");
  const auto add_row = [&](std::vector<std::string> row, const auto& of_neighbour,
                           std::string last) {
    for (const std::string& name : neighbours) row.push_back(of_neighbour(name));
    row.push_back(std::move(last));
    table.add(row);
  };
  add_row(
      {"Placement", "Using", "Time", "Energy", "Over " + text(baseline.at("host_link"), "name"),
       "Speed-up", "Energy saving"},
      [](const std::string& name) { return "p99 of " + name; }, "Bottleneck");
  std::string footnote;
  std::string skips;
  for (const Json& run : runs) {
    if (run.contains("fast_forward"))
      skips += fmt::format("  On {}, the fast-forward {}.\n", text(run, "placement"),
                           skips_in_words(run));
    const bool is_hypothetical = run.contains("hypothetical");
    if (is_hypothetical) footnote = fmt::format("  * Hypothetical: {}.\n", hypothetical_in_words);
    add_row(
        {text(run, "placement") + (is_hypothetical ? "*" : ""), use_in_words(run),
         with_prefix(program_seconds(run), "s"), in_unit(run, "energy_j", "J"), link_bytes(run),
         gain(program_seconds(baseline), program_seconds(run)),
         gain(number(baseline, "energy_j"), number(run, "energy_j"))},
        [&run](const std::string& name) {
          const Json& requests = requests_beside_first(run.at("tenants").at(name));
          return requests.at("count") == 0 ? "-" : in_unit(requests, "p99_s", "s");
        },
        limit_in_words(run, run).text());
  }
  for (const Json& run : comparison.value("left_out", Json::array())) {
    add_row(
        {text(run, "placement"), "-", "-", "-", "-", "-", "-"},
        [](const std::string& /*name*/) { return "-"; }, "does not fit the memory");
  }
  if (has_tenants(baseline)) {
    footnote += fmt::format("  The time is that of {}, and the energy that of the whole run.\n",
                            text(baseline, "tenant"));
  }
  return table.text() + footnote + skips;
}

}  // namespace

std::string summarise_run(const std::string& title, const Json& result) {
  const double time = number(result, "time_s");

  Table facts("ll");
  facts.add({"Placement", text(result, "placement") +
                              (result.contains("hypothetical")
                                   ? fmt::format(", hypothetical: {}", hypothetical_in_words)
                                   : "")});
  if (const std::string use = use_in_words(result); use != "-") facts.add({"Using", use});
  facts.add({"Time", with_prefix(time, "s")});
  if (result.contains("fast_forward")) facts.add({"Fast-forward", skips_in_words(result)});
  if (time > 0 && !is_about_requests(result) && !has_tenants(result))
    facts.add({"Spent on", time_split_in_words(result)});
  facts.add({"Energy", energy_in_words(result)});
  facts.add({"Over " + text(result.at("host_link"), "name"), link_bytes(result)});
  facts.add({"Bottleneck", bottleneck_in_words(result)});
  const std::string branches = branch_table(Json::array({result}));
  add_request_facts(facts, result, !branches.empty());
  if (result.contains("flash") && result.at("flash").at("blocks_erased") > 0) {
    const Json& flash = result.at("flash");
    facts.add({result.at("config").value("ssd.interface", "") == "zoned" ? "Resets"
                                                                         : "Garbage collection",
               fmt::format("{} blocks erased, {} pages moved", flash.at("blocks_erased").dump(),
                           flash.at("pages_moved").dump())});
  }
  if (result.contains("flash") && result.at("flash").contains("compression_ratio")) {
    const Json& flash = result.at("flash");
    facts.add(
        {"Compression",
         fmt::format("{:.2f} to 1; the data fills {:.0f}% of the flash that it may",
                     number(flash, "compression_ratio"), 100 * flash.value("share_filled", 0.0))});
  }
  if (result.contains("disk")) {
    const Json& disk = result.at("disk");
    facts.add({"Disk", fmt::format("{}; of the reads, {} hit the cache, {} in part, and {} missed",
                                   counted(disk.at("seeks").get<std::uint64_t>(), "seek"),
                                   disk.at("cache_hits").dump(), disk.at("partial_hits").dump(),
                                   disk.at("cache_misses").dump())});
  }
  if (result.contains("cost")) facts.add({"Cost", system_cost_in_words(result)});
  for (const auto& [name, value] : extras(result, wears_flash(result))) facts.add({name, value});
  const std::string answer = answer_in_words(result.value("answer", Json::object()));
  if (!answer.empty() && !has_tenants(result)) facts.add({"Answer", answer});

  std::string page = heading(title, result) + facts.text() + rests_on_line(result) +
                     tenant_table(result) + branches;
  page += has_tenants(result) ? tenant_details(result) : program_tables(result);
  page += equipment_table(result) + "\n" + component_table(result);
  if (result.contains("phases")) page += "\n" + phase_table(result);
  if (has_tenants(result)) return page;
  return page + core_table(Json::array({result})) + program_output(result);
}

std::string summarise_comparison(const std::string& title, const Json& comparison) {
  const Json& runs = comparison.at("runs");
  const Json& baseline = runs.front();
  Json own = Json::array();
  for (const Json& run : runs) own.push_back(first_tenant(run));
  std::string page = heading(title, baseline) + placement_table(comparison) +
                     rests_on_line(comparison) + neighbour_table(comparison) + branch_table(runs) +
                     power_table(runs) + extras_table(runs) + key_value_tables(own) +
                     file_phase_table(own);
  page += is_about_requests(own.front()) ? request_comparison(own) : time_split_table(runs);
  page += store_table(own) + core_table(own);
  if (comparison.value("answers_agree", false)) {
    const std::string who = runs.size() == 1
                                ? "It computed the"
                                : fmt::format("All {} placements computed the same", runs.size());
    const std::string answer = answer_in_words(own.front().at("answer"));
    page += fmt::format("\n{} {}{}{}\n", who, text(own.front(), "answer_kind"),
                        answer.empty() ? "" : ": ", answer);
    return page + program_output(own.front());
  }
  for (const Json& run : own) page += program_output(run, " on " + text(run, "placement"));
  return page;
}

}  // namespace nearside
