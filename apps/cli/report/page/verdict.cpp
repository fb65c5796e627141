#include "apps/cli/report/page/verdict.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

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
      is_level(best.time_s, other.time_s) ? "about" : gain_in_words(other.time_s, best.time_s),
      where_it_runs(other.label),
      is_level(best.energy_j, other.energy_j)
          ? "about the same energy"
          : fmt::format("{:.3g}% of the energy", 100 * best.energy_j / other.energy_j));
}

std::string cost_of(const RunResult& run) {
  return cost_in_words(run.time_s, run.energy_j);
}

std::string verdict_on_one(const RunResult& run) {
  if (run.time_s == 0) return "The run did nothing, and took no time.";
  return fmt::format("It {} {} {}, and the bottleneck is {}{} ({}).",
                     run.is_hypothetical ? "would take" : "takes", cost_of(run),
                     where_it_runs(run.label), run.limit.name == run.bottleneck_class ? "the " : "",
                     run.limit.name, run.limit.load);
}

std::string choice_among(std::vector<const RunResult*> all) {
  const RunResult& baseline = *all.front();
  if (all.size() == 1) return verdict_on_one(baseline);
  if (std::all_of(all.begin(), all.end(), [&baseline](const RunResult* run) {
        return is_level(run->time_s, baseline.time_s) && is_level(run->energy_j, baseline.energy_j);
      })) {
    return fmt::format("It makes no difference: every run takes {}, within 1%.", cost_of(baseline));
  }
  const RunResult& fastest = best_of(all, &RunResult::time_s, &RunResult::energy_j);
  const RunResult& thriftiest = best_of(all, &RunResult::energy_j, &RunResult::time_s);
  if (!is_level(fastest.energy_j, thriftiest.energy_j)) {
    return fmt::format("It is fastest {} ({}), but takes the least energy {} ({}).",
                       where_it_runs(fastest.label), cost_of(fastest),
                       where_it_runs(thriftiest.label), cost_of(thriftiest));
  }
  const bool keeps = &fastest == &baseline;
  all.erase(all.begin());
  const RunResult& other =
      keeps ? best_of(all, &RunResult::time_s, &RunResult::energy_j) : baseline;
  return fmt::format("{} it {}: at {}, it {}.", keeps ? "Keep" : "Run",
                     where_it_runs(fastest.label), cost_of(fastest), advantage(fastest, other));
}

}  // namespace

std::string verdict_on(const std::vector<RunResult>& runs) {
  std::vector<const RunResult*> real;
  std::vector<const RunResult*> hypothetical;
  for (const RunResult& run : runs) (run.is_hypothetical ? hypothetical : real).push_back(&run);
  if (hypothetical.empty()) return choice_among(real);
  if (real.empty()) return choice_among(hypothetical) + hypothetical_caveat();
  const RunResult& best = best_of(hypothetical, &RunResult::time_s, &RunResult::energy_j);
  return fmt::format("{} It would take {} {}.{}", choice_among(real), cost_of(best),
                     where_it_runs(best.label), hypothetical_caveat());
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

std::string with_unit(double value, const char* unit) {
  std::string text = with_prefix(value, unit);
  const std::size_t micro = text.find(" u");
  return micro == std::string::npos ? text : text.replace(micro, 2, " µ");
}

std::string cost_in_words(double time_s, double energy_j) {
  return with_unit(time_s, "s") + " and " + with_unit(energy_j, "J");
}

std::string gain_in_words(double baseline, double cost) {
  if (cost <= 0) return "–";
  const double times = baseline / cost;
  if (times >= 100) return fmt::format("{:.0f}×", times);
  return times >= 0.1 ? fmt::format("{:.2f}×", times) : fmt::format("{:.2g}×", times);
}

}  // namespace nearside::report
