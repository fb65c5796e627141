#include "platform/sim/resource.hpp"

#include <algorithm>
#include <deque>

#include "platform/core/error.hpp"
#include "platform/core/random.hpp"
#include "tests/support/support.hpp"

namespace nearside::test {
namespace {

Component machine(std::uint32_t units) {
  return Component::with_one_activity("machine", "machines", units, Power(0.5), {"work", Power(3)});
}

/// Asks for the resource again as soon as it has had it.
struct Contender {
  Resource* resource;
  std::string* order;
  char name;
  int turns;

  void ask() {
    if (turns-- > 0) resource->use(Duration(10), Bytes(1), then<&Contender::served>(this));
  }
  void served() {
    *order += name;
    ask();
  }
};

struct Customer {
  Simulation* simulation;
  Resource* resource;
  Instant arrival;
  Duration service;
  std::uint32_t units;
  Instant departure;

  void arrive() { resource->use(service, Bytes(), then<&Customer::depart>(this), units); }
  void depart() { departure = simulation->now(); }
};

}  // namespace

TEST_CASE("resource: looping contenders take turns") {
  Simulation simulation;
  Resource bus(simulation, machine(1));
  std::string order;
  std::deque<Contender> contenders;
  for (const char name : {'A', 'B', 'C', 'D'})
    contenders.emplace_back(Contender{&bus, &order, name, 3}).ask();
  simulation.run();
  CHECK(order == "ABCDABCDABCD");
  CHECK(simulation.now() == Instant(120));
  CHECK(bus.monitor().bytes() == Bytes(12));
}

TEST_CASE("resource: a random load follows the first-come-first-served recurrence") {
  constexpr std::uint32_t units = 4;
  Simulation simulation;
  Resource cores(simulation, machine(units));
  Random random(3);
  std::deque<Customer> customers;
  Instant arrival;
  for (int i = 0; i < 2000; ++i) {
    arrival += Duration(random.below(700));
    const Duration service(1 + random.below(1000));
    const auto wanted = static_cast<std::uint32_t>(1 + random.below(units));
    customers.push_back({&simulation, &cores, arrival, service, wanted, {}});
    simulation.agenda().after(arrival, then<&Customer::arrive>(&customers.back()));
  }
  simulation.run();
  simulation.check_books();

  std::vector<Instant> free_at(units);
  Instant start;
  double busy = 0;
  for (const Customer& customer : customers) {
    std::sort(free_at.begin(), free_at.end());
    start = std::max({start, customer.arrival, free_at[customer.units - 1]});
    std::fill_n(free_at.begin(), customer.units, start + customer.service);
    REQUIRE(customer.departure.value() == (start + customer.service).value());
    busy += to_seconds(customer.service) * customer.units;
  }
  const Usage usage = cores.monitor().usage(simulation.now());
  CHECK(usage.busy_seconds == near(busy / units));
  CHECK(usage.active_energy.value() == near(3 * busy));
  CHECK(usage.idle_energy.value() == near(0.5 * ((units * to_seconds(simulation.now())) - busy)));
}

TEST_CASE("books: a unit never released and an open account are both named") {
  Simulation simulation;
  Resource bus(simulation, machine(1));
  bus.acquire({[](void*) {}, nullptr});
  simulation.open_account("parcels").in = 2;
  simulation.run();
  CHECK_THROWS_WITH(simulation.check_books(),
                    Contains("machine: 1 still in use") && Contains("parcels: 2 in, 0 out"));
}

TEST_CASE("agenda: an exception in hardware keeps its type and stops the run") {
  Simulation simulation;
  simulation.agenda().after(Duration(5), {[](void*) { throw ValueError("mine"); }, nullptr});
  simulation.agenda().after(Duration(9), {[](void*) {}, nullptr});
  CHECK_THROWS_AS(simulation.run(), ValueError);
  CHECK(simulation.now() == Instant(5));
}

}  // namespace nearside::test
