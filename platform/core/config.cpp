#include "platform/core/config.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <optional>
#include <utility>

#include "platform/core/preset_copy.hpp"
#include "platform/text/nesting.hpp"
#include "platform/text/text.hpp"
#include "platform/text/toml_document.hpp"

namespace nearside {
namespace {

namespace fs = std::filesystem;

constexpr std::array source_names{"paper", "datasheet", "measured", "fitted", "assumed", "user"};
constexpr std::size_t deepest_extension = 32;
/// Files that each extend the next twice would otherwise be read billions of times.
constexpr std::size_t most_files_extended = 256;

/// In lower case, but for a script's parameter and a file's label, which are the user's own names.
std::string plain_program_key(const std::string& key) {
  std::string plain = to_lower(key);
  const std::size_t begin = key.find('.') + 1;
  std::size_t end = begin;
  if (starts_with(plain, "script.")) end = key.size();
  if (starts_with(plain, "file.")) end = std::max(begin, key.rfind('.'));
  return plain.replace(begin, end - begin, key, begin, end - begin);
}

/// The same, also where a tenant sets one.
std::string plain_key(const std::string& key) {
  const std::string plain = to_lower(key);
  constexpr std::string_view of_tenant = ".set.";
  if (const std::size_t set = plain.find(of_tenant); starts_with(plain, "tenants.") &&
                                                     set == plain.find('.', plain.find('.') + 1) &&
                                                     set != std::string::npos) {
    const std::size_t own = set + of_tenant.size();
    return plain.substr(0, own) + plain_program_key(key.substr(own));
  }
  return plain_program_key(key);
}

constexpr std::string_view core_table = "core.";

/// What the keys of a processor start with, if this is the one that names its core.
std::optional<std::string> processor_of_core_key(const std::string& key) {
  const std::size_t last = key.rfind('.');
  if (last == std::string::npos || key.substr(last) != ".core") return std::nullopt;
  std::string prefix = key.substr(0, last + 1);
  for (const char* table :
       {"host.", "controller.", "coproc.", "drive.", "drives.", "buffer.", "nodes."}) {
    if (starts_with(prefix, table)) return prefix;
  }
  return std::nullopt;
}

}  // namespace

/// Reads one preset or file into a Config.
class ConfigFile {
 public:
  /// `parent` is any file that extends this one. A relative `name` starts from the `folder`.
  ConfigFile(Config& config, const std::string& name, const std::string& folder, ConfigFile* parent,
             const Location& named_at)
      : config_(config), parent_(parent), document_(open(name, folder, named_at)) {
    check_for_a_cycle(named_at);
    if (parent_ != nullptr && ++first_file().files_extended_ > most_files_extended) {
      throw InputError(named_at, fmt::format("extends may name at most {} files and presets in all",
                                             most_files_extended));
    }
  }

  void apply() {
    toml::table& table = document_.root();
    if (const std::string start = take("paths_from"); !start.empty())
      folder_ = (fs::path(folder_) / start).string();
    if (const toml::node* extends = table.get("extends")) apply_bases(*extends);
    table.erase("extends");
    config_.description_ = take("description");
    paper_ = take("paper");
    if (preset_ == nullptr) recognise_copy();
    const auto earlier = static_cast<std::ptrdiff_t>(config_.sections_.size());
    apply_table(table, "");
    // What the file says of a processor holds over the core that it names.
    for (const bool names_core : {true, false}) {
      for (auto& [key, setting] : own_) {
        if (processor_of_core_key(key).has_value() == names_core)
          config_.store(key, std::move(setting));
      }
    }
    // A TOML table has no order of its own.
    std::sort(config_.sections_.begin() + earlier, config_.sections_.end(),
              [](const Section& a, const Section& b) {
                return std::pair(a.location.line, a.location.column) <
                       std::pair(b.location.line, b.location.column);
              });
    if (preset_ != nullptr && preset_->is_system()) config_.system_preset_ = preset_->name;
  }

 private:
  TextReader open(const std::string& name, const std::string& folder, const Location& named_at) {
    if (const Preset* preset = find_preset(name)) {
      preset_ = preset;
      identity_ = name;
      return {fmt::format("configs/{}/{}.toml", preset->folder, name), std::string(preset->text)};
    }
    const fs::path path = fs::path(folder) / name;
    std::error_code error;
    if (!fs::exists(path, error)) {
      if (find_preset(to_lower(name)) != nullptr) {
        config_.files_.push_back(path.string());  // If it comes to exist, the result is another.
        return open(to_lower(name), folder, named_at);
      }
      std::vector<std::string> names;
      for (const Preset& preset : presets()) names.emplace_back(preset.name);
      throw InputError(named_at, fmt::format("there is no preset or file called {}{}",
                                             in_quotes(path.string()), suggestion(name, names)));
    }
    folder_ = path.parent_path().string();
    identity_ = fs::weakly_canonical(path, error).string();
    config_.files_.push_back(path.string());
    return TextReader(path.string());
  }

  /// Removes a field that is about the file itself. Empty if there is none.
  std::string take(std::string_view field) {
    const toml::node* node = document_.root().get(field);
    std::string text = node == nullptr ? "" : text_of(*node);
    document_.root().erase(field);
    return text;
  }

  /// A copy of a preset stands for it, and only what has been changed in it is the user's.
  void recognise_copy() {
    std::set<std::string_view> lines;
    for (const auto& line : document_.lines()) lines.insert(trim(*line));
    preset_ = find_original(lines);
    if (preset_ != nullptr) original_.emplace().load(std::string(preset_->name));
  }

  [[nodiscard]] bool is_from_preset(const std::string& key, const std::string& text) const {
    if (!original_) return preset_ != nullptr;
    const Setting* shipped = original_->find(key);
    return shipped != nullptr && shipped->text == text;
  }

  ConfigFile& first_file() { return parent_ == nullptr ? *this : parent_->first_file(); }

  void check_for_a_cycle(const Location& named_at) const {
    std::size_t depth = 0;
    for (const ConfigFile* file = parent_; file != nullptr; file = file->parent_) {
      if (file->identity_ == identity_) {
        throw InputError(named_at, in_quotes(document_.name()) + " extends itself, in a circle");
      }
      if (++depth > deepest_extension) {
        throw InputError(named_at,
                         fmt::format("extends goes more than {} deep", deepest_extension));
      }
    }
  }

  void apply_bases(const toml::node& extends) {
    if (const auto* names = extends.as_array()) {
      for (const toml::node& name : *names) apply_bases(name);
    } else if (extends.is_string() && !text_of(extends).empty()) {
      ConfigFile(config_, text_of(extends), folder_, this, document_.locate(extends.source()))
          .apply();
    } else {
      throw InputError(document_.locate(extends.source()),
                       "extends takes a name in quotes, or a list of them");
    }
  }

  void apply_table(const toml::table& table, const std::string& prefix) {
    for (const auto& [name, node] : table) {
      const std::string key = prefix + std::string(name.str());
      if (name == "extends")
        throw InputError(document_.locate(name.source()),
                         "extends must come before the first [table]");
      const toml::table* inner = node.as_table();
      if (inner != nullptr && (prefix.empty() || !inner->contains("value"))) {
        config_.note_section(plain_key(key + "."), document_.locate(name.source()));
        apply_table(*inner, key + ".");
        continue;
      }
      const toml::node& value = inner == nullptr ? node : *inner->get("value");
      Setting setting;
      setting.text = text_of(value);
      setting.key_location = document_.locate(name.source());
      setting.value_location = document_.locate(value.source());
      setting.folder = folder_;
      setting.from_preset = is_from_preset(plain_key(key), setting.text);
      if (inner != nullptr) read_provenance(*inner, setting);
      const std::string& spelling = spellings_.emplace(plain_key(key), key).first->second;
      if (spelling != key) {
        throw InputError(setting.key_location, fmt::format("{} and {} are the same key",
                                                           in_quotes(key), in_quotes(spelling)));
      }
      config_.note_section(plain_key(key), setting.key_location);
      own_.emplace_back(plain_key(key), std::move(setting));
    }
  }

  void read_provenance(const toml::table& fields, Setting& setting) const {
    for (const auto& [name, node] : fields) {
      if (name == "note") {
        setting.note = text_of(node);
      } else if (name == "source") {
        const auto* found = std::find(source_names.begin(), source_names.end(), text_of(node));
        if (found == source_names.end()) {
          throw InputError(document_.locate(node.source()),
                           "a source is paper, datasheet, measured, fitted or assumed, not " +
                               in_quotes(text_of(node)));
        }
        setting.source = static_cast<Source>(found - source_names.begin());
      } else if (name != "value") {
        throw InputError(
            document_.locate(name.source()),
            "a setting has a value, a source and a note, but no " + in_quotes(name.str()));
      }
    }
    if (setting.source == Source::paper && !paper_.empty())
      setting.note = setting.note.empty() ? paper_ : paper_ + ": " + setting.note;
  }

  Config& config_;
  ConfigFile* parent_;
  std::size_t files_extended_ = 0;  ///< Counted in the first file.
  const Preset* preset_ = nullptr;  ///< That this is, or is a copy of.
  std::optional<Config> original_;  ///< Of a copy.
  std::string identity_;
  std::map<std::string, std::string> spellings_;  ///< Of each key that this file sets.
  std::vector<std::pair<std::string, Setting>> own_;
  std::string folder_;
  std::string paper_;      ///< That its values with that source come from.
  TomlDocument document_;  ///< Last, because opening it sets the others.
};

std::string to_text(Source source) {
  return source_names.at(static_cast<std::size_t>(source));
}

std::string Setting::path() const {
  return text.empty() ? "" : (fs::path(folder) / text).string();
}

std::string Setting::paper() const {
  return source == Source::paper ? note.substr(0, note.find(": ")) : "";
}

void Config::load(const std::string& name_or_path, const std::string& option) {
  ConfigFile(*this, name_or_path, "", nullptr, Location::named(option)).apply();
}

Config Config::named_by(const Setting& name) {
  Config config;
  ConfigFile(config, name.text, name.folder, nullptr, name.value_location).apply();
  return config;
}

void Config::set(std::string_view assignment) {
  const Location where = Location::named("--set " + std::string(assignment));
  const std::size_t equals = assignment.find('=');
  const std::string key = plain_key(std::string(trim(assignment.substr(0, equals))));
  if (equals == std::string_view::npos || key.empty()) {
    throw InputError(where, "expected KEY=VALUE, such as ssd.channels=8");
  }
  Setting setting;
  setting.text = trim(assignment.substr(equals + 1));
  setting.key_location = where;
  setting.value_location = where;
  // In TOML a # would start a comment, and silently cut the value short.
  if (setting.text.find('#') == std::string::npos || setting.text.find_first_of("\"'") == 0) {
    check_nesting(setting.text, Location::named("--set " + key));
    try {
      setting.text = text_of(*toml::parse("value = " + setting.text).get("value"));
    } catch (const toml::parse_error&) {  // NOLINT(bugprone-empty-catch): a string without quotes
    }
  }
  note_section(key, where);
  store(key, std::move(setting));
}

void Config::store(const std::string& key, Setting setting) {
  const std::optional<std::string> processor = processor_of_core_key(key);
  if (processor && takes_cores_ && !setting.text.empty()) {
    Config core;
    core.takes_cores_ = false;
    ConfigFile(core, setting.text, setting.folder, nullptr, setting.value_location).apply();
    const auto is_of_core = [](const auto& entry) { return starts_with(entry.first, core_table); };
    if (core.settings_.empty() ||
        !std::all_of(core.settings_.begin(), core.settings_.end(), is_of_core)) {
      throw InputError(setting.value_location,
                       fmt::format("{}: {} describes no core, which has only a [core] table; "
                                   "'nearside list' shows the presets",
                                   key, in_quotes(setting.text)));
    }
    add_files(core);
    for (auto& [name, value] : core.settings_) {
      const std::string own = *processor + name.substr(core_table.size());
      if (const Setting* given = find(own); given != nullptr && given->from_command_line())
        continue;
      value.from_core = setting.text;
      value.from_preset = setting.from_preset;
      settings_[own] = std::move(value);
    }
  }
  settings_[key] = std::move(setting);
}

void Config::drop_replaced_cores(const std::string& processor_prefix) {
  const Setting* named = find(processor_prefix + "core");
  const std::string core = named == nullptr ? "" : named->text;
  erase_if([&](const std::string& key, const Setting& setting) {
    return !setting.from_core.empty() && setting.from_core != core &&
           starts_with(key, processor_prefix);
  });
}

void Config::note_section(const std::string& key, const Location& where) {
  const std::size_t first = key.find('.');
  const std::size_t second = key.find('.', first + 1);
  if (second == std::string::npos) return;
  const std::string table = key.substr(0, first);
  const std::string name = key.substr(first + 1, second - first - 1);
  const auto is_it = [&](const Section& each) { return each.name == name && each.table == table; };
  if (std::none_of(sections_.rbegin(), sections_.rend(), is_it))
    sections_.push_back({table, name, where});
}

Config Config::within(const KeyScope& scope) const {
  if (scope.table.empty()) return *this;
  Config part;
  part.scope_ = scope;
  for (auto entry = settings_.lower_bound(scope.table);
       entry != settings_.end() && starts_with(entry->first, scope.table); ++entry) {
    const std::string key = scope.shortened(entry->first);
    if (part.settings_.emplace(key, entry->second).second) continue;
    throw InputError(entry->second.key_location,
                     fmt::format("{} and {} are the same key", in_quotes(scope.table + key),
                                 in_quotes(scope.full(key))));
  }
  return part;
}

void Config::replace(const KeyScope& scope, const Config& part) {
  if (scope.table.empty()) {
    *this = part;
    return;
  }
  auto entry = settings_.lower_bound(scope.table);
  while (entry != settings_.end() && starts_with(entry->first, scope.table))
    entry = settings_.erase(entry);
  for (const auto& [key, setting] : part.settings_) settings_[scope.full(key)] = setting;
  add_files(part);
}

void Config::add_defaults(const Config& base) {
  settings_.insert(base.settings_.begin(), base.settings_.end());
  add_files(base);
}

const Setting* Config::find(const std::string& key) const {
  const auto found = settings_.find(key);
  return found == settings_.end() ? nullptr : &found->second;
}

}  // namespace nearside
