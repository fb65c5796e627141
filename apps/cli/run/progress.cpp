#include "apps/cli/run/progress.hpp"

#include <fmt/format.h>

#include <utility>

namespace nearside {
namespace {

constexpr double quiet_seconds = 2;
constexpr double seconds_between_updates = 0.25;

}  // namespace

ProgressLine::ProgressLine(std::string label, const Stopwatch& command)
    : label_(std::move(label)), next_update_(quiet_seconds - command.seconds()) {}

void ProgressLine::update(Instant simulated, double pages, double planned) {
  const double elapsed = run_.seconds();
  if (elapsed < next_update_) return;
  next_update_ = elapsed + seconds_between_updates;
  std::string text =
      fmt::format("{}: {} simulated", label_, with_prefix(to_seconds(simulated), "s"));
  if (pages > 0 && pages < planned) {
    text += fmt::format(", {:.0f}% of the pages, {}", 100 * pages / planned,
                        time_left(elapsed, pages, planned));
  }
  line_.show(text);
}

}  // namespace nearside
