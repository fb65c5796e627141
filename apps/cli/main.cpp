// The `nearside` front end. It hands a scenario to that scenario's own sc_main executable.

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <string>
#include <system_error>
#include <vector>

#include "apps/cli/command/exit_status.hpp"
#include "apps/cli/commands.hpp"
#include "apps/cli/installation.hpp"
#include "apps/cli/manual/man_page.hpp"
#include "platform/core/error.hpp"
#include "platform/core/output_file.hpp"
#include "platform/text/table.hpp"
#include "platform/text/text.hpp"

namespace nearside {
namespace {

std::string help() {
  Table commands("ll");
  for (const CommandHelp& command : help_of_all_commands())
    commands.add({command.name, command.summary});
  return std::string("Usage: nearside COMMAND [OPTION]...\n") + purpose + ".\n\nCommands:\n" +
         commands.text() +
         "\nExamples:\n"
         "  nearside spu --compare --report spu.html\n"
         "  nearside spu --workload spmv --input matrix.mtx --compare\n"
         "  nearside spu --script kernel.spu --set ssd.channels=8\n"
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

[[noreturn]] void become_scenario(std::string program, char** argv) {
  argv[1] = program.data();
  ::execvp(argv[1], argv + 1);
  const int cause = errno;
  throw std::system_error(cause, std::generic_category(), "cannot run " + program);
}

bool asks_for_help(const std::vector<std::string>& words) {
  return std::any_of(words.begin(), words.end(),
                     [](const std::string& word) { return word == "--help" || word == "-h"; });
}

void dispatch(int argc, char** argv) {
  note_own_name(argv[0]);
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.empty()) throw InputError({}, "a command is needed\n\n" + help());
  const std::string& name = words.front();
  for (const FrontCommand& command : front_commands()) {
    if (command.help.name != name) continue;
    const std::vector<std::string> arguments(words.begin() + 1, words.end());
    if (asks_for_help(command.own_words(command.help, arguments))) {
      print(command.help.text());
    } else {
      command.run(command.help, arguments);
    }
    return;
  }
  if (const std::optional<std::string> program = find_scenario_program(name))
    become_scenario(*program, argv);
  if (name == "help" ||
      asks_for_help({words.begin(), std::find(words.begin(), words.end(), "--")})) {
    print(help());
  } else if (name == "--version") {
    print("nearside " NEARSIDE_VERSION "\n");
  } else {
    std::vector<std::string> known;
    for (const CommandHelp& command : help_of_all_commands()) known.push_back(command.name);
    throw InputError({}, "unknown command " + in_quotes(name) +
                             suggestion(name, known, "; see 'nearside --help'"));
  }
}

}  // namespace
}  // namespace nearside

int main(int argc, char** argv) {
  return nearside::run_main([argc, argv] { nearside::dispatch(argc, argv); });
}
