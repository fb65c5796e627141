// Every format that is read, saved in every way that people, Windows and spreadsheets save it.

#include <algorithm>
#include <set>

#include "apps/datasets/dates.hpp"
#include "apps/datasets/edge_list.hpp"
#include "apps/datasets/fimi.hpp"
#include "apps/datasets/integer_list.hpp"
#include "apps/datasets/matrix_market.hpp"
#include "apps/datasets/point_table.hpp"
#include "apps/datasets/tbl_files.hpp"
#include "platform/text/text.hpp"
#include "tests/support/guests.hpp"

namespace nearside::test {
namespace {

/// What a format has, which decides the ways in which it can be saved.
enum Trait : std::uint16_t {
  text = 1U << 0U,
  free_spacing = 1U << 1U,
  keys = 1U << 2U,        ///< Each line begins with a name of Nearside's.
  any_case = 1U << 3U,    ///< Of every letter.
  decimals = 1U << 4U,    ///< Any number may have a decimal comma.
  quantities = 1U << 5U,  ///< Those in quotes may.
  rows = 1U << 6U,        ///< A spreadsheet can open it.
  blanks_between = 1U << 7U,
  commas_between = 1U << 8U,
  bars_between = 1U << 9U,
  no_commas = 1U << 10U,  ///< So they can take the place of its blanks.
  dates = 1U << 11U,
  titles = 1U << 12U,
  index_column = 1U << 13U,  ///< Its rows may start in a later column.
};

constexpr unsigned sheet = text | free_spacing | any_case | rows | titles;
constexpr unsigned words = sheet | blanks_between | decimals | no_commas;
constexpr unsigned csv = sheet | commas_between;

struct Format {
  const char* sample;  ///< In tests/fuzz/seeds.
  unsigned traits;
  std::string command;  ///< It finds the file in $f.
};

std::string workload_on(const char* scenario, const char* workload) {
  return fmt::format("nearside {} --json - --input $f --workload {}", scenario, workload);
}

std::vector<Format> formats() {
  const std::string replay = "nearside run --config host-ssd --json - --trace $f";
  const char* const small = "spu --set ssd.channels=1";
  std::vector<Format> all{
      {"config/ssd.toml", text | free_spacing | keys | quantities,
       "nearside run --config $f --workload io --set workload.number_ios=3 --json -"},
      {"experiment/sweep.toml", text | free_spacing | keys,
       "rm -rf out; nearside sweep $f --out out >/dev/null 2>&1; cut -d, -f1-5 out/results.csv"},
      {"script/pipeline.spu", text | free_spacing | decimals,
       "nearside spu --set ssd.channels=1 --json - --script $f"},
      {"jobs/two-jobs.fio", text | free_spacing | keys | any_case, workload_on(small, "io")},
      {"jobs/ycsb.properties", text | free_spacing | keys | decimals,
       workload_on("kinetic", "ycsb")},
      {"matrix/general.mtx", words, workload_on(small, "spmv")},
      {"table/points.csv", csv, workload_on(small, "kmeans --set workload.k=2")},
      {"table/edges.txt", words, workload_on(small, "bfs")},
      {"table/integers.txt", words, workload_on("smartdisk", "sort")},
      {"records/baskets.dat", words, workload_on("smartdisk", "itemsets")},
      {"records/chip.nets", words, workload_on(small, "canneal")},
      {"records/lineitem.tbl", sheet | bars_between | decimals | dates | index_column,
       "nearside smartdisk --json - --input . --workload tpch --set workload.query=1"},
      {"trace/disksim.txt", words | index_column, replay},
      {"trace/mqsim.txt", words | index_column, replay},
      {"trace/validate.txt", words, replay},
      {"trace/fio-3.iolog", words, replay},
      {"trace/blkparse.txt", text | free_spacing | rows | titles | blanks_between | decimals,
       replay},
      {"trace/msr.csv", csv | index_column, replay},
      {"trace/spc.csv", csv | index_column, replay},
      {"trace/alibaba.csv", csv | index_column, replay},
      {"trace/tencent.csv", csv | index_column, replay},
      {"mqsim/device.xml", text | decimals, "nearside import mqsim $f"},
      {"disksim/toy.txt", text | free_spacing | any_case,
       R"(n=0; for part in diskspecs model seek parv; do
            awk -v RS='\f' -v n=$((++n)) 'NR == n' clean >toy.$part
          done; nearside import disksim $f)"},
      {"results/run.json", text, "nearside report $f --out -"},
  };
  if (!has_guest_compiler()) return all;
  all.push_back({"records/hurdat2.txt", csv, workload_on("midas", "nearest")});
  all.push_back(
      {"records/hurdat.txt", text | any_case | rows | titles, workload_on("midas", "nearest")});
  all.push_back({"pgm/plain.pgm", words & ~titles, workload_on("midas", "edges")});
  return all;
}

struct Way {
  const char* name;
  unsigned needs;
  const char* filter;
};

const std::vector<Way>& ways() {
  static const std::vector<Way> table{
      {"gzipped", text, "gzip"},
      {"byte-order mark", text, R"(printf '\357\273\277'; cat)"},
      {"PowerShell's UTF-16", text, R"(sed 's/$/\r/' | iconv -f UTF-8 -t UTF-16)"},
      {"UTF-16, high byte first", text, R"(printf '\376\377'; iconv -f UTF-8 -t UTF-16BE)"},
      {"CRLF", text, R"(sed 's/$/\r/')"},
      {"CR", text, R"(tr '\n' '\r')"},
      {"no final line end", text, "head -c -1"},
      {"blank lines and blanks at the end", text, "echo; sed 's/$/  /; G'"},
      {"no-break spaces in Windows-1252", free_spacing, R"(tr ' ' '\240')"},
      {"curly quotes", quantities, R"(sed -E 's/"([^"]*)["]/“\1”/g')"},
      {"keys in capitals", keys, R"(sed 's/^[^=]*/\U&/')"},
      {"capitals", any_case, R"(sed 's/.*/\U&/; s/TOY\.[A-Z]*/\L&/')"},
      {"small letters", any_case, R"(sed 's/.*/\L&/')"},
      {"decimal commas", decimals,
       R"(sed '/?xml/!s/\([0-9]\)\.\([0-9]\)/\1,\2/g; s/0,125$/0,1250/')"},
      {"decimal commas in quantities", quantities, R"(sed 's/\("[0-9]*\)\./\1,/')"},
      {"title rows", titles, R"(printf 'Measurements, second try\nExported: May 2024\n\n'; cat)"},
      {"padding and empty rows", rows, R"(echo 'sep=;'; sed 's/$/;;\n;;;;/')"},
      {"each row one cell", rows | blanks_between, R"(sed 's/.*/"&"/')"},
      {"each row one cell", commas_between, R"(sed 's/.*/"&"/')"},
      {"tabs", blanks_between, R"(tr -s ' ' '\t')"},
      {"commas", no_commas, "tr -s ' ' ,"},
      {"semicolons and decimal commas", blanks_between,
       R"(sed 's/  */;/g; s/\([0-9]\)\.\([0-9]\)/\1,\2/g')"},
      {"quoted cells and decimal commas", blanks_between,
       R"(sed 's/[^ ]\+/"&"/g; s/  */,/g; s/\([0-9]\)\.\([0-9]\)/\1,\2/g')"},
      {"tabs", commas_between, R"(tr , '\t')"},
      {"bars", commas_between, "tr , '|'"},
      {"semicolons and decimal commas", commas_between, "tr ,. ';,'"},
      {"quoted cells", commas_between, R"(sed 's/[^,]\+/"&"/g')"},
      {"a line break in a heading", commas_between, R"(printf '"Two\nlines"\n'; cat)"},
      {"semicolons and decimal commas", bars_between, "tr '|.' ';,'"},
      {"tabs", bars_between, R"(tr '|' '\t')"},
      {"quoted cells", bars_between, R"(sed 's/\([^|]*\)|/"\1",/g; s/,$//')"},
      {"from column C", index_column, "sed '/|/!y/ ,/||/; y/|/;/; s/^/;;/'"},
      {"pandas' index", index_column, R"(sed '/|/!y/ ,/||/; y/,|/ ,/' | awk -F, '
         NR == 1 { for (i = 0; i < NF; ++i) printf ",%d", i; print "" } { print NR - 1 "," $0 }')"},
      {"R's row names", index_column,
       R"(sed '/|/!y/ ,/||/; s/|$/|NA/; y/|/\t/' | awk -F '\t' -v q='"' '
         NR == 1 { for (i = 1; i <= NF; ++i) printf "%s", q "V" i q (i < NF ? FS : RS) }
         { print q NR q FS $0 }')"},
      {"R's row names without quotes", index_column,
       R"(sed '/|/!y/ ,/||/; s/|$//; y/|/\t/' | awk -F '\t' '
         NR == 1 { for (i = 1; i <= NF; ++i) printf "%s", "V" i (i < NF ? FS : RS) }
         { print NR FS $0 }')"},
      {"saved twice by pandas", index_column, R"(sed '/|/!y/ ,/||/; y/,|/ ,/' | awk -F, '
         NR == 1 { printf ",Unnamed: 0"; for (i = 0; i < NF; ++i) printf ",%d", i; print "" }
         { print NR - 1 "," NR - 1 "," $0 }')"},
      {"commas and blanks", index_column, "sed '/|/!s/[ ,]/, /g'"},
      {"American dates", dates, R"(sed -E 's,([0-9]{4})-0?([0-9]+)-0?([0-9]+),\2/\3/\1,g')"},
      {"British dates", dates, R"(sed -E 's,19([0-9]{2})-([0-9]+)-([0-9]+),\3/\2/\1,g')"},
      {"German dates", dates, R"(sed -E 's,([0-9]{4})-([0-9]+)-([0-9]+),\3.\2.\1,g')"},
  };
  return table;
}

/// A sample in a folder of its own, with what it gives as it is.
class SavedSample {
 public:
  explicit SavedSample(Format format) : format_(std::move(format)) {
    const std::filesystem::path seed = source_folder() / "tests/fuzz/seeds" / format_.sample;
    const std::string content = read_file(seed);
    name_ = seed.filename();
    scratch_.write("clean", content);
    // One that stands for several files is saved up to the end of its first.
    scratch_.write("first", content.substr(0, content.find('\f')));
    clean_ = run("cat");
    INFO(format_.sample << "\n" << clean_.err);
    REQUIRE(clean_.status == 0);
    REQUIRE(clean_.out.size() > 100);
  }

  void check_saved_by(const char* filter, bool may_warn, const std::string& environment = "") {
    const Outcome saved = run(filter, environment);
    INFO(format_.sample << "\n" << scratch_.read(name_) << "\n" << saved.err);
    const bool is_the_same = saved.status == 0 && saved.out == clean_.out;
    CHECK(is_the_same);
    if (clean_.err.empty()) CHECK(saved.err.empty() != may_warn);
  }

 private:
  /// A result repeats names and settings as they were spelt, and its warnings. Those are left out.
  Outcome run(const char* filter, const std::string& environment = "") {
    Outcome outcome = scratch_.shell(fmt::format("f={}; (export LC_ALL=C; {}) <first >$f; {}\n{}",
                                                 name_, filter, environment, format_.command));
    if (starts_with(outcome.out, "{")) {
      Json result = Json::parse(outcome.out);
      for (const char* repeated : {"config", "notes", "read_as", "rests_on", "warnings"})
        result.erase(repeated);
      outcome.out = result.dump();
    }
    outcome.out = to_lower(outcome.out);
    return outcome;
  }

  Format format_;
  Scratch scratch_;
  std::string name_;
  Outcome clean_;
};

}  // namespace

TEST_CASE("saved forms: each format gives the clean result, however it was saved") {
  // The last number could be cut short.
  const std::set<std::pair<std::string, std::string>> have_a_second_reading{
      {"matrix/general.mtx", "no final line end"}};
  for (const Format& format : formats()) {
    SavedSample sample(format);
    for (const Way& way : ways()) {
      if ((format.traits & way.needs) != way.needs) continue;
      INFO(way.name);
      sample.check_saved_by(way.filter, have_a_second_reading.count({format.sample, way.name}) > 0);
    }
  }
}

TEST_CASE("saved forms: a locale with decimal commas changes no result") {
  Scratch scratch;
  if (scratch.shell("localedef -i de_DE -f ISO-8859-1 ./commas").status != 0) {
    WARN("SKIPPED: the sources of locales are not installed");
    return;
  }
  const std::string env = fmt::format("env LOCPATH='{}' LC_ALL=commas", scratch.path(""));
  REQUIRE(scratch.shell(env + " locale decimal_point").out == ",\n");
  const std::string german = "nearside() { " + env + " nearside \"$@\"; }";
  for (const Format& format : formats()) SavedSample(format).check_saved_by("cat", false, german);
}

TEST_CASE("saved forms: a spreadsheet's TRUE, names of months and empty first column") {
  Scratch scratch;
  scratch.write("in.toml", "coproc.enabled = FALSE  # none\n");
  CHECK(scratch.spu({"--config", "in.toml"}).at("placement") == "controller");
  scratch.write("edges.csv", ",1,2\n,2,3\n,2,4\n");
  CHECK(scratch.workload("bfs", {}, {"--input", "edges.csv"}).at("answer").at("levels") ==
        Json{1, 1, 2});
  CHECK(DateReader().read("14-Mar-94") == 19940314);
  CHECK(DateReader().read("1-DEC-2001") == 20011201);
  for (const char* same :
       {"35137", "19960313", "1996-03-13 00:00:00", "1996-03-13T00:00:00Z", "3/13/96 12:00 AM",
        "13.03.1996 0:00", "13. 3. 1996", "1996. 03. 13.", "13-Mar-96 0:00"})
    CHECK(DateReader().read(same) == 19960313);
  CHECK(DateReader().read("36526") == 20000101);
  CHECK(DateReader().read("36585") == 20000229);
  for (const char* none : {"1996", "19961303", "12:00", ":", ""})
    CHECK_THROWS(DateReader().read(none));
  CHECK_THROWS(DateReader().read("31-Feb-94"));
  CHECK_THROWS(DateReader().read("14-Max-94"));
}

TEST_CASE("saved forms: ids may have their thousands grouped") {
  const std::vector<std::uint64_t> ids{7, 1000, 2048, 1234567};
  for (const char* content :
       {"7 1,000\n2,048 1,234,567\n", "7,\"1,000\"\n\"2,048\",\"1,234,567\"\n",
        "7;1.000\n2.048;1.234.567\n", "7\t1.000\n2.048\t1.234.567\n",
        "7;1\u2019000\n2\u2019048;1\u2019234\u2019567\n",
        "id,source,target\n0,7,1000\n1,2048,1234567\n",
        "7;1\u00a0000\n2\u00a0048;1\u00a0234\u00a0567\n", "7;1'000\n2'048;1'234'567\n",
        "7.00\t1,000.00\n2,048.00\t1,234,567.00\n", "7.000 1000.000\n2048.000 1234567.000\n",
        "7,000;1000,000\n2048,000;1234567,000\n"}) {
    INFO(content);
    TextReader reader("edges", content);
    CHECK(read_edge_list(reader).ids == ids);
  }

  TextReader matrix(
      "m", "%%MatrixMarket;matrix;coordinate;real;general\n2.048;1.000;1\n1.000;3;1.500\n");
  const SparseMatrix read = read_matrix_market(matrix);
  CHECK(read.columns == 1000);
  CHECK(read.entries_in(999) == 1);
  CHECK(read.real == std::vector{1500.0});

  TextReader totals("edges", "id,from,to\n0,1,2\n1,2,3\nTotal,3,5\n");
  CHECK_THROWS_WITH(read_edge_list(totals), Contains("edges:4:1: error: 'Total' stands"));

  // With blanks between them, a point is a decimal one.
  TextReader weights("edges", "1 2\n3 2.048\n");
  CHECK_THROWS_WITH(read_edge_list(weights), Contains("edges:2:3: error: a vertex id must be"));
}

TEST_CASE("saved forms: items and integers may have their thousands grouped") {
  for (const char* content :
       {"7,\"1,250\",\"2,048\"\n\"1,250\"\n", "7\t1,250\t2,048\n1,250\n", "7;1.250;2.048\n1.250\n",
        "7\t1\u00a0250\t2\u00a0048\n1\u00a0250\n",
        "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",7,1250,2048\n\"2\",1250\n",
        ",Shop,\n\"May; June\"\n7,1250,2048\n1250\n", "TID;Items\n1;7;1250;2048\n2;1250\n"}) {
    INFO(content);
    TextReader reader("t", content);
    const Transactions read = read_fimi(reader);
    CHECK(read.ids == std::vector<std::uint64_t>{7, 1250, 2048});
    CHECK(read.items == std::vector<Item>{0, 1, 2, 1});
  }
  for (const char* content :
       {"value\n5\n-1,200\n25,000\n", "5\n-1,200\n25,000\n", "5\n\"-1,200\"\n\"25,000\"\n",
        "5\n-1.200\n25.000\n", "5\n-1\u202f200\n25\u202f000\n", "value\n5\n-1 200\n25 000\n",
        "5,00\n-1200,00\n25000,00\n", "5,-1200\n25000\n",
        "value\n\uff15\n-12\uff10\uff10\n25000\n"}) {
    INFO(content);
    TextReader reader("i", content);
    CHECK(read_integers(reader, "auto") == std::vector<std::int64_t>{5, -1200, 25000});
  }
  TextReader matrix(
      "m",
      "%%MatrixMarket matrix coordinate real general\n# note\n2,048\t2,048\t1\n1,001\t3\t0.5\n");
  CHECK(read_matrix_market(matrix).entries_in(1000) == 1);
  TextReader french("m",
                    "%%MatrixMarket;matrix;coordinate;real;general\n2 048;2 048;1\n1 001;3;0,5\n");
  CHECK(read_matrix_market(french).entries_in(1000) == 1);
}

TEST_CASE("saved forms: row names are no data") {
  for (const char* content :
       {"\"x\"\n\"1\" 300\n\"2\" 100\n", " x\n0 300\n1 100\n", "     0\n0  300\n1  100\n",
        ",Value\n,300\n,100\n", ",Unnamed: 0,x\n0,0,300\n1,1,100\n", "...1,x\n1,300\n2,100\n"}) {
    INFO(content);
    TextReader reader("i", content);
    CHECK(read_integers(reader, "auto") == std::vector<std::int64_t>{300, 100});
  }
  for (const char* content :
       {" a b\n0 5 6\n1 6 7\n", "id,u,v\n0,5,6\n1,6,7\n", ",Unnamed: 0,a,b\n0,0,5,6\n1,1,6,7\n"}) {
    INFO(content);
    TextReader reader("edges", content);
    CHECK(read_edge_list(reader).ids == std::vector<std::uint64_t>{5, 6, 7});
  }
  for (const char* content :
       {"\t0\t1\n0\t5\t6\n1\t7\t\n", " 0 1\n0 5 6\n1 7 NaN\n", "5,6\n7,NA\n",
        "\ta\tb\n0\t5\t6\n1\t7\n", "Unnamed: 0,a,b\n0,5,6\n1,7\n",
        "\"V1\" \"V2\"\n\"1\" 5 6\n\"2\" 7 NA\n", "\"Title\"\n\"5\" \"6\"\n\"7\"\n"}) {
    INFO(content);
    TextReader reader("t", content);
    CHECK(read_fimi(reader).ids == std::vector<std::uint64_t>{5, 6, 7});
  }
}

TEST_CASE("saved forms: what only looks like row names is data") {
  TextReader titled("edges", "  Road network\n0 1 5\n1 2 7\n");
  CHECK(read_edge_list(titled).ids == std::vector<std::uint64_t>{0, 1, 2});
  TextReader indented("t", " 0 1\n 0 2 3\n 1 2 3\n");
  CHECK(read_fimi(indented).count() == 3);
}

TEST_CASE("saved forms: points with an index of two levels, or from column B") {
  for (const char* content : {",,x,y\n1,1,1.5,3\n1,2,2,4\n", ",1.5,3\n,2,4\n"}) {
    TextReader reader("p", content);
    PointColumns columns;
    columns.label = "auto";
    const Points points = read_points(reader, columns);
    CHECK(points.coordinates == std::vector{1.5, 3.0, 2.0, 4.0});
    CHECK(points.classes.empty());
  }
}

TEST_CASE("saved forms: a first column that may number the rows gets a warning") {
  const std::vector<std::array<const char*, 3>> cases{
      {"smartdisk --workload sort", "x", "40"},
      {"smartdisk --workload itemsets", "x y", "40 50"},
      {"spu --workload bfs", "x y", "40 50"},
      {"spu --workload kmeans --set workload.k=2", "x y", "40 50"}};
  for (const std::array<const char*, 3>& run : cases) {
    const auto errors_for = [&run](const std::string& header, const char* numbers) {
      return Scratch()
          .shell(fmt::format("(echo {}; seq {} | sed 's/$/ {}/') >in; nearside {} --input in",
                             header, numbers, run[2], run[0]))
          .err;
    };
    CHECK_THAT(errors_for("", "1 12"), Contains("column 1 may only number the rows"));
    CHECK_THAT(errors_for(run[1], "1 3"), Contains("column 1 may only number the rows"));
    CHECK(errors_for("", "2 12").empty());
  }
}

TEST_CASE("saved forms: a trace's headings must not belie its format") {
  Scratch scratch;
  scratch.write("t", "device,op,length,offset,time\n0,R,4096,8192,5\n");
  CHECK_THAT(
      scratch.nearside({"spu", "--trace", "t"}).err,
      Contains("t: error: the header has the columns in another order than the alibaba format"));
}

TEST_CASE("saved forms: a price may have its thousands grouped, and no decimals") {
  const std::string dates = ";0,06;0,04;N;O;13.03.1994;14.03.1994;15.03.1994;NONE;AIR;x\n";
  Scratch scratch;
  const std::vector<LineItem> items = read_line_items(
      {scratch.write("l.tbl", "1;2;3;1;4;5.188,65" + dates + "2;2;3;1;4;45.120" + dates)});
  CHECK(items.at(0).price == 518'865);
  CHECK(items.at(1).price == 4'512'000);
  CHECK_THROWS_WITH(
      read_orders({scratch.write(
          "o.tbl", "o_orderkey|o_orderstatus|o_custkey|a|b|c|d|e|f\n1|O|2|3|a|b|c|4|f\n")}),
      Contains("o.tbl: error: the columns must be in dbgen's order"));
}

TEST_CASE("saved forms: whole times of a trace, as a spreadsheet writes them") {
  Scratch scratch;
  const auto replay = [&scratch](const std::string& trace) {
    return scratch.nearside({"spu", "--trace", scratch.write("t", trace)});
  };
  CHECK_THAT(replay("9.38513E+08,4,0,8,0\n9.38828E+08,4,8,8,0\n").out, Contains("mqsim format"));
  CHECK_THAT(replay("1000.0,0,0,8,1\n2537.0,0,8,8,0\n").err, Contains("give --format mqsim"));
  CHECK_THAT(replay("1.000;0;0;8;1\n2.537;0;8;8;0\n").err, Contains("give --format mqsim"));
  CHECK_THAT(replay("Trace of May 1994\n13.19 0 0 5 1\n17.82 0 8 6 1\n").out,
             Contains("2 requests"));
}

TEST_CASE("saved forms: a title of transactions may start with a number") {
  TextReader titled("t", "2024 baskets\n1 2\n");
  CHECK(read_fimi(titled).count() == 1);
  TextReader faulty("t", "1 2x\n1 2\n");
  CHECK_THROWS_WITH(read_fimi(faulty), Contains("t:1:3: error"));
}

TEST_CASE("saved forms: what can be read in two ways is refused with both") {
  const std::string row = "1|1|1|1|1|1|0|0|N|O|3/4/1995|3/4/1995|3/4/1995|NONE|MAIL|x|";
  const std::vector<std::array<std::string, 3>> cases{
      {"ssd.read_time = \"1,250us\"", "spu --config in", "'1,250' can mean 1.250 or 1250"},
      {"ssd.fill = 0,5", "spu --config in", "the number 0.5 or the list [0, 5]"},
      {",0,1\n,2,3", "spu --workload itemsets --input in", "numbers the columns, or a row of data"},
      {"ssd.dies = 2\nssd.Dies = 4", "spu --config in", "'ssd.dies' and 'ssd.Dies' are the same"},
      {"ssd_nand_read loops 1 instructions 4,096", "spu --script in", "can mean 4.096 or 4096"},
      {"1,250;2\n3;4", "spu --workload kmeans --input in", "can mean 1.250 or 1250"},
      {"0;1\n1;2,000", "spu --workload bfs --input in", "can mean 2.000 or 2000"},
      {"0;1\n1;2.000", "spu --workload bfs --input in", "can mean 2.000 or 2000"},
      {"1,500 0 4,096 8 1", "spu --format disksim --trace in", "can mean 4.096 or 4096"},
      {"1,000\t0\t0\t8\t1\n2,537\t0\t8\t8\t0", "spu --trace in", "can mean 1.000 or 1000"},
      {"0,0,4096,r,0,500000", "spu --trace in", "its fraction or a further field"},
      {"1\t2\n2\t1.000", "spu --workload bfs --input in", "can mean 1.000 or 1000"},
      {"recordcount=2.000", "kinetic --workload ycsb --input in", "can mean 2.000 or 2000"},
      {"disk_read loops 2.000 instructions 4", "spu --script in", "can mean 2.000 or 2000"},
      {"workload.rows = 2,000", "spu --config in", "can mean 2.000 or 2000"},
      {"1,0,0,8,1\n2,0,8,8,1", "spu --trace in", "nanoseconds or milliseconds"},
      {"0,R,0,512,1.57781E+15", "spu --trace in", "exact, or a number whose last digits"},
      {"0,R,1.23457E+11,512,1", "spu --trace in", "exact, or a number whose last digits"},
      {"1,2\n2,1.23457E+11", "spu --workload bfs --input in", "exact, or a number whose last"},
      {"1\n-1.23457E+11", "smartdisk --workload sort --input in", "exact, or a number whose last"},
      {row, "smartdisk --workload tpch --input .", "as 1995-04-03 or as 1995-03-04"},
  };
  for (const auto& [content, arguments, readings] : cases) {
    Scratch scratch;
    scratch.write("in", content + "\n");
    const Outcome outcome = scratch.shell("cp in lineitem.tbl; nearside " + arguments);
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err, Contains(readings));
  }
}

}  // namespace nearside::test
