#include "models/builder/graph_config.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "models/builder/part_types.hpp"
#include "models/builder/system_spec.hpp"
#include "platform/core/absent_part.hpp"

namespace nearside {
namespace {

constexpr std::size_t most_parts = 256;
constexpr std::size_t longest_name = 32;
constexpr int longest_chain_of_likes = 8;
/// What --on and the graph call the parts that have no table.
constexpr std::array reserved_names{"host",   "controller", "coproc", "drive",
                                    "buffer", "buffers",    "network"};

std::string table_of(const Section& section) {
  return section.table + "." + section.name + ".";
}

void check_part_name(const Section& section) {
  check_name(section, "part");
  const std::string& name = section.name;
  if (std::count(reserved_names.begin(), reserved_names.end(), name) > 0)
    throw InputError(
        section.location,
        fmt::format("the name {} is taken by a part that any system can have", in_quotes(name)));
}

/// The short keys of what `like` names: its first part of this type, or else what the type takes.
Config values_like(const Setting& like, const PartSpec& part, int depth = 0) {
  if (depth > longest_chain_of_likes)
    throw InputError(like.value_location, "like goes round in a circle");
  const Config named = Config::named_by(like);
  const auto section =
      std::find_if(named.sections().begin(), named.sections().end(),
                   [&part](const Section& each) { return each.table == part.type; });
  const std::string like_key = part.scope.own + "like";
  Config values;
  if (section == named.sections().end()) {
    values = part.taken_from(named);
  } else {
    values = named.within({part.scope.own, part.scope.groups, table_of(*section)});
    values.add_files(named);
    if (const Setting* further = values.find(like_key))
      values.add_defaults(values_like(*further, part, depth + 1));
  }
  if (values.settings().empty()) {
    throw InputError(like.value_location,
                     fmt::format("{}like: {} describes no {}; 'nearside list' shows the presets",
                                 part.scope.table, in_quotes(like.text), part.type));
  }
  for (const char* key : {"like", "attach", "count"}) values.erase(part.scope.own + key);
  return values;
}

std::shared_ptr<PartSpec> make_part(const PartType& type, const std::string& name) {
  std::shared_ptr<PartSpec> part = type.make();
  part->type = type.table;
  part->name = name;
  return part;
}

std::shared_ptr<PartSpec> read_named_part(Config& config, const PartType& type,
                                          const Section& section) {
  std::shared_ptr<PartSpec> part = make_part(type, section.name);
  part->scope.table = table_of(section);
  part->named_at = section.location;
  Config own = config.within(part->scope);
  if (const Setting* like = own.find(part->scope.own + "like");
      like != nullptr && !like->text.empty()) {
    const Config values = values_like(*like, *part);
    own.add_files(values);
    for (auto [key, setting] : values.settings()) {
      setting.from_preset = true;  // A default that is not used is no mistake.
      own.add_default(key, std::move(setting));
    }
  }
  config.replace(part->scope, own);
  return part;
}

const PartType& type_called(const std::vector<PartType>& types, const std::string& table) {
  return *std::find_if(types.begin(), types.end(),
                       [&](const PartType& type) { return type.table == table; });
}

const PartSpec* find_part(const Parts& parts, const std::string& name) {
  for (const std::shared_ptr<PartSpec>& part : parts) {
    if (part->name == name && part->is_present) return part.get();
  }
  return nullptr;
}

/// The short keys describe one set of drives, unless any are named, and a switch for SSDs.
void add_unnamed_parts(Config& config, const std::vector<PartType>& types, bool has_network,
                       Parts& parts) {
  const bool names_drives = std::any_of(parts.begin(), parts.end(),
                                        [](const auto& part) { return part->type == "drives"; });
  const auto drives =
      std::static_pointer_cast<DriveSetSpec>(make_part(type_called(types, "drives"), "drives"));
  drives->read_medium(config);
  const Setting* attach = config.find("drive.attach");
  drives->attach = has_network && (attach == nullptr || to_lower(attach->text) == "network")
                       ? "network"
                       : "host";
  if (names_drives || (!drives->has_disks() && !drives->is_on_network())) {
    const std::shared_ptr<PartSpec> pcie_switch =
        make_part(type_called(types, "switches"), "pcie_switch");
    pcie_switch->is_present = false;
    Parameters keys;
    pcie_switch->declare(keys);
    read_early(config, keys, "pcie.switch.enabled");
    if (pcie_switch->is_present) {
      drives->attach = pcie_switch->name;
      pcie_switch->named_at = config.find("pcie.switch.enabled")->key_location;
    }
    parts.insert(parts.begin(), pcie_switch);
  }
  if (!names_drives) {
    parts.insert(parts.begin(), drives);
    return;
  }
  config.erase_if([&drives](const std::string& key, const Setting& setting) {
    if (!drives->scope.has(key) || starts_with(key, "pcie.switch.")) return false;
    if (setting.from_preset) return true;
    const KeyScope named{drives->scope.own, drives->scope.groups, "drives.NAME."};
    throw InputError(setting.key_location,
                     fmt::format("{} is not used, because this system names its drives; set {}",
                                 in_quotes(key), named.full(key)));
  });
}

void check_names_differ(const Parts& parts) {
  for (const std::shared_ptr<PartSpec>& part : parts) {
    const PartSpec* first = find_part(parts, part->name);
    if (first == nullptr || first == part.get() || !part->is_present) continue;
    throw InputError(part->named_at, fmt::format("the name {} is used twice: for {} and for {}",
                                                 in_quotes(part->name), first->type, part->type));
  }
}

/// What the part could be attached to, with the default first.
std::vector<std::string> parents_for(const PartSpec& part, const Parts& parts, bool has_network) {
  std::vector<std::string> names;
  for (const std::string& type : part.parent_types()) {
    if (type == "host" || (type == "network" && has_network)) names.push_back(type);
    for (const std::shared_ptr<PartSpec>& other : parts) {
      if (other->type == type && other->is_present) names.push_back(other->name);
    }
  }
  return names;
}

void read_attachment(const Config& config, PartSpec& part, const Parts& parts, bool has_network) {
  std::vector<std::string> parents = parents_for(part, parts, has_network);
  const std::string key = part.scope.full(part.scope.own + "attach");
  const Setting* given = config.find(key);
  part.attached_at = given != nullptr ? given->value_location : part.named_at;
  if (given != nullptr) part.attach = to_lower(given->text);
  if (part.attach.empty() && given == nullptr && !parents.empty()) part.attach = parents.front();
  if (std::count(parents.begin(), parents.end(), part.attach) > 0) return;
  parents.erase(std::remove(parents.begin(), parents.end(), part.name), parents.end());
  const std::vector<std::string> types = part.parent_types();
  if (part.is_on_network() && std::count(types.begin(), types.end(), "network") > 0) {
    throw InputError(
        part.attached_at,
        key + ": this system has no network; add one to extends, such as \"ethernet-100g\"");
  }
  throw InputError(part.attached_at, fmt::format("{}: expected {}, not {}", key,
                                                 list_in_words(parents), in_quotes(part.attach)));
}

void check_for_a_loop(const PartSpec& part, const Parts& parts) {
  std::string way = part.name;
  const PartSpec* next = &part;
  for (std::size_t steps = 0; steps < parts.size(); ++steps) {
    next = find_part(parts, next->attach);
    if (next == nullptr) return;
    way += " -> " + next->name;
    if (next == &part)
      throw InputError(
          part.attached_at,
          fmt::format("the {} form a loop, which never reaches the host: {}", part.type, way));
  }
}

void check_use(const PartSpec& part, const Parts& parts) {
  const auto any_part = [&parts](const auto& holds) {
    return std::any_of(parts.begin(), parts.end(), holds);
  };
  if (part.type == "switches" &&
      !any_part([&](const auto& other) { return other->attach == part.name; }))
    warn(part.named_at, fmt::format("nothing is attached to the switch {}, but its power counts",
                                    in_quotes(part.name)));
  if (part.is_on_network() && !any_part([](const auto& other) {
        return other->type == "drives" && other->is_on_network();
      }))
    throw InputError(
        part.attached_at,
        fmt::format("{} can reach no data from the network, because no drives are on it",
                    in_quotes(part.name)));
}

}  // namespace

void check_name(const Section& section, const char* noun) {
  const std::string& name = section.name;
  const auto is_plain = [](char c) { return is_letter(c) || is_digit(c) || c == '_' || c == '-'; };
  if (name.empty() || name.size() > longest_name || !is_letter(name.front()) ||
      !std::all_of(name.begin(), name.end(), is_plain)) {
    throw InputError(section.location,
                     fmt::format("{} is no name for a {}: one starts with a letter, and has at "
                                 "most {} letters, digits, _ or -",
                                 in_quotes(name), noun, longest_name));
  }
}

Parts read_graph(Config& config, bool has_network) {
  const std::vector<PartType> types = part_types();
  Parts parts;
  for (const Section& section : std::vector(config.sections())) {
    for (const PartType& type : types) {
      if (type.table != section.table || type.is_single) continue;
      if (parts.size() == most_parts)
        throw InputError(section.location,
                         fmt::format("a system can name at most {} parts", most_parts));
      check_part_name(section);
      parts.push_back(read_named_part(config, type, section));
    }
  }
  add_unnamed_parts(config, types, has_network, parts);
  check_names_differ(parts);
  for (const std::shared_ptr<PartSpec>& part : parts) {
    if (part->is_present) read_attachment(config, *part, parts, has_network);
    if (auto* drives = dynamic_cast<DriveSetSpec*>(part.get()))
      drives->read_medium(config.within(drives->scope));
  }
  for (const std::shared_ptr<PartSpec>& part : parts) check_for_a_loop(*part, parts);
  for (const std::shared_ptr<PartSpec>& part : parts) {
    if (part->is_present) check_use(*part, parts);
  }
  for (const PartType& type : types) {
    if (type.is_single) parts.emplace_back(make_part(type, type.table))->attach = "host";
  }
  return parts;
}

const DriveSetSpec& drives_named(const Parts& parts, const std::optional<Setting>& name) {
  std::vector<std::string> names;
  for (const std::shared_ptr<PartSpec>& part : parts) {
    const auto* drives = dynamic_cast<const DriveSetSpec*>(part.get());
    if (drives == nullptr) continue;
    if (!name || to_lower(name->text) == drives->name) return *drives;
    names.push_back(drives->name);
  }
  throw InputError(name.value_or(Setting()).value_location,
                   "this system has no drives of that name; it has " + list_in_words(names, "and"));
}

std::shared_ptr<PartSpec> example_of(const PartType& type, Config& config) {
  if (type.is_single) return make_part(type, type.table);
  const Section section{type.table, "NAME", {}};
  config.add_default(table_of(section) + "like",
                     {type.example, Source::assumed, "", {}, {}, "", true});
  std::shared_ptr<PartSpec> part = read_named_part(config, type, section);
  if (part->parent_types().front() == "host") part->attach = "host";
  Config own = config.within(part->scope);
  part->choose(own, SystemSpec());
  config.replace(part->scope, own);
  return part;
}

void declare_part(PartSpec& part, Parameters& keys) {
  keys.enter(part.scope);
  if (part.is_named()) {
    keys.add_text((part.scope.own + "like").c_str(), part.like,
                  "A preset or file that gives the values which this part does not")
        .or_default("");
  }
  part.declare(keys);
  if (part.is_in_graph()) {
    Parameter& attach = keys.add_text((part.scope.own + "attach").c_str(), part.attach,
                                      "What it is attached to: host, the name of another part, or "
                                      "for drives and nodes also network");
    attach.or_default(part.attach);
    attach.fill = [](const Setting& /*read early*/) {};
    keys.add_price((part.scope.own + "price").c_str(), part.price, "What each costs to buy");
  }
  keys.enter({});
}

void check_for_missing_keys(const Config& config, PartSpec& part) {
  if (!part.is_named()) return;
  Parameters keys;
  declare_part(part, keys);
  std::vector<std::string> missing;
  for (const Parameter& parameter : keys.all()) {
    if (!parameter.setting_in(config))
      missing.push_back(parameter.key.substr(part.scope.table.size()));
  }
  if (missing.empty()) return;
  const std::string example = type_called(part_types(), part.type).example;
  throw InputError(
      part.named_at,
      fmt::format(
          "[{}.{}] has no value for {}{}", part.type, part.name, a_few_of(missing),
          example.empty()
              ? ""
              : fmt::format("; give it a preset that has them, such as like = \"{}\"", example)));
}

}  // namespace nearside
