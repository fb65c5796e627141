#include "tools/nearside/import/import.hpp"

#include <algorithm>
#include <array>

#include "apps/runner/exit_status.hpp"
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

std::string import_help() {
  Table formats("ll");
  for (const ImportFormat& format : import_formats) formats.add({format.name, format.file});
  return "Usage: nearside import FORMAT FILE\n"
         "Prints a host with another simulator's device as TOML, for 'nearside run --config'.\n"
         "Comments at its end list the settings that have no equivalent.\n\n"
         "Formats:\n" +
         formats.text();
}

}  // namespace

void import_device(const std::vector<std::string>& arguments) {
  const auto asks_for_help = [](const std::string& word) {
    return word == "--help" || word == "-h";
  };
  if (std::any_of(arguments.begin(), arguments.end(), asks_for_help)) {
    print(import_help());
    return;
  }
  if (arguments.size() != 2) {
    throw InputError({}, "import takes a format and a file\n\n" + import_help());
  }
  std::vector<std::string> names;
  for (const ImportFormat& format : import_formats) {
    if (to_lower(arguments[0]) == format.name) {
      print(format.read(arguments[1]).toml());
      return;
    }
    names.emplace_back(format.name);
  }
  throw InputError({}, "unknown format " + in_quotes(arguments[0]) +
                           suggestion(arguments[0], names, "; expected " + list_in_words(names)));
}

}  // namespace nearside
