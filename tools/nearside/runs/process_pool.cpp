#include "tools/nearside/runs/process_pool.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <list>
#include <thread>
#include <utility>

#include "platform/core/error.hpp"
#include "platform/core/numbers.hpp"
#include "tools/nearside/runs/run_set.hpp"

namespace nearside {
namespace {

constexpr std::uint64_t most_jobs = 500;  // Each takes two of the usual 1024 descriptors.

}  // namespace

std::size_t count_from(const std::string& option, const std::string& text, std::size_t most) {
  const std::uint64_t count = parse_count(text).value_or(0);
  if (count < 1 || count > most) {
    throw InputError(Location::named(option + " " + text),
                     fmt::format("expected a whole number from 1 to {}", most));
  }
  return count;
}

std::size_t jobs_from(const std::optional<std::string>& option) {
  if (option) return count_from("--jobs", *option, most_jobs);
  return std::clamp<std::size_t>(std::thread::hardware_concurrency(), 1, most_jobs);
}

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
