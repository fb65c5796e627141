#include "apps/cli/command/status_line.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>
#include <utility>

namespace nearside {
namespace {

constexpr const char* erase_line = "\r\033[K";

}  // namespace

bool StatusLine::is_on_terminal() {
  return ::isatty(STDERR_FILENO) != 0;
}

void StatusLine::show(const std::string& text) {
  needs_wiping_ = is_on_terminal();
  std::fputs((needs_wiping_ ? erase_line + text : text + "\n").c_str(), stderr);
}

void StatusLine::wipe() {
  if (std::exchange(needs_wiping_, false)) std::fputs(erase_line, stderr);
}

std::string time_left(double seconds, double done, double whole) {
  const double left = seconds * (whole - done) / done;
  return left < 120 ? fmt::format("about {:.0f} s left", left)
                    : fmt::format("about {:.0f} min left", left / 60);
}

}  // namespace nearside
