// Each kind of page, in a real browser.

#include <algorithm>
#include <map>

#include "platform/core/units.hpp"
#include "tests/support/browser.hpp"

namespace nearside::test {
namespace {

constexpr int desktop = 1200;
constexpr int phone = 360;
constexpr const char* scan_script =
    "param n = 1\nparam size = 1MiB\n"
    "pipeline size from flash to host\nkernel_perform loops n passes 1%\nend\n";

/// Runs the command, which is to write page.html and may write result.json.
Json make_page(Scratch& scratch, const std::string& command) {
  scratch.write("scan.spu", scan_script);
  const Outcome outcome = scratch.shell(command);
  INFO(outcome.err);
  REQUIRE(outcome.status == 0);
  return std::filesystem::exists(scratch.path("result.json"))
             ? Json::parse(scratch.read("result.json"))
             : Json();
}

void check_no_complaints(const Browser& browser) {
  CAPTURE(browser.complaints());
  CHECK(browser.complaints().empty());
}

/// At both widths, nothing overflows, and each figure is drawn and can be saved.
void open_and_check(Browser& browser, const Scratch& scratch) {
  for (const int width : {phone, desktop}) {
    browser.open(scratch.path("page.html"), width);
    CHECK(browser.evaluate("document.documentElement.scrollWidth") <= width);
  }
  browser.evaluate(R"(
    window.figureCalled = title => [...document.querySelectorAll('figure')].find(
        figure => figure.querySelector('figcaption').textContent.startsWith(title));
    window.chartCalled = title => Chart.getChart(figureCalled(title).querySelector('canvas'));
    // Where a chart has put its points, as values along an axis.
    window.drawn = (title, axis) => (chart => chart.data.datasets.map((_, set) =>
        chart.getDatasetMeta(set).data.map(mark => chart.scales[axis].getValueForPixel(mark[axis]))))(
            chartCalled(title));
    window.saved = (figure, kind) => new Promise(done => {
      Figure.prototype.save = done;
      [...figure.querySelectorAll('button')].find(button => button.textContent === kind).click();
    });
    window.choose = (label, option) => {
      const list = [...document.querySelectorAll('label')].findLast(
          each => each.firstChild.data === label).lastChild;
      list.value = option;
      list.onchange();
    })");
  const Json images = browser.evaluate(R"(
    (async sizes => {
      for (const figure of [...document.querySelectorAll('figure')].slice(0, 5)) {
        sizes.push((await createImageBitmap(await saved(figure, 'PNG'))).width);
      }
      return sizes;
    })([]))");
  CHECK_FALSE(images.empty());
  for (const Json& width : images) CHECK(width >= 1500);
  check_no_complaints(browser);
}

std::string text_of_page(Browser& browser) {
  return browser.evaluate("document.querySelector('main').innerText.replaceAll('µ', 'u')");
}

std::string csv_of(Browser& browser, const std::string& title) {
  return browser.evaluate(
      fmt::format("saved(figureCalled('{}'), 'CSV').then(file => file.text())", title));
}

}  // namespace

TEST_CASE("report: the page of a run has its figures, and a hostile name stays text") {
  if (!Browser::is_installed()) return;
  Scratch scratch;
  const std::string name = "=a \"b\" 'c' $(touch x) <!--</script><img src=x onerror=alert(1)>.spu";
  scratch.write(name, scan_script);
  scratch.write("name", name);
  const Json result = make_page(
      scratch,
      "nearside spu --script \"$(cat name)\" --on host --json result.json --report page.html");
  Browser browser;
  open_and_check(browser, scratch);

  CHECK_THAT(browser.evaluate("document.querySelector('main h1').textContent"),
             Contains(with_prefix(joules_of(result), "J")) && Contains("PCIe to the host"));
  const std::string text = text_of_page(browser);
  CHECK_THAT(text, Contains(name) && Contains(with_prefix(seconds_of(result), "s")) &&
                       Contains(with_prefix(result.at("requests").at("p99_s"), "s")));
  CHECK_THAT(text, Contains("ssd.channels\t32\tpaper\t" +
                            result.at("notes").at("ssd.channels").get<std::string>()));
  CHECK(browser.evaluate("document.images.length") == 0);

  CHECK_THAT(csv_of(browser, "Utilisation"),
             Contains("PCIe to the host,1,0.") && Contains(",1048576\n"));
  CHECK_THAT(
      browser.evaluate("saved(figureCalled('Utilisation'), 'SVG').then(file => file.text())"),
      Contains("<svg") && Contains(">1 MiB · "));
  double joules = 0;
  for (const Arguments& row : rows_of(csv_of(browser, "Energy by component")))
    joules += std::stod(row.at(1)) + std::stod(row.at(2));
  CHECK(joules == near(joules_of(result)));
  CHECK(browser.evaluate("drawn('Distribution of latency', 'x')[0][50]") ==
        near(result.at("requests").at("p50_s")));
  // The drives' power is stacked on the host's.
  const Json& power = result.at("power_over_time");
  CHECK(browser.evaluate("drawn('Power over time', 'y')[1][60]") ==
        near(power.at("hosts_w").at(60).get<double>() + power.at("drives_w").at(60).get<double>()));
}

TEST_CASE("report: the page of a comparison has each placement's figures") {
  if (!Browser::is_installed()) return;
  Scratch scratch;
  const Json runs =
      make_page(scratch,
                "nearside spu --script scan.spu --compare --json result.json --report page.html")
          .at("runs");
  Browser browser;
  open_and_check(browser, scratch);
  const Json times = browser.evaluate("drawn('Time,', 'x').at(-1)");
  const Json energies = browser.evaluate("drawn('Energy,', 'x').at(-1)");
  for (std::size_t run = 0; run < runs.size(); ++run) {
    CHECK(times.at(run) == near(seconds_of(runs[run])));
    CHECK(energies.at(run) == near(joules_of(runs[run])));
    CHECK_THAT(
        text_of_page(browser),
        Contains(fmt::format(
            "{}\t{}\t{}\t{}\t{:.2f}×", runs[run].at("placement").get<std::string>(),
            run < 2 ? "4 cores" : "32 x 1 core", with_prefix(seconds_of(runs[run]), "s"),
            with_prefix(joules_of(runs[run]), "J"), seconds_of(runs[0]) / seconds_of(runs[run]))));
  }
}

TEST_CASE("report: the page of a sweep has curves, a heat map and the true Pareto front") {
  if (!Browser::is_installed()) return;
  Scratch scratch;
  make_page(scratch,
            "nearside sweep --vary ssd.channels=16,2,4,32 --vary controller.cores=1,4,16 "
            "--vary on=host,controller --out runs --report page.html -- spu --script scan.spu "
            "--set script.n=4 --set controller.static_power=1W");
  std::map<Arguments, std::pair<double, double>> costs;
  for (const Arguments& row : rows_of(scratch.read("runs/results.csv")))
    costs[{row[0], row[1], row[2]}] = {std::stod(row.at(5)), std::stod(row.at(6))};
  Browser browser;
  open_and_check(browser, scratch);

  const std::vector<Arguments> rows = rows_of(csv_of(browser, "Energy against time"));
  REQUIRE(rows.size() == 24);
  for (const Arguments& row : rows) {
    const std::pair<double, double> own = costs.at({row[0], row[1], row[2]});
    CHECK(std::pair(std::stod(row[3]), std::stod(row[4])) == own);
    const bool is_beaten = std::any_of(costs.begin(), costs.end(), [&own](const auto& other) {
      return other.second != own && other.second.first <= own.first &&
             other.second.second <= own.second;
    });
    CHECK(row.back() == (is_beaten ? "false" : "true"));
  }
  CHECK(browser.evaluate("drawn('Energy against time', 'x')[0].length") > 1);

  browser.evaluate("choose('At controller.cores', '4')");
  CHECK(browser.evaluate("drawn('Time against ssd.channels', 'y')[1][2]") ==
        near(costs.at({"16", "4", "controller"}).first));
  CHECK(browser.evaluate("chartCalled('Speed-up').data.datasets[0].data.find(cell => cell.x === 0 "
                         "&& cell.y === 2).look.label") ==
        fmt::format("{:.3g}×", costs.at({"2", "16", "host"}).first /
                                   costs.at({"2", "16", "controller"}).first));
  browser.evaluate("choose('Against', 'on')");
  CHECK(browser.evaluate("drawn('Time against on', 'x')[3]") == Json{0, 1});
  for (const char* shading : {"Fastest placement", "Bottleneck", "Peak power"}) {
    browser.evaluate(fmt::format("choose('Show', '{}')", shading));
    CHECK(rows_of(csv_of(browser, shading)).size() == 12);
  }
  check_no_complaints(browser);
}

TEST_CASE("report: a map of the best placement compares them all, and 1% decides nothing") {
  if (!Browser::is_installed()) return;
  Scratch scratch;
  // Either processor has just the speed of the other, until the link or the clock holds it back.
  make_page(scratch,
            "nearside sweep --vary pcie.bandwidth=1MB/s,50GB/s --vary on=host,controller --vary "
            "controller.clock=100MHz,1GHz --out runs --report page.html -- spu --script scan.spu "
            "--set script.n=400 --set host.clock=1GHz --set host.cpi.other=1");
  Browser browser;
  open_and_check(browser, scratch);
  browser.evaluate("choose('Up', 'on'); choose('Show', 'Fastest placement')");
  CHECK(browser.evaluate(R"(
    (chart => Object.fromEntries(chart.data.datasets[0].data.map(
        cell => [`${cell.x} ${cell.y}`, cell.look.label])))(chartCalled('Fastest placement')))") ==
        Json{{"0 0", "controller"},
             {"0 1", "controller"},
             {"1 0", "host"},
             {"1 1", "host ≈ controller"}});
  CHECK(browser.evaluate("[...figureCalled('Fastest').querySelectorAll('option')].some("
                         "option => option.text === 'on')") == false);
  check_no_complaints(browser);
}

TEST_CASE("report: runs within 1% have one colour, and after Back the lists match the charts") {
  if (!Browser::is_installed()) return;
  Scratch scratch;
  make_page(scratch,
            "nearside sweep --vary host.clock=2GHz,2.001GHz --vary ssd.read_time=35us,35.1us "
            "--out runs --report page.html -- spu --script scan.spu --on host --set script.n=9");
  Browser browser;
  open_and_check(browser, scratch);
  CHECK_THAT(text_of_page(browser), Contains("none is better than another"));
  CHECK(browser.evaluate(R"(
    (greens => Math.max(...greens) - Math.min(...greens))(
        Chart.getChart(document.querySelector('figure.wide canvas')).data.datasets[0].data.map(
            cell => cell.look.fill.split(',')[1])))") < 8);

  browser.evaluate("choose('Show', 'Energy'); choose('Against', 'ssd.read_time')");
  browser.open(scratch.write("other.html", ""), desktop);
  browser.go_back(scratch.path("page.html"));
  const Json shown = browser.evaluate(R"(
    new Promise(done => setTimeout(done, 100)).then(() => [...document.querySelectorAll('figure')]
        .filter(figure => figure.querySelector('select'))
        .map(figure => figure.querySelector('figcaption').textContent.startsWith(
            figure.querySelector('select').value))))");
  CHECK(shown == Json{true, true, true});
}

TEST_CASE("report: the page of a break-even has each placement's curve, and the crossing") {
  if (!Browser::is_installed()) return;
  Scratch scratch;
  const Json findings =
      make_page(scratch,
                "nearside breakeven --vary coproc.clock=2MHz..200MHz --placements host,coproc "
                "--json result.json --report page.html spu --script scan.spu")
          .at("breakeven");
  Browser browser;
  open_and_check(browser, scratch);
  CHECK_THAT(text_of_page(browser),
             Contains(findings.at("verdict")) &&
                 Contains("time\t" + findings.at("crossings").at(0).at("text").get<std::string>()));
  const Json& point = findings.at("points").at(2);
  CHECK(browser.evaluate("drawn('Time against', 'x')[1][2]") == near(point.at("value")));
  CHECK(browser.evaluate("drawn('Energy against', 'y')[1][2]") ==
        near(joules_of(point.at("runs").at(1))));
  CHECK(scratch.shell("nearside report result.json && cmp result.html page.html").status == 0);
}

TEST_CASE("report: the page of a sensitivity has a bar for each change, the largest first") {
  if (!Browser::is_installed()) return;
  Scratch scratch;
  const Json findings =
      make_page(
          scratch,
          "nearside explain --keys coproc.clock,script.size,host.cores --json result.json "
          "--report page.html spu --script scan.spu --set coproc.clock=100MHz --set script.n=8")
          .at("sensitivity");
  Browser browser;
  open_and_check(browser, scratch);
  CHECK_THAT(text_of_page(browser), Contains(findings.at("verdict")));
  // One end of each bar is at 1.
  const Json doubled = browser.evaluate(R"(
    (chart => chart.getDatasetMeta(1).data.map(({x, base}) => [x, base].reduce(
        (ratio, end) => ratio * chart.scales.x.getValueForPixel(end), 1)))(chartCalled('The least time')))");
  const std::vector<Arguments> rows = rows_of(csv_of(browser, "The least time"));
  CHECK(rows.at(0).at(0) == findings.at("ranking").at("time").at(0));
  for (const Json& parameter : findings.at("parameters")) {
    for (std::size_t row = 0; row < rows.size(); ++row) {
      if (rows[row].at(0) == parameter.at("key"))
        CHECK(doubled.at(row) == near(parameter.at("doubled").at("ratio").at("time")));
    }
  }

  Json damaged = Json::parse(scratch.read("result.json"));
  damaged["sensitivity"]["parameters"].erase(0);
  scratch.write("damaged.json", damaged.dump());
  const Outcome outcome = scratch.shell("nearside report damaged.json");
  CHECK(outcome.status == 2);
  CHECK_THAT(outcome.err, Contains("damaged.json: error: this is not a whole result"));
}

TEST_CASE("report: the page of reproduce has published beside simulated, and its text stays text") {
  if (!Browser::is_installed()) return;
  Scratch scratch;
  std::string experiment = R"(source = "</script><img src=x>"
where = "Page 1"
test = "abs(simulated / published - 1) <= 0.2"
scenario = "spu"
script = "scan.spu"
runs.one.set.ssd.channels = 2
runs.two.vary.ssd.channels = [4, 1]
)";
  const std::vector<double> published{40, 1.4, 0.5};
  for (std::size_t claim = 0; claim < published.size(); ++claim) {
    experiment += fmt::format(
        "[[claims]]\nid = \"mine.{}\"\nfigure = \"=1+1</script>\"\nrole = \"predicted\"\n"
        "published = {}\nsimulated = \"one.time_s * 1000\"\n",
        claim, published[claim]);
  }
  experiment += R"([[claims]]
id = "mine.trend"
figure = "Fewer channels are slower"
role = "predicted"
simulated = 'steps(two.time_s)'
test = "simulated > 1"
)";
  scratch.write("e.toml", experiment);
  const Json claims =
      make_page(
          scratch,
          "nearside reproduce e.toml --set host.cores=8 --json result.json --report page.html")
          .at("claims");
  Browser browser;
  open_and_check(browser, scratch);
  const double simulated = claims.at(0).at("simulated");
  CHECK_THAT(text_of_page(browser),
             Contains("Of 4 published results: 2 predicted and held") &&
                 Contains("Simulated over") && Contains("run with host.cores=8") &&
                 Contains("</script><img src=x>") &&
                 Contains(fmt::format("mine.0\tmisses\t40\t{:.4g}\t", simulated)));
  CHECK(browser.evaluate("drawn('Simulated over', 'y')") == Json{Json::array({1}), {0, 2}});
  CHECK(browser.evaluate("drawn('Simulated over', 'x')[1][1]") == near(simulated / 0.5));
  CHECK(browser.evaluate("drawn('mine.trend', 'y')[0][1]") ==
        near(claims.at(3).at("series").at("two.time_s").at(1).at("value")));
  CHECK_THAT(csv_of(browser, "Simulated over"), Contains("mine.0,'=1+1</script>,40,"));
}

}  // namespace nearside::test
