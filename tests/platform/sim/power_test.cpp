// Peak power, base loads, and the energy of each kind of equipment.

#include <numeric>

#include "platform/core/random.hpp"
#include "platform/sim/resource.hpp"
#include "tests/support/support.hpp"

namespace nearside::test {
namespace {

constexpr Duration us(1'000'000);

/// Keeps a resource busy for a while, from a given time on.
struct Spell {
  Resource* resource;
  Duration length;

  void begin() { resource->use(length, {}, then<&Spell::end>(this)); }
  void end() { length = {}; }
};

Component appliance(double idle, double busy) {
  return Component::with_one_activity("appliance", "appliances", 2, Power(idle),
                                      {"work", Power(busy)});
}

double field_of(const Json& result, const char* equipment, const char* field) {
  return result.at("equipment").at(equipment).at(field).get<double>();
}

}  // namespace

TEST_CASE("power: the peak is the highest average over 1 ms, and each equipment has its own") {
  Simulation simulation;
  Resource host(simulation.adding(Equipment::hosts), appliance(1, 11));
  Resource drive(simulation.adding(Equipment::drives), appliance(2, 6));
  // The total is 6 W when idle. The host adds 10 W for half a window, and then 20 W for a
  // nanosecond. Later the drives add 8 W for three windows.
  std::vector<std::pair<Duration, Spell>> spells{{us * 2300, {&host, us * 500}},
                                                 {us * 7000, {&host, Duration(1000)}},
                                                 {us * 7000, {&host, Duration(1000)}},
                                                 {us * 20'050, {&drive, us * 3000}},
                                                 {us * 20'050, {&drive, us * 3000}}};
  for (auto& [start, spell] : spells) simulation.agenda().after(start, then<&Spell::begin>(&spell));
  simulation.run();
  const Instant end = simulation.now();
  CHECK(simulation.meter().peak(end).value() == near(14));
  CHECK(simulation.meter().peak(Equipment::hosts, end).value() == near(7));
  CHECK(simulation.meter().peak(Equipment::drives, end).value() == near(12));
  CHECK(simulation.meter().peak(Equipment::network, end) == Power());
}

TEST_CASE("power: the peak is that of a plain sliding average, and no long interval is above it") {
  Random random(GENERATE(range(1, 40)));
  // A power for each tenth of a window, in spells from far shorter than a window to far longer.
  std::vector<double> watts;
  PowerMeter meter;
  const std::uint64_t longest_spell = 2 + random.below(100);
  for (double before = 0; watts.size() < 50 * longest_spell; before = watts.back()) {
    const auto power = static_cast<double>(random.below(1000));
    meter.change(Equipment::drives, PowerMeter::level_of(Power(power - before)),
                 us * 100 * watts.size());
    watts.resize(watts.size() + 1 + (random.below(longest_spell) >> random.below(8)), power);
  }
  const Instant end = us * 100 * watts.size();
  double highest = 0;
  for (auto first = watts.begin(); watts.end() - first >= 10; ++first)
    highest = std::max(highest, std::accumulate(first, first + 10, 0.0) / 10);
  const PowerMeter::History history = meter.history(Equipment::drives, end);
  if (history.interval >= us * 1000) {
    for (const Power average : history.averages) highest = std::max(highest, average.value());
  }
  CHECK(meter.peak(end).value() == near(highest));
}

TEST_CASE("power: a burst in a last, short interval is no peak, and its energy is kept") {
  const Duration interval(UINT64_C(1000) << 21U);
  const Instant end = (interval * 150) + us;
  PowerMeter meter;
  meter.change(Equipment::hosts, PowerMeter::level_of(Power(1000)), end - us);
  const PowerMeter::History history = meter.history(Equipment::hosts, end);
  REQUIRE(history.interval == interval);
  REQUIRE(history.averages.size() == 151);
  CHECK(meter.peak(end).value() == near(1, 0.1));
  CHECK(history.averages.back() <= meter.peak(end));
  CHECK((history.averages[149] * interval).value() + (history.averages[150] * us).value() ==
        near(1e-3));
}

TEST_CASE("power: a result names its window, and a shorter run's peak is its average") {
  Scratch scratch;
  const Json brief = scratch.script("ssd_nand_read loops 1 instructions 4KiB");
  CHECK(brief.at("peak_window_s") == brief.at("time_s"));
  // The meter rounds each unit's power to a tenth of a nanowatt.
  CHECK(brief.at("peak_w") == near(brief.at("average_w"), 1e-8));
  CHECK(scratch.workload("knn", {}, {"--config", "smartdisk"}).at("peak_window_s") == near(1e-3));
  CHECK_THAT(scratch.shell("nearside smartdisk --workload knn").out, Contains(" W over 1 ms"));
}

TEST_CASE("power: its history has the average of each interval, however long the run") {
  const Duration end(GENERATE(UINT64_C(200'000), UINT64_C(123'456'789), UINT64_C(18) << 59U));
  const Duration step(end.value() / 3);
  PowerMeter meter;
  meter.change(Equipment::drives, PowerMeter::level_of(Power(9000)), Duration());
  meter.change(Equipment::drives, -PowerMeter::level_of(Power(7000)), step);
  const PowerMeter::History history = meter.history(Equipment::drives, end);
  CHECK(history.averages.size() > PowerMeter::most_intervals / 2);
  CHECK(history.averages.size() <= PowerMeter::most_intervals);
  for (std::size_t index = 0; index < history.averages.size(); ++index) {
    const double share_before_step =
        (to_seconds(step) / to_seconds(history.interval)) - static_cast<double>(index);
    CHECK(history.averages[index].value() ==
          near(2000 + (7000 * std::clamp(share_before_step, 0.0, 1.0))));
  }
  CHECK(meter.history(Equipment::hosts, end).averages.back() == Power());
}

TEST_CASE("power: over time, it integrates to each equipment's energy") {
  const Json result = Json::parse(Scratch().nearside({"kinetic", "--json", "-"}).out);
  const double interval = result.at("power_over_time").at("interval_s");
  for (const std::string equipment : {"hosts", "drives", "network"}) {
    double joules = 0;
    double left = seconds_of(result);
    for (const double watts : result.at("power_over_time").at(equipment + "_w")) {
      joules += watts * std::min(interval, left);
      left -= interval;
    }
    CHECK(joules == near(field_of(result, equipment.c_str(), "energy_j"), 1e-5));
  }
}

TEST_CASE("power: a change of idle power counts, if it lasts") {
  Simulation simulation;
  EnergyMonitor monitor(simulation, appliance(1, 2));
  monitor.set_idle_power(Power(50));
  monitor.set_idle_power(Power(4));
  CHECK(simulation.meter().peak(Duration(1)) == Power(8));
}

TEST_CASE("power: a base load adds its power for the whole run to its own equipment") {
  const auto run = [](Arguments settings) {
    settings.insert(settings.end(), {"host.count=3", "buffer.count=2", "drive.count=8"});
    return Scratch().workload("knn", settings, {"--config", "smartdisk"});
  };
  const Json bare = run({});
  const Json loaded = run({"host.base_power=100W", "drive.base_power=5W", "buffer.base_power=20W"});
  const double time = seconds_of(bare);
  CHECK(seconds_of(loaded) == time);
  CHECK(loaded.at("bottleneck") == bare.at("bottleneck"));
  CHECK(!bare.at("components").contains("drive7.base"));
  CHECK(figure(loaded, "drive7.base", "idle_j") == near(5 * time));
  CHECK(joules_of(loaded) - joules_of(bare) == near(380 * time));
  CHECK(loaded.at("peak_w").get<double>() - bare.at("peak_w").get<double>() == near(380));
  for (const auto& [kind, watts] :
       {std::pair{"hosts", 300}, {"drives", 40}, {"buffers", 40}, {"network", 0}}) {
    for (const char* field : {"average_w", "peak_w"})
      CHECK(field_of(loaded, kind, field) == near(field_of(bare, kind, field) + watts));
  }
  CHECK(field_of(loaded, "hosts", "count") == 3);
  CHECK(!loaded.at("equipment").at("network").contains("count"));
}

TEST_CASE("power: the equipment's joules add up, and a node's outgoing link counts with it") {
  for (const std::string system : {"spu", "host-disk", "midas", "smartdisk", "spu-ethernet"}) {
    INFO(system);
    const Json result = Scratch().workload("knn", {"drive.base_power=1W"}, {"--config", system});
    double total = 0;
    for (const Json& kind : result.at("equipment")) {
      total += kind.at("energy_j").get<double>();
      CHECK(kind.at("peak_w") >= kind.at("average_w"));
    }
    CHECK(total == near(joules_of(result)));
    CHECK(result.at("energy_wh").get<double>() == near(total / 3600));
    CHECK(result.at("average_w").get<double>() == near(total / seconds_of(result)));
    CHECK(!result.at("equipment").contains("buffers"));
    CHECK(result.at("equipment").contains("network") == (system != "spu" && system != "host-disk"));
    double of_host = 0;
    for (const char* name : {"host.cpu", "host.dram", "network.host.link", "network.from_host"}) {
      if (result.at("components").contains(name))
        of_host += figure(result, name, "active_j") + figure(result, name, "idle_j");
    }
    CHECK(field_of(result, "hosts", "energy_j") == near(of_host));
  }
}

TEST_CASE("power: the tables show the equipment only where that tells something") {
  const auto printed = [](const std::string& more) {
    return Scratch().shell("nearside smartdisk --workload knn " + more).out;
  };
  CHECK_THAT(printed(""),
             Contains("Wh), on average") && Contains("at the peak") && !Contains("Equipment"));
  CHECK_THAT(printed("--set host.count=2"), Contains("Equipment"));
  CHECK_THAT(printed("--set drive.base_power=1W"), Contains("Equipment"));
  CHECK_THAT(printed("--compare"), Contains("Peak") && !Contains("In hosts"));
  CHECK_THAT(printed("--compare --set buffer.count=1"), Contains("In buffers"));
}

TEST_CASE("power: a system that could overflow the meter is refused") {
  Simulation simulation;
  const EnergyMonitor first(simulation, appliance(1, 3e8));
  CHECK_THROWS_WITH(EnergyMonitor(simulation, appliance(1, 3e8)), Contains("more than 1 GW"));
}

}  // namespace nearside::test
