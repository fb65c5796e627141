#include "platform/sim/agenda.hpp"

#include <fmt/ranges.h>

#include <deque>
#include <map>

#include "apps/cli/command/child_process.hpp"
#include "platform/core/random.hpp"
#include "platform/runtime/coroutine.hpp"
#include "tests/support/support.hpp"

namespace nearside::test {
namespace {

/// Hardware that ticks, and wakes a thread at every fifth tick.
struct Ticker {
  Agenda& agenda;
  std::vector<std::string> log;
  sc_core::sc_event woken;
  int ticks = 0;

  void note(const char* what) { log.push_back(what + std::to_string(agenda.now().value())); }
  void tick() {
    note("tick ");
    if (++ticks % 5 == 0) agenda.after_callbacks(then<&Ticker::wake>(this));
    if (ticks < 10) agenda.after(Duration(10), then<&Ticker::tick>(this));
  }
  void wake() { woken.notify(); }
  void interject() { note("interjection "); }
};

}  // namespace

TEST_CASE("threads and callbacks take turns in order of time") {
  Agenda agenda("agenda");
  Ticker ticker{agenda, {}, {}, 0};
  sc_core::sc_event passed_on;
  sc_core::sc_spawn([&] {
    sc_core::wait(ticker.woken);
    CHECK(sc_core::sc_time_stamp().value() == 50);
    agenda.post(then<&Ticker::interject>(&ticker));
    passed_on.notify();
    sc_core::wait(ticker.woken);
    ticker.note("end ");
  });
  // Its turn comes after the agenda's, which must not have moved on by then.
  sc_core::sc_spawn([&] {
    sc_core::wait(passed_on);
    agenda.after(Duration(3), then<&Ticker::interject>(&ticker));
  });
  agenda.after(Duration(10), then<&Ticker::tick>(&ticker));
  sc_core::sc_start();

  CHECK(ticker.log == std::vector<std::string>{"tick 10", "tick 20", "tick 30", "tick 40",
                                               "tick 50", "interjection 50", "interjection 53",
                                               "tick 60", "tick 70", "tick 80", "tick 90",
                                               "tick 100", "end 100"});
  CHECK(sc_core::sc_time_stamp().value() == 100);
}

TEST_CASE("coroutines take the same turns as threads and as fibers, and the kernel catches up") {
  const auto turns = [](bool runs_alone) {
    Agenda agenda("agenda");
    if (runs_alone) agenda.run_alone();
    Ticker ticker{agenda, {}, {}, 0};
    std::unique_ptr<Coroutine> first;
    std::unique_ptr<Coroutine> second;
    first = Coroutine::make(
        agenda,
        [&] {
          while (true) {
            ticker.note("first ");
            agenda.post(then<&Ticker::interject>(&ticker));
            if (agenda.now() > Duration(10)) second->wake_from_coroutine();
            first->sleep();
          }
        },
        0);
    second = Coroutine::make(
        agenda,
        [&] {
          while (true) {
            ticker.note("second ");
            agenda.after(Duration(3), then<&Ticker::interject>(&ticker));
            second->sleep();
          }
        },
        1);
    agenda.after(Duration(10), then<&Coroutine::wake_from_callback>(first.get()));
    agenda.after(Duration(10), then<&Coroutine::wake_from_callback>(second.get()));
    agenda.after(Duration(20), then<&Coroutine::wake_from_callback>(first.get()));
    sc_core::sc_start();
    return fmt::format("{}; end {}", fmt::join(ticker.log, ", "), sc_core::sc_time_stamp().value());
  };
  for (const bool runs_alone : {false, true}) {
    CHECK(run_in_child([&] { return turns(runs_alone); }) ==
          "first 10, second 10, interjection 10, interjection 13, first 20, interjection 20, "
          "second 20, interjection 23; end 23");
  }
}

TEST_CASE("a timetable gives what a sorted map would") {
  Random random(7);
  // Few delays make many ties and long lines, and a long backlog of many fills the heap.
  for (const std::uint64_t spread : {3, 40, 100000}) {
    Timetable timetable;
    std::multimap<Instant, std::pair<const Appointment*, bool>> expected;
    std::deque<Appointment> entries;
    Instant now;
    for (int step = 0; step < 6000 || !expected.empty(); ++step) {
      if (step == 2000) {
        timetable.drop_timeouts();
        for (auto entry = expected.begin(); entry != expected.end();)
          entry = entry->second.second ? expected.erase(entry) : std::next(entry);
      } else if (step < 6000 && (expected.empty() || random.below(100) < 55)) {
        // For a while each is due before all that came just before it.
        const Duration delay(step / 500 == 7 ? 4000 - step : 1 + random.below(spread));
        const bool is_timeout = random.below(4) == 0;
        timetable.add(entries.emplace_back(), now, delay, is_timeout);
        expected.emplace(now + delay, std::pair(&entries.back(), is_timeout));
      } else {
        now = expected.begin()->first;
        REQUIRE(timetable.first_time() == now);
        REQUIRE(&timetable.take_first() == expected.extract(expected.begin()).mapped().first);
      }
    }
    CHECK(timetable.empty());
  }
}

}  // namespace nearside::test
