// The disk's plain classes, against formulas and brute force.

#include <algorithm>
#include <cmath>
#include <set>

#include "models/disk/access_queue.hpp"
#include "models/disk/read_ahead.hpp"
#include "platform/core/random.hpp"
#include "tests/models/disk/bench.hpp"

namespace nearside::test {
namespace {

using disk::Layout;
using disk::MediaAccess;
using disk::Place;

double in_ms(Duration time) {
  return to_seconds(time) * 1e3;
}

/// Eight cylinders of three tracks of ten sectors, without skew.
DiskSpec tiny_disk(Arguments settings) {
  settings.insert(settings.begin(), {"cylinders=8", "heads=3", "zones.sectors_per_track=10",
                                     "zones.track_skew=0", "zones.cylinder_skew=0"});
  return round_disk(settings);
}

std::uint64_t physical_number(const Place& place) {
  return (((place.cylinder * 3) + place.head) * 10) + place.angle;
}

/// The tiny disk's data sectors, found by walking over every physical one.
std::vector<std::uint64_t> walk_tiny_disk(std::uint64_t region, std::uint64_t spares, bool at_front,
                                          bool absorbs, const std::set<std::uint64_t>& slipped) {
  std::vector<std::uint64_t> data;
  for (std::uint64_t start = 0; start < 240; start += region) {
    std::uint64_t left = region - spares;
    for (std::uint64_t at = start + (at_front ? spares : 0); left > 0; ++at) {
      const bool bad = slipped.count(at) > 0;
      if (!bad) data.push_back(at);
      if (!bad || !absorbs) --left;
    }
  }
  return data;
}

void check_layout(const DiskSpec& spec, const std::vector<std::uint64_t>& expected) {
  const Layout layout(spec);
  REQUIRE(layout.sectors() == expected.size());
  for (std::size_t sector = 0; sector < expected.size(); ++sector) {
    std::size_t gapless = 1;
    while (sector + gapless < expected.size() &&
           expected[sector + gapless] == expected[sector] + gapless &&
           expected[sector + gapless] % 10 != 0) {
      ++gapless;
    }
    INFO("sector " << sector);
    REQUIRE(physical_number(layout.locate(sector)) == expected[sector]);
    REQUIRE(layout.locate(sector).contiguous == gapless);
  }
}

MediaAccess access_to(const disk::PassPlanner& planner, std::uint64_t first, std::uint64_t count) {
  MediaAccess access;
  access.sectors = {first, first + count};
  access.place = planner.layout().locate(first);
  return access;
}

}  // namespace

TEST_CASE("disk layout: each way of sparing agrees with a walk over the platters") {
  const auto& [name, region] = GENERATE(std::pair<std::string, std::uint64_t>{"track", 10},
                                        std::pair<std::string, std::uint64_t>{"cylinders", 60},
                                        std::pair<std::string, std::uint64_t>{"zone", 240});
  const bool absorbs = GENERATE(true, false);
  const bool at_front = absorbs ? false : GENERATE(true, false);
  INFO(name << (absorbs ? ", absorbing" : "") << (at_front ? ", at the front" : ""));
  auto expected = walk_tiny_disk(region, 3, at_front, absorbs, {14, 15, 76});
  expected.erase(expected.begin(), expected.begin() + 5);
  check_layout(tiny_disk({"sparing.region=" + name, "sparing.cylinders=2", "zones.spares=3",
                          "zones.reserved=5", "sparing.slipped=[76, 14, 15]",
                          fmt::format("sparing.absorbs_slips={}", absorbs),
                          fmt::format("sparing.at_front={}", at_front)}),
               expected);
}

TEST_CASE("disk layout: whole tracks slip, and a remapped sector or track is found at its spare") {
  std::set<std::uint64_t> track4;
  for (std::uint64_t at = 40; at < 50; ++at) track4.insert(at);
  auto by_tracks = walk_tiny_disk(240, 20, false, true, track4);
  for (std::uint64_t at = 0; at < 10; ++at) by_tracks[10 + at] = 230 + at;
  check_layout(tiny_disk({"sparing.unit=track", "zones.spares=2", "sparing.slipped=4",
                          "sparing.remapped=[1, 23]"}),
               by_tracks);

  auto by_sectors = walk_tiny_disk(240, 2, false, true, {});
  by_sectors[33] = 239;
  check_layout(tiny_disk({"zones.spares=2", "sparing.remapped=[33, 239]"}), by_sectors);
}

TEST_CASE("disk layout: skews add up track by track, and start again in each zone") {
  const Layout layout(round_disk({"zones.track_skew=[7, 3]", "zones.cylinder_skew=[20, 9]",
                                  "zones.offset=[0, 50]", "serpentine=true"}));
  CHECK(layout.sectors() == 300'000);
  CHECK(layout.locate(200).angle == 7);
  CHECK(layout.locate(400).angle == 27);
  CHECK(layout.locate(799).angle == (34 + 199) % 200);
  CHECK(layout.locate(400).head == 1);
  CHECK(layout.locate(600).head == 0);
  CHECK(layout.locate(200'000).cylinder == 500);
  CHECK(layout.locate(200'200).angle == 62);

  // 0.7 ms and 1.2 ms, for a write, in sectors of 50 us.
  const Layout automatic(round_disk());
  CHECK(automatic.locate(200).angle == 14);
  CHECK(automatic.locate(400).angle == 14 + 24);
}

TEST_CASE("seek curve: a table is joined by straight lines, and a head switch overlaps") {
  const DiskSpec spec = round_disk({"seek.distances=[2, 10, 110]", "seek.times=[0.4ms, 2ms, 3ms]"});
  const disk::SeekCurve curve(spec.seek, 1000);
  CHECK(curve.seek_time(0) == Duration());
  CHECK(in_ms(curve.seek_time(1)) == near(0.4));
  CHECK(in_ms(curve.seek_time(6)) == near(1.2));
  CHECK(in_ms(curve.seek_time(10)) == near(2));
  CHECK(in_ms(curve.seek_time(210)) == near(4));
  CHECK(in_ms(curve.positioning_time(2, true, false)) == near(0.5));
  CHECK(in_ms(curve.positioning_time(10, true, true)) == near(2.2));
  CHECK(curve.positioning_time(0, false, true) == Duration());
}

TEST_CASE("seek curve: one from a datasheet rises, and has its three figures") {
  const double average = GENERATE(6.4, 8.5, 12.7);
  const DiskSpec spec =
      disk_preset("generic-disk", {"cylinders=20000", fmt::format("seek.average={}ms", average)});
  const disk::SeekCurve curve(spec.seek, 20000);
  CHECK(in_ms(curve.seek_time(1)) == near(1));
  CHECK(in_ms(curve.seek_time(19999)) == near(17));
  double total = 0;
  double pairs = 0;
  bool rises = true;
  for (std::uint64_t distance = 1; distance < 20000; ++distance) {
    total += in_ms(curve.seek_time(distance)) * static_cast<double>(20000 - distance);
    pairs += static_cast<double>(20000 - distance);
    rises = rises && curve.seek_time(distance) > curve.seek_time(distance - 1);
  }
  CHECK(rises);
  CHECK(total / pairs == near(average, 1e-3));
}

TEST_CASE("disk mechanics: a pass agrees with watching the sectors go by") {
  const DiskSpec spec = round_disk();
  const disk::PassPlanner planner(spec);
  constexpr std::uint64_t sector_time = 50'000'000;
  Random random(4);
  for (int trial = 0; trial < 2000; ++trial) {
    const std::uint64_t first = random.below(200);
    MediaAccess access = access_to(planner, first, 1 + random.below(200 - first));
    access.any_order = trial % 2 == 0;
    const Instant now(random.below(800) * sector_time / 2);

    std::set<std::uint64_t> left;
    for (std::uint64_t at = first; at < access.sectors.end; ++at) left.insert(at);
    std::uint64_t passing = (now.value() + sector_time - 1) / sector_time;
    for (; !left.empty(); ++passing) {
      if (access.any_order || passing % 200 == *left.begin()) left.erase(passing % 200);
    }
    REQUIRE(planner.plan(access, now).end.value() == passing * sector_time);
  }
}

TEST_CASE("disk schedulers: each picks what brute force does") {
  const DiskSpec spec = round_disk({"zones.track_skew=0", "zones.cylinder_skew=0"});
  disk::PassPlanner planner(spec);
  Random random(9);
  for (int trial = 0; trial < 500; ++trial) {
    const std::uint64_t last = random.below(200'000);
    planner.move_to(planner.layout().locate(last));
    const Instant now(random.below(100'000'000'000));
    std::vector<disk::QueuedAccess> accesses(1 + random.below(40));
    std::vector<MediaAccess*> waiting;
    disk::AccessQueue queue;
    // Some lie close together, and some have left.
    const std::uint64_t span = trial % 2 == 0 ? 200'000 : 2000;
    for (disk::QueuedAccess& access : accesses) {
      const std::uint64_t sector = (last + 2 + random.below(span - 1)) % 200'000;
      static_cast<MediaAccess&>(access) = access_to(planner, sector, 1);
      queue.add(access);
      waiting.push_back(&access);
    }
    for (std::size_t index = accesses.size() - 1; index > 0; --index) {
      if (random.below(3) > 0) continue;
      queue.remove(accesses[index]);
      waiting.erase(waiting.begin() + static_cast<std::ptrdiff_t>(index));
    }
    const auto distance = [last](std::uint64_t sector) {
      return std::abs(static_cast<int>(sector / 400) - static_cast<int>(last / 400));
    };
    const auto reached = [&](std::uint64_t sector) {
      const double head_switch = sector / 200 % 2 == last / 200 % 2 ? 0 : 0.5;
      const double seek = distance(sector) == 0 ? head_switch : 0.99 + (0.01 * distance(sector));
      const double angle = static_cast<double>(sector % 200) * 0.05;
      return std::round(20 * (angle + 10 * std::ceil((in_ms(now) + seek - angle) / 10)));
    };
    const auto check = [&](disk::Scheduler scheduler, const auto& cost) {
      const auto best = std::min_element(waiting.begin(), waiting.end(), [&cost](auto* a, auto* b) {
        return cost(a->sectors.begin) < cost(b->sectors.begin);
      });
      REQUIRE(&queue.choose(scheduler, planner, last + 1, now) == *best);
    };
    check(disk::Scheduler::fcfs, [](std::uint64_t) { return 0; });
    check(disk::Scheduler::sstf, distance);
    check(disk::Scheduler::clook,
          [last](std::uint64_t sector) { return std::pair(sector <= last, sector); });
    check(disk::Scheduler::sptf, reached);
  }
}

TEST_CASE("disk cache: a segment is a ring, and the least recently used is replaced") {
  disk::SegmentCache cache(2, 10);
  cache.add({0, 6});
  CHECK(cache.add({6, 14}).begin == 4);
  CHECK(cache.find(3).empty());
  cache.add({100, 104});
  CHECK(cache.find(4).end == 14);
  cache.add({200, 201});
  CHECK(cache.find(100).empty());
  CHECK(cache.find(13).origin == 0);
  cache.forget({8, 9});
  CHECK(cache.find(7).end == 8);
  CHECK(cache.find(9).empty());
}

TEST_CASE("disk read-ahead: each policy stops where it says") {
  const auto end = [](const std::string& policy, std::uint64_t origin, const char* limit = "auto") {
    const DiskSpec spec = round_disk({"cache.segments=1", "cache.read_ahead=" + policy,
                                      std::string("cache.read_ahead_limit=") + limit});
    return read_ahead_end(spec, Layout(spec), 300'000, origin, {410, 420});
  };
  CHECK(end("none", 410) == 420);
  CHECK(end("track", 300) == 600);
  CHECK(end("next_track", 400) == 600);
  CHECK(end("next_track", 399) == 800);
  CHECK(end("cylinder", 410) == 800);
  CHECK(end("segment", 410) == 420 + 512);
  CHECK(end("segment", 410, "4KiB") == 428);
  CHECK(end("stream", 410) == 420);
  CHECK(end("stream", 409) == 420 + 512);
}

TEST_CASE("disk spec: what cannot work is refused at the setting that did it") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"zones.sectors_per_track=[]", "at least one zone"},
      {"zones.spares=[1, 2, 3]", "lists 3 zones"},
      {"zones.first_cylinder=[0, 1000]", "beyond the disk's 1000 cylinders"},
      {"zones.last_cylinder=[600, 999]", "before zone 0 has ended"},
      {"cylinders=1", "zone 0 has no cylinders"},
      {"zones.spares=100000", "leaves none for data"},
      {"zones.reserved=100000", "leave zone 1 no data"},
      {"sparing.slipped=300000", "hold only 300000 sectors"},
      {"sparing.remapped=5", "in pairs"},
      {"capacity=1GB", "less than the capacity"},
      {"capacity=1000B", "not a whole number of sectors"},
      {"seek.distances=[5, 5]", "must rise"},
      {"seek.distances=1", "1 distance and 2 times"},
      {"seek.average=5ms", "either seek.distances"},
      {"overhead.read_hit=[1ms, 1ms, 1ms]", "one time, or two"},
      {"cache.segment_size=512B", "too small for two sectors"},
  };
  for (const auto& entry : cases) {
    CHECK_THROWS_WITH(round_disk({entry.first}),
                      Contains("--set disk." + entry.first) && Contains(entry.second));
  }
  CHECK_THROWS_WITH(disk_preset("generic-disk", {"seek.average=2ms"}),
                    Contains("from 6.333 ms to 12.73 ms"));
}

}  // namespace nearside::test
