#include "apps/cli/report/page/verdict.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "apps/cli/report/page/neighbours.hpp"
#include "platform/text/text.hpp"

namespace nearside::report {
namespace {

using Cost = double RunResult::*;

bool is_level(double a, double b) {
  return std::max(a, b) <= least_difference * std::min(a, b);
}

/// The lowest in the first cost, and of those that are level with it, the lowest in the second.
const RunResult& best_of(const std::vector<const RunResult*>& runs, Cost first, Cost second) {
  const RunResult* best = *std::min_element(
      runs.begin(), runs.end(), [first](auto* a, auto* b) { return a->*first < b->*first; });
  const double lowest = best->*first;
  for (const RunResult* run : runs) {
    if (is_level(run->*first, lowest) && run->*second < best->*second) best = run;
  }
  return *best;
}

std::string advantage(const RunResult& best, const RunResult& other) {
  return fmt::format(
      "is {} as fast as {}, and takes {}",
      is_level(best.program_s, other.program_s) ? "about"
                                                : gain_in_words(other.program_s, best.program_s),
      where_it_runs(other.label),
      is_level(best.energy_j, other.energy_j)
          ? "about the same energy"
          : fmt::format("{:.3g}% of the energy", 100 * best.energy_j / other.energy_j));
}

std::string cost_of(const RunResult& run) {
  return cost_in_words(run.program_s, run.energy_j);
}

/// "the NAND buses (94.7% busy)"
std::string limit_of(const RunResult& run) {
  return fmt::format("{}{} ({})", run.limit.name == run.bottleneck_class ? "the " : "",
                     run.limit.name, run.limit.load);
}

/// With a space before it.
std::string bottleneck_of(const RunResult& run, const std::string& where) {
  return run.program_s == 0 ? "" : fmt::format(" The bottleneck {} is {}.", where, limit_of(run));
}

std::string verdict_on_one(const RunResult& run) {
  if (run.program_s == 0) return "The run did nothing, and took no time.";
  return fmt::format("It {} {} {}, and the bottleneck is {}.",
                     run.is_hypothetical ? "would take" : "takes", cost_of(run),
                     where_it_runs(run.label), limit_of(run));
}

std::string choice_among(std::vector<const RunResult*> all) {
  const RunResult& baseline = *all.front();
  if (all.size() == 1) return verdict_on_one(baseline);
  if (std::all_of(all.begin(), all.end(), [&baseline](const RunResult* run) {
        return is_level(run->program_s, baseline.program_s) &&
               is_level(run->energy_j, baseline.energy_j);
      })) {
    return fmt::format("It makes no difference: every run takes {}, within 1%.{}",
                       cost_of(baseline), bottleneck_of(baseline, where_it_runs(baseline.label)));
  }
  const RunResult& fastest = best_of(all, &RunResult::program_s, &RunResult::energy_j);
  const RunResult& thriftiest = best_of(all, &RunResult::energy_j, &RunResult::program_s);
  if (!is_level(fastest.energy_j, thriftiest.energy_j)) {
    return fmt::format("It is fastest {} ({}), but takes the least energy {} ({}).{}",
                       where_it_runs(fastest.label), cost_of(fastest),
                       where_it_runs(thriftiest.label), cost_of(thriftiest),
                       bottleneck_of(fastest, where_it_runs(fastest.label)));
  }
  const bool keeps = &fastest == &baseline;
  all.erase(all.begin());
  const RunResult& other =
      keeps ? best_of(all, &RunResult::program_s, &RunResult::energy_j) : baseline;
  return fmt::format("{} it {}: at {}, it {}.{}", keeps ? "Keep" : "Run",
                     where_it_runs(fastest.label), cost_of(fastest), advantage(fastest, other),
                     bottleneck_of(fastest, "there"));
}

std::string choice_of_placement(const std::vector<RunResult>& runs) {
  std::vector<const RunResult*> real;
  std::vector<const RunResult*> hypothetical;
  for (const RunResult& run : runs) (run.is_hypothetical ? hypothetical : real).push_back(&run);
  if (hypothetical.empty()) return choice_among(real);
  if (real.empty()) return choice_among(hypothetical) + hypothetical_caveat();
  const RunResult& best = best_of(hypothetical, &RunResult::program_s, &RunResult::energy_j);
  return fmt::format("{} It would take {} {}.{}", choice_among(real), cost_of(best),
                     where_it_runs(best.label), hypothetical_caveat());
}

/// Of the one that is hit hardest, with a space before it.
std::string cost_to_neighbours(const std::vector<RunResult>& runs) {
  constexpr std::size_t most_named = 4;
  const std::vector<std::string> neighbours = neighbours_in(runs);
  if (neighbours.empty()) return "";
  const std::string& name = neighbours.front();
  std::multimap<double, std::string> by_p99;
  for (const RunResult& run : runs) {
    if (const RunResult::Latencies* requests = requests_of_tenant(run, name))
      by_p99.emplace(requests->p99_s, runs.size() == 1 ? "" : " " + where_it_runs(run.label));
  }
  std::vector<std::string> figures;
  figures.reserve(by_p99.size());
  for (const auto& [p99, where] : by_p99) {
    const bool says_whose = figures.empty() && runs.size() > 1;
    figures.push_back(with_unit(p99, "s") + (says_whose ? " when the work runs" : "") + where);
  }
  const RunResult::Latencies* alone = requests_alone(runs, name);
  return fmt::format(
      " Its {} has a p99 of {}{}.",
      neighbours.size() == 1 ? "neighbour " + name : "worst-off neighbour, " + name + ",",
      figures.size() > most_named ? "from " + figures.front() + " to " + figures.back()
                                  : list_in_words(figures, "and"),
      alone != nullptr ? ", against " + with_unit(alone->p99_s, "s") + " alone" : "");
}

}  // namespace

std::string verdict_on(const std::vector<RunResult>& runs) {
  return choice_of_placement(runs) + cost_to_neighbours(runs);
}

std::string verdict_on_different_work(std::vector<std::string> settings) {
  constexpr std::size_t most_named = 3;
  if (settings.size() > most_named) {
    settings.resize(most_named);
    settings.emplace_back("more");
  }
  return fmt::format("These runs differ in their work ({}), so none is recommended over another.",
                     list_in_words(settings, "and"));
}

std::string where_it_runs(const std::string& label) {
  static const std::map<std::string, std::string> places{{"host", "on the host"},
                                                         {"controller", "on the controller"},
                                                         {"coproc", "on the coprocessors"},
                                                         {"drive", "on the drives"}};
  const auto place = places.find(label);
  if (place != places.end()) return place->second;
  // The name of a node, or the settings that tell the run from others.
  return (label.find_first_of("=. ") == std::string::npos ? "on " : "with ") + label;
}

std::string per_second(double rate) {
  return rate < 1 ? fmt::format("{:.3g}", rate) : with_unit(rate, "");
}

std::string with_unit(double value, const char* unit) {
  std::string text = with_prefix(value, unit);
  const std::size_t micro = text.find(" u");
  return micro == std::string::npos ? text : text.replace(micro, 2, " µ");
}

std::string cost_in_words(double time_s, double energy_j) {
  return with_unit(time_s, "s") + " and " + with_unit(energy_j, "J");
}

std::string name_of_gain(const std::string& metric) {
  if (metric == "time") return "speed-up";
  return metric == "energy" ? "energy saving" : "gain";
}

std::string gain_in_words(double baseline, double cost) {
  if (cost <= 0) return "–";
  const double times = baseline / cost;
  if (times >= 100) return fmt::format("{:.0f}×", times);
  return times >= 0.1 ? fmt::format("{:.2f}×", times) : fmt::format("{:.2g}×", times);
}

}  // namespace nearside::report
