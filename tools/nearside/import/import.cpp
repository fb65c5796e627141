#include "tools/nearside/import/import.hpp"

#include <array>

#include "platform/core/output_file.hpp"
#include "platform/core/table.hpp"
#include "platform/core/text.hpp"
#include "tools/nearside/import/disksim.hpp"
#include "tools/nearside/import/mqsim.hpp"

namespace nearside {
namespace {

struct ImportFormat {
  const char* name;
  const char* file;
  Imported (*read)(const std::string& path);
};

constexpr std::array import_formats{
    ImportFormat{"disksim", "A .diskspecs file, beside the .model and .seek files that it names",
                 import_disksim},
    ImportFormat{"mqsim", "A device file, such as ssdconfig.xml", import_mqsim},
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
  help.usages = {"FORMAT FILE"};
  help.description =
      "Prints a host with another simulator's device as TOML, for 'nearside run --config'.\n"
      "Comments at its end list the settings that have no equivalent. The formats are:\n" +
      formats.text();
  help.description.pop_back();
  add_help_option(help.options);
  help.examples = {"disksim drive.diskspecs > drive.toml"};
  return help;
}

void import_device(const CommandHelp& help, const std::vector<std::string>& arguments) {
  const Arguments given(arguments, help.options);
  const std::vector<std::string>& words = given.words();
  if (words.size() != 2) throw InputError({}, "import takes a format and a file\n\n" + help.text());
  const std::vector<std::string> names = import_format_names();

  for (const ImportFormat& format : import_formats) {
    if (to_lower(words[0]) == format.name) {
      print(format.read(words[1]).toml());
      return;
    }
  }
  throw InputError({}, "unknown format " + in_quotes(words[0]) +
                           suggestion(words[0], names, "; expected " + list_in_words(names)));
}

}  // namespace nearside
