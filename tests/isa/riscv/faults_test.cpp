#include <sys/resource.h>

#include "platform/core/random.hpp"
#include "tests/isa/riscv/bench.hpp"

namespace nearside::test {

TEST_CASE("guest faults: each has its cause, its pc and its function") {
  if (!has_guest_compiler()) return;
  const auto executable = executable_at(test_guest("faults"));
  const std::vector<Arguments> cases{
      {"illegal", "illegal instruction 0xffffffff, at pc 0x", " in illegal"},
      {"null", "load from 0x8, which is not mapped", " in load_null, called from main"},
      {"constant", "which is read-only", " in store_constant"},
      {"guarded", "which allows no access", " in load_guarded"},
      {"unmapped", "store to 0x", "which is not mapped, at pc"},
      {"jump", "jump to 0x1234, which is not mapped, at pc 0x1234, called from jump_wild"},
      {"data", "which is not executable", "called from jump_into_data"},
      {"recurse", "stack overflow: store to 0x", " in recurse"},
      {"atomic", "misaligned atomic access to 0x", " in misalign_atomic"},
      {"trap", "ebreak", " in trap"},
      {"rounding", "whose rounding mode is reserved", " in round_badly"},
      {"abort", "killed by signal 6 (SIGABRT"},
      {"signal", "killed by signal 10, since handlers are never run"},
      {"deadlock", "deadlock: the only thread waits on a futex"},
      {"sleep", "a wait of 100 days or more"},
  };
  for (const Arguments& expected : cases) {
    GuestBench bench(executable, {{"faults", expected.front()}});
    std::string message;
    try {
      bench.run();
    } catch (const riscv::GuestFault& fault) {
      message = fault.what();
    }
    for (std::size_t part = 1; part < expected.size(); ++part)
      CHECK_THAT(message, Contains(expected[part]));
    CHECK_THAT(message, Contains(bench.process.where()));
    CHECK(bench.timing.counts().instructions == bench.process.instructions());
  }
}

TEST_CASE("guest faults: reserved and privileged instructions are illegal") {
  if (!has_guest_compiler()) return;
  const Arguments encodings{"0x0000",     "0x8000",     "0x2001",     "0x6101",     "0x4002",
                            "0x8002",     "0x9c41",     "0x30200073", "0x10500073", "0x30002573",
                            "0xc0051073", "0x0205151b", "0x40051513", "0x00057503", "0x04000053",
                            "0x00005053", "0x1010252f", "0x0000002f", "0x00001067", "0x00002063",
                            "0x40000053", "0x00000057"};
  // Each is run by jumping to it from a table, with the number of arguments as the index.
  std::string text = "ld t0, (sp); slli t0, t0, 2; lla t1, 1f - 4; add t1, t1, t0; jr t1\n1:\n";
  for (const std::string& bits : encodings) text += ".word " + bits + "\n";
  const auto executable = assembled(text);
  for (std::size_t index = 0; index < encodings.size(); ++index) {
    CHECK_THROWS_WITH(GuestBench(executable, {Arguments(index + 1)}).run(),
                      Contains("illegal instruction " + encodings[index]));
  }
}

TEST_CASE("guest faults: an endless loop uses its budget, and says where it is") {
  if (!has_guest_compiler()) return;
  GuestBench bench(executable_at(test_guest("faults")), {{"faults", "loop"}});
  CHECK(bench.process.run(1'000'000) == Stop::budget_used);
  CHECK(bench.process.instructions() == 1'000'000);
  CHECK(bench.process.where() ==
        fmt::format("pc {:#x} in loop, called from main", bench.process.pc()));
}

TEST_CASE("guest faults: random bytes as code end in nothing worse") {
  if (!has_guest_compiler()) return;
  // Every register points into the page, so that loads, stores and jumps get somewhere.
  std::string text = "lla x1, 1f + 2048\n";
  for (int number = 2; number < 32; ++number) text += fmt::format("mv x{}, x1\n", number);
  const auto executable =
      assembled(text + "jr x1\n.section .noise, \"awx\"; .balign 4096; 1: .skip 4096");
  const Address middle = executable->segments().back().address + 2048;
  Random random(1 + Catch::rngSeed());
  std::uint64_t faults = 0;
  std::uint64_t instructions = 0;
  for (int trial = 0; trial < 5000; ++trial) {
    GuestBench bench(executable, {{"noise"}, trial % 2 == 0});
    std::string noise(128, '\0');
    for (char& byte : noise) byte = static_cast<char>(random.below(256));
    bench.process.write(middle, noise);
    try {
      bench.process.run(500);
    } catch (const riscv::GuestFault&) {
      ++faults;
    }
    instructions += bench.process.instructions() - 33;
  }
  CHECK(faults > 4000);
  CHECK(instructions > 10'000);
}

TEST_CASE("guest faults: system calls with wild arguments fail or work") {
  if (!has_guest_compiler()) return;
  const auto executable = assembled("1: j 1b; mv a7, a6; ecall; ret");
  const Address start = executable->entry();
  Random random(1 + Catch::rngSeed());
  std::map<bool, int> failures;
  for (int trial = 0; trial < 300; ++trial) {
    GuestBench bench(executable, {{"calls"}, false, nullptr, {Bytes(16U << 20U)}});
    bench.process.set_breakpoint(start);
    const Address buffer = bench.process.allocate(8192);
    bench.process.write(buffer, "a/../b");
    const std::vector<std::uint64_t> values{0,
                                            0,
                                            1,
                                            2,
                                            3,
                                            0x22,
                                            0x42,
                                            4096,
                                            1ULL << 38U,
                                            1ULL << 63U,
                                            ~0ULL,
                                            ~0ULL - 99,
                                            ~0ULL << 12U,
                                            buffer,
                                            buffer,
                                            buffer + 8190};
    try {
      for (bool goes_on = bench.run() == Stop::breakpoint; goes_on;) {
        std::vector<std::uint64_t> arguments(7, random.below(295));
        for (int index = 0; index < 6; ++index)
          arguments[index] = values[random.below(values.size())];
        bench.process.call(start + 2, arguments);
        goes_on = bench.run() == Stop::breakpoint;
        ++failures[static_cast<std::int64_t>(bench.process.result()) < 0];
      }
    } catch (const riscv::GuestFault&) {
      ++failures[true];
    }
  }
  CHECK(failures[false] > 1000);
  CHECK(failures[true] > 1000);
}

TEST_CASE("guest faults: a greedy guest is refused, and costs the simulator little") {
  if (!has_guest_compiler()) return;
  const auto peak_kilobytes = [] {
    rusage usage{};
    ::getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
  };
  const auto before = peak_kilobytes();
  CHECK(GuestBench(executable_at(test_guest("calls")), {{"calls", "greed"}}).run_to_exit() ==
        "done\n");
  // The sanitizer fills a byte of its own for every eight of the guest's gigabyte.
  constexpr int shadow_kilobytes = under_address_sanitizer ? (1 << 20) / 8 : 0;
  CHECK(peak_kilobytes() - before < 200'000 + shadow_kilobytes);
}

}  // namespace nearside::test
