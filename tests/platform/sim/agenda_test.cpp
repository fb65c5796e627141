#include "platform/sim/agenda.hpp"

#include <deque>
#include <map>

#include "platform/core/random.hpp"
#include "tests/support/support.hpp"

namespace nearside::test {
namespace {

struct Numbered {
  int number;
  int* called;

  void call() const { *called = number; }
};

/// Hardware that ticks, and wakes a thread at every fifth tick.
struct Ticker {
  Agenda& agenda;
  std::vector<std::string> log;
  sc_core::sc_event woken;
  int ticks = 0;

  void note(const char* what) { log.push_back(what + std::to_string(agenda.now().value())); }
  void tick() {
    note("tick ");
    if (++ticks % 5 == 0) agenda.in_kernel(then<&Ticker::wake>(this));
    if (ticks < 10) agenda.after(Duration(10), then<&Ticker::tick>(this));
  }
  void wake() { woken.notify(); }
  void interject() { note("interjection "); }
};

void check_ticks(bool runs_ahead) {
  Agenda agenda("agenda");
  if (runs_ahead) agenda.run_ahead();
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

}  // namespace

TEST_CASE("threads and callbacks take turns in order of time") {
  check_ticks(false);
}

TEST_CASE("an agenda that runs ahead keeps that order, and the kernel catches up") {
  check_ticks(true);
}

TEST_CASE("a timetable gives what a sorted map would") {
  Random random(7);
  // Few times make many ties, and a long backlog fills the heap.
  for (const std::uint64_t spread : {3, 40, 100000}) {
    Timetable timetable;
    std::multimap<Instant, std::pair<int, bool>> expected;
    std::deque<Numbered> entries;
    Instant now;
    int called = -1;
    for (int step = 0; step < 6000 || !expected.empty(); ++step) {
      if (step == 2000) {
        timetable.drop_timeouts();
        for (auto entry = expected.begin(); entry != expected.end();)
          entry = entry->second.second ? expected.erase(entry) : std::next(entry);
      } else if (step < 6000 && (expected.empty() || random.below(100) < 55)) {
        const Instant time = now + Duration(1 + random.below(spread));
        const bool is_timeout = random.below(4) == 0;
        timetable.add(time, then<&Numbered::call>(&entries.emplace_back(Numbered{step, &called})),
                      is_timeout);
        expected.emplace(time, std::pair(step, is_timeout));
      } else {
        now = expected.begin()->first;
        REQUIRE(timetable.first_time() == now);
        timetable.take_first()();
        REQUIRE(called == expected.extract(expected.begin()).mapped().first);
      }
    }
    CHECK(timetable.empty());
  }
}

}  // namespace nearside::test
