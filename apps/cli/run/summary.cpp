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

std::string gain(const Json& baseline, const Json& run, const char* field) {
  const double cost = number(run, field);
  if (cost <= 0) return "-";
  const double times = number(baseline, field) / cost;
  return times >= 0.1 ? fmt::format("{:.2f}x", times) : fmt::format("{:.2g}x", times);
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
  if (time > 0 && !is_about_requests(result)) facts.add({"Spent on", time_split_in_words(result)});
  facts.add({"Energy", energy_in_words(result)});
  facts.add({"Over " + text(result.at("host_link"), "name"), link_bytes(result)});
  facts.add({"Bottleneck", bottleneck_in_words(result)});
  if (result.contains("requests") && !is_about_requests(result)) {
    const Json& requests = result.at("requests");
    facts.add({result.value("metrics", Json::object()).contains("pfs_read_bytes")
                   ? "Requests to storage"
                   : "Requests",
               fmt::format("{} at {}; latency mean {}, median {}, p99 {}, max {}",
                           requests.at("count").dump(), in_unit(requests, "bytes_per_s", "B/s"),
                           in_unit(requests, "mean_s", "s"), in_unit(requests, "p50_s", "s"),
                           in_unit(requests, "p99_s", "s"), in_unit(requests, "max_s", "s"))});
  }
  if (result.contains("flash") && result.at("flash").at("blocks_erased") > 0) {
    const Json& flash = result.at("flash");
    facts.add({"Garbage collection",
               fmt::format("{} blocks erased, {} pages moved", flash.at("blocks_erased").dump(),
                           flash.at("pages_moved").dump())});
  }
  if (result.contains("disk")) {
    const Json& disk = result.at("disk");
    facts.add({"Disk", fmt::format("{}; of the reads, {} hit the cache, {} in part, and {} missed",
                                   counted(disk.at("seeks").get<std::uint64_t>(), "seek"),
                                   disk.at("cache_hits").dump(), disk.at("partial_hits").dump(),
                                   disk.at("cache_misses").dump())});
  }
  for (const auto& [name, value] : extras(result, wears_flash(result))) facts.add({name, value});
  Json with_answers{{"placement", result.at("placement")}, {"answer", add_answers(facts, result)}};
  if (result.contains("requests")) with_answers["requests"] = result.at("requests");
  const Json runs = Json::array({with_answers});

  std::string page = heading(title, result) + facts.text() + rests_on_line(result) +
                     key_value_tables(runs) + file_phase_table(runs);
  if (is_about_requests(result)) page += request_tables(result);
  page +=
      store_table(Json::array({result})) + equipment_table(result) + "\n" + component_table(result);
  if (result.contains("phases")) page += "\n" + phase_table(result);
  return page + core_table(Json::array({result})) + program_output(result);
}

std::string summarise_comparison(const std::string& title, const Json& comparison) {
  const Json& runs = comparison.at("runs");
  const Json& baseline = runs.front();
  Table table("llrrrrrl");
  table.add({"Placement", "Using", "Time", "Energy",
             "Over " + text(baseline.at("host_link"), "name"), "Speed-up", "Energy saving",
             "Bottleneck"});
  std::string footnote;
  for (const Json& run : runs) {
    const bool is_hypothetical = run.contains("hypothetical");
    if (is_hypothetical) footnote = fmt::format("  * Hypothetical: {}.\n", hypothetical_in_words);
    table.add({text(run, "placement") + (is_hypothetical ? "*" : ""), use_in_words(run),
               in_unit(run, "time_s", "s"), in_unit(run, "energy_j", "J"), link_bytes(run),
               gain(baseline, run, "time_s"), gain(baseline, run, "energy_j"),
               limit_in_words(run, run).text()});
  }
  for (const Json& run : comparison.value("left_out", Json::array()))
    table.add({text(run, "placement"), "-", "-", "-", "-", "-", "-", "does not fit the memory"});
  std::string page = heading(title, baseline) + table.text() + footnote +
                     rests_on_line(comparison) + power_table(runs) + extras_table(runs) +
                     key_value_tables(runs) + file_phase_table(runs);
  page += is_about_requests(baseline) ? request_comparison(runs) : time_split_table(runs);
  page += store_table(runs) + core_table(runs);
  if (comparison.value("answers_agree", false)) {
    const std::string who = runs.size() == 1
                                ? "It computed the"
                                : fmt::format("All {} placements computed the same", runs.size());
    const std::string answer = answer_in_words(baseline.at("answer"));
    page += fmt::format("\n{} {}{}{}\n", who, text(baseline, "answer_kind"),
                        answer.empty() ? "" : ": ", answer);
    return page + program_output(baseline);
  }
  for (const Json& run : runs) page += program_output(run, " on " + text(run, "placement"));
  return page;
}

}  // namespace nearside
