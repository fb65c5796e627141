// Pages on a phone, on paper and under the keyboard, in a real browser.

#include "tests/support/browser.hpp"

namespace nearside::test {
namespace {

void make_wide_sweep(Scratch& scratch) {
  scratch.write("scan.spu", "pipeline 1MiB from flash to host\nkernel_perform loops 9\nend\n");
  REQUIRE(scratch
              .shell("nearside sweep --vary ssd.channels=2,4 --vary coproc.cores=1,4 --out runs "
                     "--report page.html -- spu --script scan.spu --compare")
              .status == 0);
}

}  // namespace

TEST_CASE("report: on a phone the headline has the bottleneck, and rows keep their names") {
  if (!Browser::is_installed()) return;
  Scratch scratch;
  REQUIRE(scratch.shell("nearside spu --workload spmv --compare --report page.html").status == 0);
  Browser browser;
  browser.open(scratch.path("page.html"), 360);
  CHECK_THAT(browser.evaluate("document.querySelector('h1').textContent"),
             Contains("The bottleneck there is the NAND buses"));
  const Json place = browser.evaluate(R"(
    (table => {
      table.scrollLeft = 1e4;
      return [table.scrollLeft, table.querySelector('td').getBoundingClientRect().left];
    })(document.querySelector('.table')))");
  CHECK(place.at(0) > 100);
  CHECK(place.at(1) >= 0);
  CHECK_THAT(browser.evaluate("document.querySelector('main').innerText"),
             Contains("pcie.bandwidth and ssd.bus_bandwidth (paper: Minglani 2018)") &&
                 Contains("\"Over PCIe\" in the figures above is another sum"));
}

TEST_CASE("report: labels that are cut stay different") {
  if (!Browser::is_installed()) return;
  Scratch scratch;
  scratch.write("read.spu", "pipeline 64KiB from flash to host\nend\n");
  REQUIRE(scratch
              .shell(R"(for time in 10us 20us 21us; do
      nearside spu --script read.spu --set ssd.read_time=$time --set ssd.standby_power=$((${time%us} / 20))mW --json $time.json
    done; nearside report *.json --out page.html)")
              .status == 0);
  Browser browser;
  browser.open(scratch.path("page.html"), 360);
  CHECK(browser.evaluate(R"(
    new Set(Object.values(Chart.instances)[0].scales.y.ticks.map(tick => tick.label)).size)") == 3);
  CHECK(browser.evaluate(R"(
    (labels => [new Set(labels).size, Math.max(...labels.map(label => label.length))])(labelsFor(
        ['a', 'b'].flatMap(x => ['c', 'd'].map(y => ['-', x, y, '-'].join('_'.repeat(30)))), 20)))") ==
        Json{4, 20});
}

TEST_CASE("report: a list keeps the keyboard's focus when it changes") {
  if (!Browser::is_installed()) return;
  Scratch scratch;
  make_wide_sweep(scratch);
  Browser browser;
  browser.open(scratch.path("page.html"), 1200);
  const Json names = browser.evaluate(R"(
    [...document.querySelectorAll('select').keys()].map(index => {
      const list = document.querySelectorAll('select')[index];
      const name = list.parentNode.firstChild.data;
      list.focus();
      list.dispatchEvent(new Event('change'));
      return [name, document.activeElement.parentNode.firstChild.data ?? ''];
    }))");
  CHECK(names.size() > 5);
  for (const Json& pair : names) CHECK(pair.at(0) == pair.at(1));
}

TEST_CASE("report: in print all fits the width of A4 without overlap, and the screen comes back") {
  if (!Browser::is_installed()) return;
  Scratch scratch;
  make_wide_sweep(scratch);
  Browser browser;
  browser.open(scratch.path("page.html"), 1400);
  browser.evaluate(R"(
    window.boxes = selector => [...document.querySelectorAll(selector)].map(
        each => each.getBoundingClientRect()).filter(box => box.width > 0);
    window.widest = () => Math.max(...boxes('canvas, svg, table').map(box => box.width));
    // It runs after the page's own listener.
    addEventListener('beforeprint', () => {
      const plots = boxes('canvas, svg');
      window.printed = {
        pixels: Math.max(...Object.values(Chart.instances).map(chart => chart.width)),
        overlaps: plots.filter(a => plots.some(b => a !== b && a.left < b.right &&
            b.left < a.right && a.top < b.bottom && b.top < a.bottom)).length,
      };
    }))");
  const double on_screen = browser.evaluate("widest()");
  CHECK(browser.print_on_a4() > 20'000);
  constexpr double inside_margins = 182 / 25.4 * 96;
  CHECK(browser.evaluate("printed.pixels") <= inside_margins);
  CHECK(browser.evaluate("printed.overlaps") == 0);
  CHECK(browser.evaluate("widest()") == on_screen);

  browser.use_print_styles();
  browser.evaluate("dispatchEvent(new Event('beforeprint'))");
  CHECK(browser.evaluate("widest()") <= inside_margins);
  CHECK(browser.complaints().empty());
}

}  // namespace nearside::test
