// The FTL's books, without the kernel, against a copy of the flash that the test keeps itself.

#include <algorithm>
#include <cmath>
#include <map>

#include "models/builder/system_config.hpp"
#include "models/ssd/ftl/region_map.hpp"
#include "tests/support/support.hpp"

namespace nearside::test {
namespace {

SsdSpec one_die(std::vector<std::string> assignments) {
  assignments.insert(assignments.begin(), {"ssd.channels=1", "ssd.dies=1", "ssd.planes=1",
                                           "ssd.blocks=64", "ssd.pages=16", "ssd.spare=0.25"});
  return load_system("spu", assignments).ssd;
}

/// Carries out what a RegionMap decides on an array of slots. A slot holds a version number, which
/// is negative for what was there at the start, and 0 once it is erased.
struct ShadowFlash {
  explicit ShadowFlash(const std::vector<std::string>& assignments) : spec(one_die(assignments)) {
    for (Unit unit = 0; unit < latest.size(); ++unit) {
      if (const std::optional<Slot> slot = map.slot_of(unit)) {
        clashes += slots.at(*slot) != 0 ? 1 : 0;
        slots.at(*slot) = latest[unit] = -1 - static_cast<std::int64_t>(unit);
      }
    }
  }

  SsdSpec spec;
  FtlLayout layout = spec.layout();
  InitialState initial{layout, spec.ftl};
  RegionMap map{layout, spec.ftl, initial, 3};
  Random random{7};
  std::vector<std::int64_t> slots =
      std::vector<std::int64_t>(std::size_t{layout.slots_per_block()} * spec.geometry.blocks);
  std::vector<std::int64_t> latest = std::vector<std::int64_t>(layout.units_in(layout.rows));
  std::int64_t writes = 0;
  std::int64_t programs = 0;
  int clashes = 0;  ///< Slots that were programmed without being erased.
  std::function<void(BlockIndex)> on_victim = [](BlockIndex /*victim*/) {};

  [[nodiscard]] std::int64_t read(Unit unit) const {
    const std::optional<Slot> slot = map.slot_of(unit);
    return slot ? slots.at(*slot) : 0;
  }

  void program(Writer writer, const std::vector<Unit>& units, std::vector<std::int64_t> versions) {
    const Slot first = map.write(writer, units) * layout.units_per_page;
    ++programs;
    for (std::size_t nth = 0; nth < units.size(); ++nth) {
      clashes += std::exchange(slots.at(first + nth), versions[nth]) != 0 ? 1 : 0;
    }
  }

  void empty(BlockIndex block, Writer writer) {
    std::vector<Unit> units;
    std::vector<std::int64_t> versions;
    const Slot first = block * layout.slots_per_block();
    const Slot last = first + layout.slots_per_block() - 1;
    for (Slot slot = first; slot <= last; ++slot) {
      if (const std::optional<Unit> unit = map.unit_in(slot)) {
        units.push_back(*unit);
        versions.push_back(slots[slot]);
      }
      if (units.size() == layout.units_per_page || (slot == last && !units.empty())) {
        program(writer, std::exchange(units, {}), std::exchange(versions, {}));
      }
    }
    std::fill_n(slots.begin() + first, layout.slots_per_block(), 0);
    map.blocks().erase(block);
  }

  void write(const std::vector<Unit>& units) {
    std::vector<std::int64_t> versions;
    versions.reserve(units.size());
    for (const Unit unit : units) versions.push_back(latest[unit] = ++writes);
    program(Writer::host, units, versions);
    while (map.needs_collection()) {
      const BlockIndex victim = map.blocks().choose_victim(random);
      on_victim(victim);
      empty(victim, Writer::collection);
      if (const auto lagging = map.blocks().choose_lagging()) empty(*lagging, Writer::levelling);
    }
  }

  Unit any_unit(double share = 1) {
    return static_cast<Unit>(random.fraction() * share * static_cast<double>(latest.size()));
  }

  double amplification_of(int count, double share = 1) {
    const std::int64_t before = programs;
    for (int left = count; left > 0; --left) write({any_unit(share)});
    return static_cast<double>(programs - before) / count;
  }

  /// By counting where the units are, and not by asking the block table.
  [[nodiscard]] std::vector<std::uint32_t> valid_by_block() const {
    std::vector<std::uint32_t> valid(spec.geometry.blocks);
    for (Unit unit = 0; unit < latest.size(); ++unit) {
      if (const auto slot = map.slot_of(unit)) ++valid[*slot / layout.slots_per_block()];
    }
    return valid;
  }

  [[nodiscard]] bool is_full(BlockIndex index) const {
    const Block* block = map.blocks().find(index);
    return block == nullptr ? index < initial.full_blocks() : block->state == Block::State::full;
  }
};

/// Greedy's, for large blocks of which `used` is valid: victims have x valid, with x - 1 = used ln
/// x.
double greedy_amplification(double used) {
  double valid = 0.1;
  for (int round = 0; round < 1000; ++round) valid = std::exp((valid - 1) / used);
  return 1 / (1 - valid);
}

}  // namespace

TEST_CASE("ftl: after any writes, trims and collection, a unit is where its last data is") {
  const std::string policy = GENERATE("greedy", "cost-benefit", "d-choice");
  const std::string start = GENERATE("sequential", "steady");
  const double fill = GENERATE(0, 0.003, 0.37, 1);
  const std::string shape = GENERATE("ssd.planes=1", "ssd.planes=2", "ssd.mapping_unit=1KiB");
  CAPTURE(policy, start, fill, shape);
  ShadowFlash flash({"ssd.gc.policy=" + policy, "ssd.precondition=" + start, shape,
                     fmt::format("ssd.fill={}", fill), "ssd.wear.levelling=static",
                     "ssd.wear.spread=2"});
  const auto mapped = std::count_if(flash.latest.begin(), flash.latest.end(),
                                    [](std::int64_t version) { return version != 0; });
  CHECK(mapped == flash.layout.units_in(std::lround(fill * 768)));
  for (int step = 0; step < 3000; ++step) {
    std::vector<Unit> units{flash.any_unit(step % 2 == 0 ? 1 : 0.1)};
    while (units.size() < flash.layout.units_per_page && flash.random.below(4) > 0) {
      units.push_back(static_cast<Unit>((units.back() + 5) % flash.latest.size()));
    }
    if (flash.random.below(8) == 0) {
      const auto last = static_cast<Unit>(
          std::min<std::uint64_t>(units[0] + flash.random.below(6), flash.latest.size()));
      flash.map.trim(units[0], last);
      std::fill(flash.latest.begin() + units[0], flash.latest.begin() + last, 0);
    } else {
      flash.write(units);
    }
  }
  int wrong = 0;
  for (Unit unit = 0; unit < flash.latest.size(); ++unit) {
    wrong += flash.read(unit) != flash.latest[unit] ? 1 : 0;
  }
  CHECK(wrong == 0);
  CHECK(flash.clashes == 0);
  CHECK(flash.map.blocks().most_erases() > 0);
}

TEST_CASE("ftl: the greedy victim is the emptiest full block, by brute force") {
  ShadowFlash flash({std::string("ssd.precondition=") + GENERATE("sequential", "steady")});
  int victims = 0;
  int wrong = 0;
  flash.on_victim = [&](BlockIndex victim) {
    const std::vector<std::uint32_t> valid = flash.valid_by_block();
    for (BlockIndex block = 0; block < valid.size(); ++block) {
      wrong += flash.is_full(block) && valid[block] < valid[victim] ? 1 : 0;
    }
    victims += flash.is_full(victim) ? 1 : 0;
  };
  flash.amplification_of(2000);
  CHECK(victims > 150);
  CHECK(wrong == 0);
}

TEST_CASE("ftl: write amplification follows the formulas for greedy and for random victims") {
  // 384 of the 512 blocks are addressed, and about 505 are full.
  const double used = 384.0 / 505;
  const auto settled = [](const std::string& policy) {
    return ShadowFlash({"ssd.blocks=512", "ssd.pages=128", "ssd.precondition=steady",
                        "ssd.gc.choices=1", "ssd.gc.policy=" + policy})
        .amplification_of(60000);
  };
  CHECK(settled("greedy") == near(greedy_amplification(used), 0.03));
  CHECK(settled("d-choice") == near(1 / (1 - used), 0.05));
}

TEST_CASE("ftl: a drive preconditioned to the steady state is like one that was written to it") {
  const std::string policy = GENERATE("greedy", "cost-benefit", "d-choice");
  const double fill = GENERATE(0.7, 1);
  CAPTURE(policy, fill);
  std::vector<std::string> keys{"ssd.blocks=512", "ssd.pages=32", "ssd.gc.choices=3",
                                "ssd.gc.policy=" + policy, fmt::format("ssd.fill={}", fill)};
  ShadowFlash written(keys);
  written.amplification_of(40000, fill);
  keys.emplace_back("ssd.precondition=steady");
  CHECK(ShadowFlash(keys).amplification_of(4000, fill) ==
        near(written.amplification_of(12000, fill), 0.05));
}

TEST_CASE("ftl: cost-benefit moves less than greedy when a tenth of the data takes most writes") {
  const auto skewed = [](const std::string& policy) {
    ShadowFlash flash({"ssd.blocks=256", "ssd.spare=0.15", "ssd.gc.policy=" + policy});
    for (int step = 0; step < 60000; ++step) {
      flash.write({flash.any_unit(step % 10 == 0 ? 1 : 0.1)});
    }
    return flash.programs;
  };
  CHECK(skewed("cost-benefit") < skewed("greedy"));
}

TEST_CASE("ftl: only static levelling wears the blocks of data that never changes") {
  const auto lag = [](const std::string& levelling) {
    ShadowFlash flash({"ssd.wear.levelling=" + levelling, "ssd.wear.spread=5"});
    flash.amplification_of(20000, 0.1);
    return flash.map.blocks().most_erases() - flash.map.blocks().least_erases();
  };
  CHECK(lag("static") <= 7);
  CHECK(lag("dynamic") > 40);
}

TEST_CASE("ftl: a range of the host's units is a range in each region") {
  const FtlLayout layout =
      one_die({"ssd.dies=3", "ssd.mapping_unit=1KiB", "ssd.mapping_cache=4KiB"}).layout();
  std::map<std::uint32_t, Unit> next;
  for (std::uint32_t region = 0; region < 3; ++region)
    next[region] = layout.units_in(layout.table_rows);
  for (std::uint32_t unit = 0; unit < 50; ++unit) {
    for (const auto& [region, expected] : next)
      CHECK(layout.first_unit_from(region, unit) == expected);
    ++next[unit / 4 % 3];
  }
}

TEST_CASE("victims: the index finds as cheap a block as a look at each does") {
  using Traits = VictimIndex::Traits;
  Random random(GENERATE(range(1, 6)));
  constexpr std::uint32_t slots = 40;
  std::vector<Block> blocks(1 + random.below(300));
  VictimIndex index(blocks);
  std::uint64_t filled = 0;
  const auto check = [&](auto cost) {
    std::vector<decltype(cost(Traits()))> costs;
    for (const Block& block : blocks) {
      if (block.state == Block::State::full)
        costs.push_back(cost({block.valid, block.erases, block.filled}));
    }
    const Block* found = index.cheapest(cost);
    REQUIRE((found == nullptr) == costs.empty());
    if (found == nullptr) return;
    REQUIRE(found->state == Block::State::full);
    REQUIRE(cost({found->valid, found->erases, found->filled}) ==
            *std::min_element(costs.begin(), costs.end()));
  };
  for (int step = 0; step < 20'000; ++step) {
    Block& block = blocks[random.below(blocks.size())];
    if (block.state != Block::State::full) {
      block.state = Block::State::full;
      block.valid = static_cast<std::uint32_t>(random.below(slots + 1));
      block.filled = filled++;
      index.add(block);
    } else if (block.valid == 0 || random.below(10) == 0) {
      block.state = Block::State::erased;
      ++block.erases;
    } else {
      --block.valid;
      index.note_loss(block);
    }
    if (step % 20 != 0) continue;
    check([](const Traits& each) { return std::pair(each.valid, each.filled); });
    check([](const Traits& each) { return each.erases; });
    check([filled](const Traits& each) {
      return -static_cast<double>(filled - each.filled) * (slots - each.valid) /
             (static_cast<double>(slots) + each.valid);
    });
  }
}

}  // namespace nearside::test
