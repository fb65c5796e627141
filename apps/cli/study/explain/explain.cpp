#include "apps/cli/study/explain/explain.hpp"

#include <fmt/format.h>

#include "apps/cli/study/command.hpp"
#include "apps/cli/study/explain/explanation.hpp"
#include "apps/cli/study/explain/odds.hpp"
#include "platform/core/output_file.hpp"
#include "platform/core/stopwatch.hpp"

namespace nearside {

CommandHelp explain_help() {
  CommandHelp help("explain", "Rank the parameters by their effect, and test the best placement");
  help.usages = {"[OPTION]... [--] SCENARIO [OPTION]..."};
  help.description =
      "Reruns a scenario with each main parameter halved and doubled, ranks them by their effect,\n"
      "and says whether the best placement depends on a value that is only assumed or fitted.\n"
      "With --draws it also draws all such values together, and counts how often each placement "
      "wins.";
  help.options.add_options()(
      "keys", one_value("A,B"),
      "the keys to change, in which * is any text; default: the main speeds, counts, "
      "powers and software costs, a script's parameters, and all that is fitted");
  // clang-format off
  help.options.add_options()
    ("draws", one_value("N"), "also run N times with all assumed and fitted values drawn at random")
    ("spread", one_value("FACTOR"), "by how many times a drawn value may be lower or higher; default: 2")
    ("range", many_values("KEY=LOW..HIGH"), "draw this key from here, whatever its source; repeatable");
  // clang-format on
  decision::add_common_options(help.options);
  help.examples = {"-- spu --workload kmeans",
                   "--draws 100 --range coproc.clock=200MHz..1GHz -- spu --workload kmeans",
                   "--keys 'ssd.*_time,workload.k' --json why.json -- spu --workload kmeans",
                   "-- run --config 970pro --workload io --on host",
                   "--metric tenants.web.p99 -- run --config web.toml --workload kmeans"};
  help.exit_status = "0 done, 1 the scenario as given could not finish, 2 bad usage or input";
  return help;
}

void explain(const CommandHelp& help, const std::vector<std::string>& arguments) {
  const decision::CommandLine line(arguments, help.options);
  const std::optional<std::string> keys = line.given.text("keys");
  const decision::DrawOptions draws(line.given);
  decision::Command command(line);

  const Stopwatch watch;
  const decision::Trial baseline = command.study().run_baseline();
  baseline.require("The scenario as given");

  const std::vector<decision::Factor> factors =
      keys ? decision::named_factors(baseline, *keys) : decision::main_factors(baseline);
  constexpr double long_wait = 120;  // Seconds of one core.
  const std::size_t runs = (2 * factors.size()) + draws.count;
  if (watch.seconds() * static_cast<double>(runs) > long_wait) {
    tell(fmt::format("This takes {} more runs of about {:.1f} s each; --keys chooses fewer.\n",
                     runs, watch.seconds()));
  }
  std::optional<decision::Odds> odds;
  if (draws.count > 0) {
    decision::Study& study = command.study();
    odds.emplace(baseline, run_draws(study, ranges_to_draw(study, baseline, draws), draws.count),
                 command.metrics());
  }
  const decision::Explanation explanation{
      baseline, decision::measure_sensitivities(command.study(), factors), command.metrics()};
  decision::Json findings = explanation.to_json();
  if (odds) findings["draws"] = odds->to_json();
  command.deliver(
      "sensitivity", explanation.verdict() + (odds ? odds->verdict() : ""), findings,
      explanation.details() +
          (odds ? odds->details()
                : "\nAdd --draws 100 to vary all assumed and fitted values together.\n"));
}

}  // namespace nearside
