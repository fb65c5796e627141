#include <fmt/ranges.h>

#include "platform/core/output_file.hpp"
#include "platform/text/text_reader.hpp"
#include "tests/support/support.hpp"

namespace nearside::test {
namespace {

using Lines = std::vector<std::string>;

Lines lines_of(const std::string& path) {
  TextReader reader(path);
  Lines lines;
  while (reader.next()) lines.emplace_back(reader.line());
  return lines;
}

std::vector<double> numbers_of(const std::string& text) {
  TextReader reader("numbers", text);
  std::vector<double> numbers;
  while (reader.next()) numbers.push_back(reader.real(reader.line()));
  return numbers;
}

}  // namespace

TEST_CASE("text reader: the same lines however they were saved") {
  Scratch scratch;
  // Long enough that line ends and characters fall across the reader's blocks.
  Lines expected{"first", "", "caf\u00e9 \u2013 \u20ac"};
  for (int i = 0; i < 40000; ++i) expected.push_back(fmt::format("{}\u00e9", i));
  scratch.write("clean", fmt::format("{}\n", fmt::join(expected, "\n")));
  for (const char* saving :
       {"cat", "gzip", "sed 's/$/\\r/'", "tr '\\n' '\\r'", "head -c -1",
        R"(printf '\357\273\277'; cat)", "head -c -1; printf '\\032'", "iconv -f UTF-8 -t UTF-16",
        "sed 's/$/\\r/' | iconv -f UTF-8 -t UTF-16 | gzip"}) {
    INFO(saving);
    REQUIRE(scratch.shell(fmt::format("({}) <clean >saved", saving)).status == 0);
    const bool same = lines_of(scratch.path("saved")) == expected;
    CHECK(same);
  }
}

TEST_CASE("text reader: UTF-16 beyond the basic plane") {
  Scratch scratch;
  scratch.write("clean", "a\U0001F4BE\n");
  scratch.shell("iconv -f UTF-8 -t UTF-16 clean >saved");
  CHECK(lines_of(scratch.path("saved")) == Lines{"a\U0001F4BE"});
}

TEST_CASE("text reader: what is not text is named") {
  Scratch scratch;
  scratch.shell("seq 100000 >long; gzip <long | head -c 5000 >cut.gz; tar czf packed.tgz long");
  CHECK_THROWS_WITH(lines_of(scratch.path("cut.gz")), Contains("truncated"));
  CHECK_THROWS_WITH(lines_of(scratch.path("packed.tgz")), Contains("archive (tar)"));
  CHECK_THROWS_WITH(lines_of(scratch.path("absent")), Contains("No such file"));
  CHECK_THROWS_WITH(lines_of(scratch.path("")), Contains("directory"));
  CHECK_THROWS_WITH(lines_of(scratch.write("zero", std::string("ok\nb\0d", 6))),
                    Contains("zero:2: "));
}

TEST_CASE("text reader: rows come without what a spreadsheet adds") {
  const auto rows_in = [](const std::string& text) {
    TextReader reader("rows", text);
    reader.expect_rows();
    Lines rows;
    while (reader.next())
      rows.push_back(fmt::format("{}: {}", reader.location().line, reader.line()));
    return rows;
  };
  CHECK(rows_in("1,\"a\nb\",\"c\n\nd\"\n2,e") == Lines{"1: 1,\"a b\",\"c  d\"", "5: 2,e"});
  CHECK(rows_in("1,\"a\n2,\"b\n3") == Lines{"1: 1,\"a", "2: 2,\"b", "3: 3"});
  CHECK(rows_in("sep=;\n1;2;;\n;;\n1,2,;") == Lines{"1: ", "2: 1;2", "3: ", "4: 1,2,;"});
  CHECK(rows_in("\"1,2,\"\"a\"\"\"\n\"3,4,b\"") == Lines{"1: 1,2,\"a\"", "2: 3,4,b"});
  CHECK(rows_in("\"1,5\"\n\"$1,000\"") == Lines{"1: \"1,5\"", "2: \"$1,000\""});
}

TEST_CASE("text reader: a decimal comma is read unless it could be grouping") {
  CHECK(numbers_of("1,250\n2,5") == std::vector{1.25, 2.5});
  CHECK(numbers_of("0,125\n1,5e3") == std::vector{0.125, 1500.0});
  CHECK_THROWS_WITH(numbers_of("7\n1,250"), Contains("numbers:2:1") && Contains("1.250 or 1250"));
  CHECK(numbers_of("1,250.5") == numbers_of("1.250,5"));
  CHECK_THROWS_WITH(numbers_of("1,25.5"), Contains("not a finite number"));
}

TEST_CASE("output file: appears whole or not at all") {
  Scratch scratch;
  const std::string path = scratch.write("result", "old");
  {
    OutputFile abandoned(path);
    abandoned.write(std::string(1'000'000, 'x'));
    CHECK(scratch.read("result") == "old");
  }
  CHECK(scratch.files() == Lines{"result"});
  OutputFile file(path);
  file.write("new");
  file.commit();
  CHECK(scratch.read("result") == "new");
  CHECK(scratch.files() == Lines{"result"});
}

TEST_CASE("output file: keeps a link and the permissions") {
  Scratch scratch;
  scratch.shell("echo old >real; chmod 640 real; ln -s real link");
  OutputFile file(scratch.path("link"));
  file.write("new\n");
  file.commit();
  CHECK(scratch.shell("readlink link; cat real; stat -c %a real").out == "real\nnew\n640\n");
}

}  // namespace nearside::test
