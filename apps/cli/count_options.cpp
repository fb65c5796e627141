#include "apps/cli/count_options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "platform/core/error.hpp"
#include "platform/text/numbers.hpp"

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

}  // namespace nearside
