#include "models/builder/system_config.hpp"

#include "models/builder/named_drive.hpp"
#include "platform/core/presets.hpp"
#include "platform/text/text.hpp"

namespace nearside {
namespace {

constexpr const char* storage_key = "system.storage";

Config preset_config(const std::string& name) {
  Config config;
  if (!name.empty()) config.load(name);
  return config;
}

std::string storage_in(const Config& config) {
  const Setting* storage = config.find(storage_key);
  return storage == nullptr ? "ssd" : to_lower(storage->text);
}

std::string network_in(const Config& config) {
  const Setting* model = config.find("network.model");
  return model == nullptr ? "none" : to_lower(model->text);
}

}  // namespace

const std::vector<std::string>& program_key_prefixes() {
  static const std::vector<std::string> prefixes{"workload.", "script.", "trace.", "program.",
                                                 "files.",    "file.",   "swap.",  "store.",
                                                 "service.",  "pfs."};
  return prefixes;
}

bool asks_for_network(const Config& config) {
  return network_in(config) != "none";
}

SystemSpec load_system(const std::string& name_or_path,
                       const std::vector<std::string>& assignments) {
  Setting name;
  name.text = name_or_path;
  name.value_location = Location::named("load_system");
  Config config = Config::named_by(name);
  for (const std::string& assignment : assignments) config.set(assignment);
  add_system_defaults(config, "");
  SystemSpec spec;
  spec.choose_parts(config);
  Parameters keys;
  spec.declare(keys);
  std::vector<std::string> foreign_prefixes = program_key_prefixes();
  foreign_prefixes.emplace_back("overhead.");
  static_cast<void>(keys.bind(config, foreign_prefixes));
  spec.check(config);
  return spec;
}

void add_system_defaults(Config& config, const std::string& fallback) {
  const std::string name = config.system_preset().empty() ? fallback : config.system_preset();
  Config system = preset_config(name);
  const bool has_ssds = storage_in(config.find(storage_key) != nullptr ? config : system) == "ssd";
  const bool names_its_ssd = has_ssds && adopt_named_ssd(config, system);
  system.erase("drive.like");
  config.add_defaults(system);
  const bool lacks_drive = (names_its_ssd && system.find("ssd.channels") == nullptr) ||
                           (name.empty() ? config.find(storage_key) != nullptr
                                         : storage_in(config) != storage_in(system));
  // A kind that does not exist is reported when the key is bound.
  const std::string base = "host-" + storage_in(config);
  if (lacks_drive && find_preset(base) != nullptr) config.add_defaults(preset_config(base));
  if (!asks_for_network(config)) return;
  config.add_defaults(preset_config(network_in(config) == "divided" ? "divided" : "ethernet-1g"));
}

}  // namespace nearside
