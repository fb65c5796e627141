#include "apps/cli/command/scenario_help.hpp"

#include <fmt/format.h>

namespace nearside {
namespace {

namespace po = boost::program_options;

void add_scenario_options(po::options_description& all) {
  po::options_description what("What to simulate", help_width);
  po::options_description results("Results", help_width);
  po::options_description other("Other", help_width);
  // clang-format off
  what.add_options()
    ("config", one_value("NAME|FILE"), "a preset or a TOML file")
    ("calibration", one_value("NAME|FILE"), "lay a paper's fitted costs on top, such as spu-thesis")
    ("set", many_values("KEY=VALUE"), "override one key; repeatable")
    ("script", one_value("FILE"), "run an instruction script")
    ("workload", one_value("NAME"), "run a built-in algorithm, or several as tenants: ycsb+ior")
    ("program", one_value("ELF"), "run a compiled RISC-V program or kernel; its arguments go last, after --")
    ("input", one_value("PATH"), "the workload's or the program's data; without it, a workload generates data")
    ("trace", many_values("FILE"), "replay a block trace, plain or gzipped; repeatable, with a tenant for each")
    ("format", one_value("NAME"), "the trace's format; default: detected")
    ("on", one_value("PLACE"), "host, controller, coproc, drive or a name under nodes; default: nearest the data, but the host for io, traces and plain drives")
    ("data", one_value("NAME"), "the drives that hold the data; default: the first that the system names")
    ("compare", "run on every placement and show them side by side")
    ("alone", "also run each other tenant by itself, as --compare does")
    ("no-alone", "leave those runs out of --compare")
    ("fast-forward", "skip the steady parts of a long run, and estimate the error of that")
    ("seed", one_value("N"), "for generated data; default: 1")
    ("check", "read and check everything, and simulate nothing");
  results.add_options()
    ("json", one_value("FILE"), "the result; a FILE of - is standard output, in place of the table")
    ("csv", one_value("FILE"), "its main figures, a row for each placement, in the columns of a sweep")
    ("report", one_value("FILE"), "an HTML page with the verdict, a diagram and charts")
    ("output", one_value("FILE"), "the workload's whole answer, or the program's output")
    ("latency", one_value("FILE"), "a CSV row for each storage request")
    ("files-read", one_value("FILE"), "the name of each file and folder that the result depends on, a line each")
    ("vcd", one_value("FILE"), "waveforms of state, queue depth, power and energy, with a GTKWave save file")
    ("vcd-filter", many_values("PATTERN"), "only components that match, such as pcie or 'die*'; repeatable")
    ("vcd-window", one_value("FROM..TO"), "only this time, such as 1ms..2ms; either end may be left out")
    ("perfetto", one_value("FILE"), "a timeline of components, phases and power, for ui.perfetto.dev")
    ("perfetto-filter", many_values("PATTERN"), "as --vcd-filter")
    ("perfetto-window", one_value("FROM..TO"), "as --vcd-window")
    ("perfetto-limit", one_value("SIZE"), "past this size, the timeline has only phases and mean power; default: 30MB");
  other.add_options()
    ("help,h", "show this help")
    ("version", "show the version");
  // clang-format on
  all.add(what).add(results).add(other);
}

}  // namespace

CommandHelp scenario_help(const Scenario& scenario) {
  CommandHelp help(std::string(scenario.name), std::string(scenario.summary), "");
  help.usages = {"[OPTION]... [-- ARGUMENT...]"};
  help.description += fmt::format(
      "\n'nearside describe {}' lists a system's keys, and 'nearside describe script' the "
      "commands.",
      scenario.system.empty() ? "PRESET" : scenario.system);
  add_scenario_options(help.options);
  help.examples.assign(scenario.examples.begin(), scenario.examples.end());
  help.exit_status = "0 done, 1 the simulation could not finish, 2 bad usage or input";
  return help;
}

}  // namespace nearside
