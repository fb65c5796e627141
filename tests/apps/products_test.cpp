#include <complex>
#include <sstream>

#include "platform/core/random.hpp"
#include "tests/support/support.hpp"

namespace nearside::test {
namespace {

std::vector<double> values_of(const std::string& array_file) {
  std::istringstream in(array_file);
  std::string line;
  std::getline(in, line);
  std::getline(in, line);
  std::vector<double> values;
  for (double value = 0; in >> value;) values.push_back(value);
  return values;
}

}  // namespace

TEST_CASE("spmv: every element equals the direct sum, with rows split over small pages") {
  const std::string placement = GENERATE("host", "controller", "coproc");
  const std::string layout = GENERATE("csr-a", "csr-b", "csc-a", "csc-b");
  Random random(6);
  std::vector<double> expected(60);
  std::string text = "%%MatrixMarket matrix coordinate integer general\n60 500 3000\n";
  for (int i = 0; i < 3000; ++i) {
    const std::uint64_t row =
        random.below(1 + random.below(59)) / 2 * 2;  // Uneven, and some empty.
    const std::uint64_t column = random.below(500);
    const int value = static_cast<int>(random.below(19)) - 9;
    text += fmt::format("{} {} {}\n", row + 1, column + 1, value);
    expected[row] += value * static_cast<double>(1 + (column % 7));
  }
  Scratch scratch;
  scratch.write("a.mtx", text);
  scratch.shell("gzip a.mtx");
  const Json result =
      scratch.spu({"--input", "a.mtx.gz", "--on", placement, "--set", "ssd.page_size=256B", "--set",
                   "workload.layout=" + layout, "--output", "y.mtx"});
  CHECK(result.at("placement") == placement);
  CHECK(values_of(scratch.read("y.mtx")) == expected);
}

TEST_CASE("spmv: x can come from a file, and may be complex") {
  Scratch scratch;
  scratch.write("a.mtx",
                "%%MatrixMarket matrix coordinate complex general\n2 2 2\n1 2 0 1\n2 1 2 0\n");
  scratch.write("x.mtx", "%%MatrixMarket matrix array complex general\n2 1\n3 0\n4 5\n");
  scratch.spu({"--input", "a.mtx", "--set", "workload.vector=x.mtx", "--output", "y.mtx"});
  CHECK(scratch.read("y.mtx") == "%%MatrixMarket matrix array complex general\n2 1\n-5 4\n6 0\n");
  CHECK_THAT(scratch.nearside({"spu", "--input", "a.mtx", "--set", "workload.vector=a.mtx"}).err,
             Contains("x must be 2 x 1"));
}

TEST_CASE("spmv: input that may not be what was meant is read, with a warning") {
  Scratch scratch;
  scratch.write("a.mtx", "%%MatrixMarket matrix coordinate real symmetric\n2 2 2\n2 1 1\n1 2 1");
  const Outcome outcome =
      scratch.shell("nearside spu --input a.mtx --set workload.rows=9 --output -");
  CHECK(values_of(outcome.out) == std::vector{4.0, 2.0});
  CHECK_THAT(outcome.err, Contains("a.mtx:4: warning: there are entries on both sides") &&
                              Contains("a.mtx:4:5: warning: the file has no final line end") &&
                              Contains("'workload.rows' is not used"));
}

TEST_CASE("spmv: times and PCIe bytes follow from the sizes") {
  const Json runs = Scratch().spu({"--compare", "--set", "workload.rows=100000"}).at("runs");
  const double rows = 100000;
  const double matrix = rows * (1 + (2 * 64)) * 4;
  const double vector = rows * 4;
  const auto over_pcie = [&runs](std::size_t run) {
    return runs.at(run).at("host_link").at("bytes").get<double>();
  };
  CHECK(over_pcie(0) == near(matrix, 0.01));
  CHECK(seconds_of(runs.at(0)) == near(matrix / 3e9, 0.03));
  // x goes down, and y comes up with one more value for each page that continues a row.
  CHECK(over_pcie(1) == near((2 * vector) + (matrix / 1024), 0.01));
  CHECK(over_pcie(2) == over_pcie(1));
  CHECK(seconds_of(runs.at(1)) == near((vector / 3e9) + (rows * ((3 * 64) + 1) / 4e9), 0.03));
  CHECK(seconds_of(runs.at(2)) == near((vector / 3e9) + (matrix / (32 * 400e6)), 0.03));
}

TEST_CASE("spmv: each layout moves what it should") {
  const double rows = 100000;
  const double entries = rows * 5;
  Scratch scratch;
  const auto run = [&scratch](const std::string& layout, const char* sends) {
    return scratch.workload(
        "spmv", {"workload.matrix=mesh_2048", "workload.rows=100000", "workload.layout=" + layout,
                 std::string("workload.send_vector=") + sends});
  };
  const auto to_host = [](const Json& result) { return figure(result, "pcie.upstream", "bytes"); };
  const auto flash = [](const Json& result, const char* field) {
    return result.at("flash").at(field).get<double>();
  };
  CHECK(figure(run("csr-a", "false"), "pcie.downstream", "bytes") == 0);
  CHECK(flash(run("csr-a", "false"), "pages_read") == near((rows + 2 * entries) / 1024, 0.02));
  // The rows of a page meet three runs of x: on their own line of the grid, above and below.
  CHECK(flash(run("csr-b", "false"), "pages_read") ==
        near((rows + 2 * entries + 3 * rows) / 1024, 0.02));
  CHECK(flash(run("csr-b", "false"), "pages_programmed") == 0);
  CHECK(flash(run("csr-b", "true"), "pages_programmed") == near(3 * rows / 1024, 0.02));
  CHECK(to_host(run("csc-a", "true")) == near(entries * 8, 0.02));
  CHECK(to_host(run("csc-b", "true")) == rows * 4);
}

TEST_CASE("spmm: every entry equals the direct sum, with rows larger than a page") {
  const std::string layout = GENERATE("case-1", "case-2");
  constexpr std::size_t size = 50;
  using ComplexRows = std::vector<std::vector<std::complex<double>>>;
  Random random(8);
  Scratch scratch;
  const auto make = [&](const std::string& name, std::size_t columns, bool is_complex) {
    ComplexRows dense(size, ComplexRows::value_type(columns));
    std::string text = fmt::format("%%MatrixMarket matrix coordinate {} general\n{} {} 900\n",
                                   is_complex ? "complex" : "real", size, columns);
    for (int i = 0; i < 900; ++i) {
      const std::uint64_t row = random.below(1 + random.below(size));
      const std::uint64_t column = random.below(1 + random.below(columns));
      const std::complex<double> value(static_cast<double>(random.below(9)) - 4,
                                       is_complex ? static_cast<double>(random.below(5)) : 0);
      dense[row][column] += value;
      text += fmt::format("{} {} {} {}\n", row + 1, column + 1, value.real(),
                          is_complex ? fmt::format("{}", value.imag()) : "");
    }
    scratch.write(name, text);
    return dense;
  };
  const ComplexRows a = make("a.mtx", size, false);
  const ComplexRows b = make("b.mtx", 70, true);
  ComplexRows expected(size, ComplexRows::value_type(70));
  for (std::size_t i = 0; i < size * 70; ++i) {
    for (std::size_t k = 0; k < size; ++k) expected[i / 70][i % 70] += a[i / 70][k] * b[k][i % 70];
  }

  scratch.workload("spmm", {"workload.b=b.mtx", "workload.layout=" + layout, "ssd.page_size=256B"},
                   {"--input", "a.mtx", "--compare", "--output", "c.mtx"});
  const std::vector<double> numbers = values_of(scratch.read("c.mtx"));
  ComplexRows found(size, ComplexRows::value_type(70));
  for (std::size_t i = 0; i < numbers.size(); i += 4) {
    found.at(static_cast<std::size_t>(numbers[i]) - 1)
        .at(static_cast<std::size_t>(numbers[i + 1]) - 1) = {numbers[i + 2], numbers[i + 3]};
  }
  CHECK(found == expected);
  CHECK_THAT(scratch.refusal(
                 {"spu", "--workload", "spmm", "--input", "b.mtx", "--set", "workload.b=a.mtx"}),
             Contains("B must have 70 rows"));
}

}  // namespace nearside::test
