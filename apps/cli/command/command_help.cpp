#include "apps/cli/command/command_help.hpp"

#include <fmt/format.h>

#include <sstream>
#include <utility>

namespace nearside {

CommandHelp::CommandHelp(std::string command, std::string in_a_line,
                         const std::string& options_title)
    : name(std::move(command)),
      summary(std::move(in_a_line)),
      description(summary + "."),
      options(options_title, help_width) {}

std::string CommandHelp::text() const {
  std::string help;
  for (const std::string& usage : usages) {
    help += fmt::format("{} nearside {}{}{}\n", help.empty() ? "Usage:" : "      ", name,
                        usage.empty() ? "" : " ", usage);
  }
  std::ostringstream list;
  list << options;
  // A group of options starts with an empty line of its own.
  help +=
      fmt::format("{}\n{}{}\n", description, list.str().front() == '\n' ? "" : "\n", list.str());
  if (!examples.empty()) help += "Examples:\n";
  for (const std::string& example : examples)
    help += fmt::format("  nearside {} {}\n", name, example);
  return fmt::format("{}{}Exit status: {}.\n", help, examples.empty() ? "" : "\n", exit_status);
}

void add_help_option(boost::program_options::options_description& options) {
  options.add_options()("help,h", "show this help");
}

}  // namespace nearside
