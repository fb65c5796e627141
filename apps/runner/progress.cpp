#include "apps/runner/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>
#include <utility>

namespace nearside {
namespace {

constexpr std::chrono::seconds quiet_start(2);
constexpr std::chrono::milliseconds update_period(250);
constexpr const char* wipe_line = "\r\033[K";

}  // namespace

ProgressLine::ProgressLine(std::string label, Clock::time_point command_started)
    : label_(std::move(label)), next_update_(command_started + quiet_start) {}

ProgressLine::~ProgressLine() {
  if (shown_) std::fputs(wipe_line, stderr);
}

bool ProgressLine::wanted() {
  return ::isatty(STDERR_FILENO) != 0;
}

void ProgressLine::update(Instant simulated, double pages, double planned) {
  const Clock::time_point now = Clock::now();
  if (now < next_update_) return;
  next_update_ = now + update_period;
  std::string line =
      fmt::format("{}{}: {} simulated", wipe_line, label_, with_prefix(to_seconds(simulated), "s"));
  if (pages > 0 && pages < planned) {
    const double elapsed = std::chrono::duration<double>(now - run_started_).count();
    line += fmt::format(", {:.0f}% of the pages, about {:.0f} s left", 100 * pages / planned,
                        elapsed * (planned - pages) / pages);
  }
  std::fputs(line.c_str(), stderr);
  shown_ = true;
}

}  // namespace nearside
