#include <cmath>

#include "tests/support/placements.hpp"

namespace nearside::test {

TEST_CASE("fft2d: a table and a Matrix Market file give the transform worked out on paper") {
  Scratch scratch;
  scratch.write("m.csv", "left;right\n1;2\n3;4,5\n");
  scratch.write("m.mtx",
                "%%MatrixMarket matrix coordinate real general\n2 2 5\n"
                "1 1 1\n1 2 2\n2 1 3\n2 2 4\n2 2 0.5\n");
  for (const char* input : {"m.csv", "m.mtx"}) {
    const Json answer =
        smart_disk_result(scratch, "fft2d", {}, {"--input", input, "--output", "f.mtx"})
            .at("answer");
    CHECK(scratch.read("f.mtx") ==
          "%%MatrixMarket matrix array complex general\n2 2\n10.5 0\n-4.5 0\n-2.5 0\n0.5 0\n");
    CHECK(answer.at("dc") == Json{10.5, 0});
    // Parseval's theorem.
    CHECK(answer.at("norm").get<double>() == near(std::sqrt(4 * (1 + 4 + 9 + 20.25))));
  }
}

TEST_CASE("fft2d: a table of complex numbers is read as NumPy and MATLAB write it") {
  Scratch scratch;
  for (const char* text : {"# z\n (1.0e+00+2.0e+00j), (3.0e+00-5.0e-01j)\n (0+1j), (4+0j)\n",
                           " (1+2j)  (3+-0.5j)\r\n1j 4\r\n", "1+2i,3-0.5i\n0+1i,4+0i"}) {
    INFO(text);
    scratch.write("m.csv", text);
    smart_disk_result(scratch, "fft2d", {}, {"--input", "m.csv", "--output", "f.mtx"});
    CHECK(scratch.read("f.mtx") ==
          "%%MatrixMarket matrix array complex general\n2 2\n8 2.5\n0 0.5\n-6 3.5\n2 1.5\n");
  }
}

TEST_CASE("fft2d: one answer in every mode and on the SPU, with any shape and memory") {
  const Arguments shape = GENERATE(Arguments{"workload.height=128", "workload.width=256"},
                                   Arguments{"workload.height=5", "workload.width=77"},
                                   Arguments{"workload.height=100", "workload.width=1"});
  Scratch scratch;
  const Json disks = result_in_every_mode(
      scratch, "fft2d", shape + Arguments{"drive.dram.capacity=20KiB", "drive.page_size=1KiB"});
  const Json runs = scratch.workload("fft2d", shape, {"--compare"}).at("runs");
  for (const Json& run : runs) CHECK(run.at("answer_digest") == disks.at("answer_digest"));
}

TEST_CASE("fft2d: pages, messages and cycles are what the algorithm's arithmetic gives") {
  const Scratch scratch;
  const auto run = [&scratch](const std::string& memory) {
    return smart_disk_result(scratch, "fft2d",
                             {"workload.height=512", "workload.width=512", "drive.count=4",
                              "drive.dram.capacity=" + memory});
  };
  constexpr double elements = 512 * 512;
  constexpr double pages = elements * 16 / 8192;
  const Json in_core = run("2MiB");
  CHECK(metric_of(in_core, "rounds") == 1);
  CHECK(pages_moved(in_core) == 2 * pages);
  CHECK(bytes_from_drives(in_core) == near(elements * 16 * 3 / 4, 0.03));
  // In its row and in its column, an element is in 9 half butterflies of 20 operations and is
  // reordered in 4. The DRAM sets the pace of its two copies.
  const double seconds = 2 * elements * ((((9 * 10) + 4) / 500e6) + (2 * 16 / 800e6));
  CHECK(in_core.at("time_split").at("compute_s").get<double>() == near(seconds / 4, 1e-4));

  // A node's 1 MiB of columns fits, but not with all its rows.
  const Json in_rounds = run("1200KiB");
  CHECK(metric_of(in_rounds, "rounds") > 1);
  CHECK(pages_moved(in_rounds) == 2 * pages);

  const Json spilled = run("512KiB");
  CHECK(metric_of(spilled, "spilled_bytes") == elements * 16);
  CHECK(pages_moved(spilled) == near(4 * pages, 0.05));
  CHECK(in_rounds.at("answer_digest") == in_core.at("answer_digest"));
  CHECK(spilled.at("answer_digest") == in_core.at("answer_digest"));
}

TEST_CASE("fft2d: a size-only run takes exactly as long as an executed one") {
  check_size_only_on_smart_disks(
      "fft2d", {"workload.height=300", "workload.width=512", "drive.dram.capacity=128KiB"}, 1e-12);
}

TEST_CASE("fft2d: what cannot work is refused with the cause") {
  Scratch scratch;
  const auto refusal = [&scratch](const Arguments& settings, const Arguments& more = {}) {
    return scratch.refusal(smart_disk_command("fft2d", settings, more));
  };
  CHECK_THAT(refusal({"drive.dram.capacity=48KiB"}),
             Contains("a line of the matrix") && Contains("raise drive.dram.capacity"));
  CHECK_THAT(scratch.refusal({"spu", "--workload", "fft2d", "--set", "workload.width=4096"}),
             Contains("raise ssd.page_buffer"));
  CHECK_THAT(refusal({"workload.height=65536"}), Contains("set workload.mode=size-only"));
  CHECK_THAT(refusal({"workload.height=65536", "workload.width=65536", "workload.mode=size-only"}),
             Contains("raise drive.count"));
  scratch.write("huge.mtx",
                "%%MatrixMarket matrix coordinate real general\n90000 90000 1\n1 1 1\n");
  CHECK_THAT(refusal({}, {"--input", "huge.mtx"}),
             Contains("huge.mtx:2: error: a dense matrix must have 1 to"));
  scratch.write("ragged.csv", "1,2\n3,4\n5,6,7\n");
  CHECK_THAT(refusal({}, {"--input", "ragged.csv"}), Contains("ragged.csv:3"));
  scratch.write("z.csv", "1+2j,3j\n4j\n");
  CHECK_THAT(refusal({}, {"--input", "z.csv"}), Contains("z.csv:2: error: this row has 1 number"));
  scratch.write("z.csv", "1+2j,nan+0j\n4j,1\n");
  CHECK_THAT(refusal({}, {"--input", "z.csv"}), Contains("z.csv:1:6: error: expected a finite"));
}

}  // namespace nearside::test
