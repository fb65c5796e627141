#include "apps/cli/import/import.hpp"

#include <array>

#include "apps/cli/count_options.hpp"
#include "apps/cli/import/disksim.hpp"
#include "apps/cli/import/mqsim.hpp"
#include "platform/core/output_file.hpp"
#include "platform/text/table.hpp"
#include "platform/text/text.hpp"

namespace nearside {
namespace {

struct ImportFormat {
  const char* name;
  const char* file;
};

constexpr std::array import_formats{
    ImportFormat{"disksim", "A .parv or a .diskspecs file, beside the files that it names"},
    ImportFormat{"mqsim", "A device file such as ssdconfig.xml, a workload file, or both"},
};

}  // namespace

std::vector<std::string> import_format_names() {
  std::vector<std::string> names;
  names.reserve(import_formats.size());
  for (const ImportFormat& format : import_formats) names.emplace_back(format.name);
  return names;
}

CommandHelp import_help() {
  Table formats("ll");
  for (const ImportFormat& format : import_formats) formats.add({format.name, format.file});
  CommandHelp help("import", "Print a device of DiskSim or MQSim as a configuration");
  help.usages = {"FORMAT FILE..."};
  help.description =
      "Prints a host with another simulator's device as TOML, for 'nearside run --config'.\n"
      "Warnings name what is approximated, and what has no equivalent. The formats are:\n" +
      formats.text();
  help.description.pop_back();
  help.options.add_options()("scenario", one_value("N"),
                             "which of those in MQSim's workload file; default: the first");
  add_help_option(help.options);
  help.examples = {"disksim drive.diskspecs > drive.toml"};
  return help;
}

void import_device(const CommandHelp& help, const std::vector<std::string>& arguments) {
  const Arguments given(arguments, help.options);
  const std::vector<std::string>& words = given.words();
  if (words.size() < 2) throw InputError({}, "import takes a format and a file\n\n" + help.text());
  const std::vector<std::string> names = import_format_names();
  const std::optional<std::string> scenario = given.text("scenario");
  if (to_lower(words[0]) == "mqsim") {
    print(import_mqsim({words.begin() + 1, words.end()},
                       scenario ? std::optional(count_from("--scenario", *scenario, 1'000'000))
                                : std::nullopt)
              .toml());
    return;
  }
  if (to_lower(words[0]) == "disksim") {
    if (words.size() > 2 || scenario)
      throw InputError({}, "import disksim takes one file, and no option");
    print(import_disksim(words[1]).toml());
    return;
  }
  throw InputError({}, "unknown format " + in_quotes(words[0]) +
                           suggestion(words[0], names, "; expected " + list_in_words(names)));
}

}  // namespace nearside
