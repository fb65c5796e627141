// The `nearside` front end. It hands a scenario to that scenario's own sc_main executable.

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <string>
#include <system_error>
#include <vector>

#include "apps/runner/exit_status.hpp"
#include "apps/runner/scenario.hpp"
#include "platform/core/error.hpp"
#include "platform/core/table.hpp"
#include "platform/core/text.hpp"
#include "tools/nearside/breakeven/breakeven.hpp"
#include "tools/nearside/catalogue.hpp"
#include "tools/nearside/explain/explain.hpp"
#include "tools/nearside/import/import.hpp"
#include "tools/nearside/report/report.hpp"
#include "tools/nearside/reproduce/reproduce.hpp"
#include "tools/nearside/runs/process_pool.hpp"
#include "tools/nearside/sweep/sweep.hpp"

namespace nearside {
namespace {

std::string help() {
  Table commands("ll");
  for (const Scenario& scenario : scenarios()) {
    commands.add({std::string(scenario.name), std::string(scenario.summary)});
  }
  commands.add({"sweep", "Run a scenario for every combination of some values"});
  commands.add({"breakeven", "Find where one placement overtakes another as a key changes"});
  commands.add({"explain", "Rank the parameters by their effect, and test the best placement"});
  commands.add({"reproduce", "Simulate the published results, and judge each"});
  commands.add({"report PATH...", "Make an HTML page of saved results, or of a sweep's folder"});
  commands.add({"import FORMAT FILE", "Print a device of DiskSim or MQSim as a configuration"});
  commands.add({"list", "List the presets, workloads and components"});
  commands.add({"describe NAME", "Show the keys of one, with their values and sources"});
  return "Usage: nearside COMMAND [OPTION]...\n"
         "Simulates the time and energy of computing in a host, an SSD controller or flash.\n\n"
         "Commands:\n" +
         commands.text() +
         "\nExamples:\n"
         "  nearside spu --compare --report spu.html\n"
         "  nearside spu --workload spmv --input matrix.mtx --compare\n"
         "  nearside spu --script configs/scripts/filter.spu --set ssd.channels=8\n"
         "  nearside spu --program my.elf --input my.dat --compare\n"
         "  nearside run --config my.toml --workload spmv --json -\n"
         "  nearside sweep --vary coproc.cores=1,4,16 --out cores -- spu --workload kmeans\n"
         "  nearside breakeven --vary pcie.bandwidth=1GB/s..64GB/s -- spu --workload spmv\n"
         "  nearside explain -- spu --workload kmeans\n"
         "  nearside reproduce spu\n"
         "  nearside import disksim drive.diskspecs > drive.toml\n"
         "  nearside describe spu\n"
         "  nearside describe script\n\n"
         "'nearside COMMAND --help' lists a command's options.\n";
}

[[noreturn]] void become_scenario(const std::string& name, char** argv) {
  std::string program = scenario_program(argv[0], name);
  argv[1] = program.data();
  ::execvp(argv[1], argv + 1);
  const int cause = errno;
  throw std::system_error(cause, std::generic_category(), "cannot run " + program);
}

void dispatch(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.empty()) throw InputError({}, "a command is needed\n\n" + help());
  const std::string& command = words.front();
  const auto asks_for_help = [](const std::string& word) {
    return word == "--help" || word == "-h";
  };
  if (find_scenario(command) != nullptr) become_scenario(command, argv);
  if (command == "sweep") {
    sweep(argv[0], {words.begin() + 1, words.end()});
  } else if (command == "breakeven") {
    find_breakeven(argv[0], {words.begin() + 1, words.end()});
  } else if (command == "explain") {
    explain(argv[0], {words.begin() + 1, words.end()});
  } else if (command == "reproduce") {
    reproduce(argv[0], {words.begin() + 1, words.end()});
  } else if (command == "report") {
    report::report_command({words.begin() + 1, words.end()});
  } else if (command == "import") {
    import_device({words.begin() + 1, words.end()});
  } else if (command == "help" || std::any_of(words.begin(), words.end(), asks_for_help)) {
    print(help());
  } else if (command == "--version") {
    print("nearside " NEARSIDE_VERSION "\n");
  } else if (command == "list") {
    if (words.size() != 1) throw InputError({}, "list takes no arguments");
    print(list_everything());
  } else if (command == "describe") {
    if (words.size() != 2) throw InputError({}, "describe takes one name; see 'nearside list'");
    print(describe(words[1]));
  } else {
    std::vector<std::string> known{"list",    "describe",  "sweep",  "breakeven",
                                   "explain", "reproduce", "report", "import"};
    for (const Scenario& scenario : scenarios()) known.emplace_back(scenario.name);
    throw InputError({}, "unknown command " + in_quotes(command) +
                             suggestion(command, known, "; see 'nearside --help'"));
  }
}

}  // namespace
}  // namespace nearside

int main(int argc, char** argv) {
  return nearside::run_main([argc, argv] { nearside::dispatch(argc, argv); });
}
