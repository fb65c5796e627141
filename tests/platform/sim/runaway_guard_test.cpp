#include "platform/api/runaway_guard.hpp"

#include <functional>

#include "platform/core/error.hpp"
#include "tests/support/support.hpp"

namespace nearside::test {
namespace {

/// How many of its first million steps a pace lets pass.
std::uint64_t steps_let_pass(double steps,
                             const std::function<double(std::uint64_t)>& seconds_of_step) {
  RunawayGuard guard(steps);
  Instant now;
  std::uint64_t taken = 0;
  try {
    for (; taken < 1'000'000; ++taken) guard.step(now += from_seconds(seconds_of_step(taken)));
  } catch (const SimulationError& error) {
    CHECK_THAT(error.what(), Contains("100 days"));
  }
  return taken;
}

}  // namespace

TEST_CASE("runaway guard: the further steps lead past 100 days, the sooner they are stopped") {
  const auto millisecond = [](std::uint64_t /*step*/) { return 1e-3; };
  constexpr double steps_in_a_day = 86400e3;
  CHECK(steps_let_pass(1e18, millisecond) < 10);
  CHECK(steps_let_pass(1000 * steps_in_a_day, millisecond) < 10'000);
  CHECK(steps_let_pass(110 * steps_in_a_day, millisecond) < 1'000'000);
  CHECK(steps_let_pass(99.9 * steps_in_a_day, millisecond) == 1'000'000);
  CHECK(steps_let_pass(0, millisecond) == 1'000'000);
}

TEST_CASE("runaway guard: a stall or a slow start stops no run that ends in time") {
  CHECK(steps_let_pass(1e6, [](std::uint64_t step) { return step < 70'000 ? 13 : 1e-6; }) ==
        1'000'000);
  for (std::uint64_t stall = 0; stall < 20; ++stall) {
    CHECK(steps_let_pass(1e12, [stall](std::uint64_t step) { return step == stall ? 30 : 1e-6; }) ==
          1'000'000);
  }
  CHECK(steps_let_pass(1e10, [](std::uint64_t step) { return step < 1000 ? 1e-2 : 1e-4; }) ==
        1'000'000);
}

}  // namespace nearside::test
