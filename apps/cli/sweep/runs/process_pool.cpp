#include "apps/cli/sweep/runs/process_pool.hpp"

#include <list>
#include <utility>

#include "apps/cli/sweep/runs/run_set.hpp"

namespace nearside {

Launch printing_json(Launch simulation) {
  simulation.arguments.insert(simulation.arguments.begin(), "--json=-");
  return simulation;
}

Launch listing_files(Launch simulation, const std::string& list) {
  add_option(simulation.arguments, "--files-read=" + list);
  return simulation;
}

void run_simulations(std::size_t count, std::size_t jobs, Progress progress,
                     const std::function<Launch(std::size_t)>& launch,
                     const std::function<void(std::size_t, const Outcome&)>& finished) {
  ProgressReport report(count, progress);
  report.show(0);
  std::list<std::pair<std::size_t, Subprocess>> running;
  for (std::size_t started = 0, done = 0; done < count;) {
    for (; started < count && running.size() < jobs; ++started)
      running.emplace_back(started, printing_json(launch(started)));
    std::vector<const Subprocess*> children;
    for (const auto& each : running) children.push_back(&each.second);
    Subprocess::wait_for_any(children);
    running.remove_if([&](auto& each) {
      const std::optional<Outcome> outcome = each.second.poll();
      if (!outcome) return false;
      report.wipe();
      finished(each.first, *outcome);
      report.show(++done);
      return true;
    });
  }
}

}  // namespace nearside
