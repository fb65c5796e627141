// Kernels of nearside/kernel.h.

#include <array>

#include "platform/core/random.hpp"
#include "tests/apps/compiled/runs.hpp"

namespace nearside::test {
namespace {

/// A few lines are longer than any page, and the last has no end.
std::string random_log(std::uint64_t seed) {
  Random random(seed);
  std::string text;
  for (int line = 0; line < 1500; ++line) {
    const std::uint64_t length = random.below(line % 400 == 7 ? 80000 : 100);
    for (std::uint64_t i = 0; i < length; ++i) text += "abcdefgh \xe9"[random.below(10)];
    text += '\n';
  }
  return text + "the last abc";
}

std::string histogram_of(const std::string& bytes) {
  std::array<std::uint64_t, 256> counts{};
  for (const char byte : bytes) ++counts.at(static_cast<unsigned char>(byte));
  std::string table = "byte,count\n";
  for (std::size_t byte = 0; byte < counts.size(); ++byte) {
    if (counts.at(byte) > 0) table += fmt::format("{},{}\n", byte, counts.at(byte));
  }
  return table;
}

/// `process` is the body of that function, and `fields` are more of the description.
std::string small_kernel(Scratch& scratch, const std::string& process,
                         const std::string& fields = ".record_size = 4") {
  return build_guest(scratch, "kernel.c",
                     "#include <nearside/kernel.h>\n"
                     "char table[1 << 20];\n"
                     "void merge(void* a, const void* b) {}\n"
                     "__attribute__((noinline))\n"
                     "void work(void* result, const char* records, size_t size) {" +
                         process +
                         "}\n"
                         "NEARSIDE_KERNEL(.process = work, " +
                         fields + ");\n");
}

}  // namespace

TEST_CASE("kernel: the examples give what grep and a count do, on every placement") {
  if (!has_guest_compiler()) return;
  Scratch scratch;
  std::uint64_t seed = 0;
  for (const Arguments& system :
       {Arguments{"spu"},
        {"spu", "--set", "coproc.cores=2", "--set", "coproc.memory=1MiB", "--set",
         "ssd.channels=3"},
        {"midas", "--set", "controller.enabled=true"},
        {"smartdisk"},
        {"smartdisk", "--set", "drive.cpu.cores=4", "--set", "drive.page_size=4KiB", "--set",
         "drive.chunk_size=36KiB"},
        {"run", "--config", "newport", "--set", "drive.count=3", "--set", "drive.chunk_size=128KiB",
         "--set", "nodes.dpu.like=dpu", "--set", "nodes.dpu.count=2"},
        {"run", "--config", "host-disk"}}) {
    const std::string log = random_log(++seed);
    scratch.write("log", log);
    const Arguments run =
        system + Arguments{"--compare", "--input", "log", "--output", "out", "--program"};
    CHECK(result_of(scratch, run + Arguments{shipped_guest("grep")}, {}, {"abc"})
              .at("answers_agree") == true);
    CHECK(scratch.read("out") == scratch.shell("LC_ALL=C grep -aF abc log").out);
    CHECK(result_of(scratch, run + Arguments{shipped_guest("histogram")}).at("answers_agree") ==
          true);
    CHECK(scratch.read("out") == histogram_of(log));
  }
  scratch.write("empty", "");
  const Json none = result_of(
      scratch, {"spu", "--program", shipped_guest("grep"), "--input", "empty"}, {}, {"x"});
  CHECK(none.at("answer").at("exit_code") == 1);
}

TEST_CASE("kernel: the same file runs alone under qemu") {
  if (!has_qemu()) return;
  Scratch scratch;
  const std::string log = random_log(9);
  scratch.write("log", log);
  CHECK(run_in_qemu(scratch, shipped_guest("histogram"), "<log").out == histogram_of(log));
  CHECK(run_in_qemu(scratch, shipped_guest("grep"), "abc <log").out ==
        scratch.shell("LC_ALL=C grep -aF abc log").out);
}

TEST_CASE("kernel: cores share the instructions, and only results cross the link") {
  if (!has_guest_compiler()) return;
  Scratch scratch;
  const double size = 4 << 20U;
  scratch.write("data", std::string(static_cast<std::size_t>(size), 'x'));
  const Json all = result_of(
      scratch, {"spu", "--program", shipped_guest("histogram"), "--input", "data", "--compare"});
  const Json& host = all.at("runs").at(0);
  const Json& flash = all.at("runs").at(2);
  CHECK(seconds_of(host) == near(core_figure(host, "host", "cycles") / (4 * 2e9), 0.03));
  CHECK(seconds_of(flash) == near(core_figure(flash, "coproc", "cycles") / (32 * 400e6), 0.1));
  CHECK(core_figure(flash, "coproc", "processes") == 32);
  CHECK(host.at("host_link").at("bytes") == size);
  CHECK(flash.at("host_link").at("bytes") < size / 50);
}

TEST_CASE("kernel: records stay whole, and setup gives every core its first result") {
  if (!has_guest_compiler()) return;
  Scratch scratch;
  const std::string program = build_guest(scratch, "least.c", R"(
    #include <nearside/kernel.h>
    typedef struct { long least, records; } Found;
    static long floor_;
    static void setup(void* result, int argc, char** argv) {
      ((Found*)result)->least = 1L << 60;
      floor_ = atol(argv[argc - 1]);
      puts("once");
    }
    static void merge(void* result, const void* other) {
      Found* a = result; const Found* b = other;
      if (b->least < a->least) a->least = b->least;
      a->records += b->records;
    }
    static void process(void* result, const char* records, size_t size) {
      if (size % 7 != 0 || records[size] != 0) abort();
      for (size_t i = 0; i < size; i += 7) {
        const long value = atol(records + i);
        if (value >= floor_) merge(result, &(Found){value, 1});
      }
    }
    static void report(const void* result) { printf("%ld %ld", ((Found*)result)->least, ((Found*)result)->records); }
    NEARSIDE_KERNEL(.record_size = 7, .result_size = sizeof(Found), .setup = setup,
                    .process = process, .merge = merge, .report = report);)",
                                          "-O2 -static -s");
  scratch.shell("seq 129999 -1 100000 >numbers");
  const Json all = result_of(
      scratch, {"spu", "--program", program, "--input", "numbers", "--compare"}, {}, {"100500"});
  for (const Json& run : all.at("runs")) CHECK(printed_by(run) == "once\n100500 29500");
}

TEST_CASE("kernel: one that does not fit, or does what it cannot, says so") {
  if (!has_guest_compiler()) return;
  Scratch scratch;
  scratch.write("data", std::string(40000, 'x'));
  const auto on_spu = [](const std::string& program) {
    return Arguments{"spu", "--program", program, "--input", "data"};
  };
  const Arguments large = on_spu(small_kernel(scratch, "memset(table, 1, sizeof table);"));
  CHECK_THAT(failure_of(scratch, large),
             Contains("does not fit") && Contains("has 256 KiB") && Contains("coproc.memory"));
  CHECK(result_of(scratch, large, {"coproc.memory=2MiB"}).at("answer").at("exit_code") == 0);
  const Outcome compared = scratch.nearside(
      large + Arguments{"--compare", "--vcd", "run.vcd", "--perfetto", "run.pftrace"});
  CHECK(compared.status == 0);
  CHECK_THAT(compared.err, Contains("coproc is left out"));
  CHECK_THAT(compared.out, Contains("All 2 placements") && Contains("does not fit the memory"));
  CHECK(scratch.shell("echo run.*").out ==
        "run.controller.gtkw run.controller.pftrace run.controller.vcd run.host.gtkw "
        "run.host.pftrace run.host.vcd\n");
  CHECK_THAT(
      failure_of(scratch, on_spu(small_kernel(scratch, "table[0] = records[size + 100000];"))),
      Contains("not mapped"));
  CHECK_THAT(scratch.refusal(on_spu(small_kernel(scratch, "", ".result_size = 8"))),
             Contains("needs a .merge"));
  CHECK_THAT(scratch.refusal(on_spu(small_kernel(scratch, "", ".record_size = 7"))),
             Contains("2 are left over"));
  CHECK_THAT(scratch.refusal({"spu", "--program", shipped_guest("grep")}),
             Contains("after --input"));
  CHECK_THAT(failure_of(scratch, on_spu(small_kernel(scratch, "fopen(\"x\", \"w\");"))),
             Contains("cannot use files"));
  CHECK_THAT(failure_of(scratch, on_spu(small_kernel(scratch, "*(volatile int*)8 = 1;"))),
             Contains("on coproc") && Contains("in work"));
}

TEST_CASE("kernel: the cores of a node share the pages that they only read") {
  if (!has_guest_compiler()) return;
  Scratch scratch;
  scratch.write("data", std::string(40000, 'x'));
  const auto growth = [&scratch](const std::string& process) {
    const Arguments run{"spu",
                        "--on",
                        "controller",
                        "--input",
                        "data",
                        "--program",
                        small_kernel(scratch, process)};
    return core_figure(result_of(scratch, run, {"controller.cores=4"}), "controller",
                       "memory_bytes") -
           core_figure(result_of(scratch, run, {"controller.cores=1"}), "controller",
                       "memory_bytes");
  };
  CHECK(growth("static const char known[1 << 20] = {1}; table[0] = !memchr(known, size % 7 + 2, 1 "
               "<< 20);") < 100'000);
  CHECK(growth("memset(table, 1, sizeof table);") == near(3 << 20U, 0.03));
}

TEST_CASE("kernel: what C++ streams hold comes out, and a gzipped input gets a warning") {
  if (!has_guest_compiler() || !std::filesystem::exists(test_guest("streams"))) return;
  Scratch scratch;
  scratch.shell("seq 3000 >lines && gzip -k lines");
  const Outcome outcome = scratch.nearside(
      {"midas", "--program", test_guest("streams"), "--input", "lines", "--output", "-"});
  CHECK(outcome.out == scratch.read("lines"));
  CHECK_THAT(
      scratch.nearside({"midas", "--program", test_guest("streams"), "--input", "lines.gz"}).err,
      Contains("it is gzipped"));
}

TEST_CASE("kernel: answers that differ between placements get a warning") {
  if (!has_guest_compiler()) return;
  Scratch scratch;
  scratch.write("data", std::string(40000, 'x'));
  const Outcome outcome = scratch.nearside({"spu", "--compare", "--input", "data", "--program",
                                            small_kernel(scratch, "printf(\"%d\", ++table[0]);")});
  CHECK(outcome.status == 0);
  CHECK_THAT(outcome.err, Contains("differs between the placements"));
  CHECK_THAT(outcome.out, Contains("Output on coproc:\n1111111111"));
}

}  // namespace nearside::test
