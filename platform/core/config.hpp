#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "platform/core/error.hpp"
#include "platform/core/key_scope.hpp"

namespace nearside {

/// Why a value can be trusted. `user` marks one given without saying.
enum class Source : std::uint8_t { paper, datasheet, measured, fitted, assumed, user };

std::string to_text(Source source);

/// One configuration value, still as text.
struct Setting {
  std::string text;
  Source source = Source::user;
  std::string note;  ///< The table, the datasheet or the reasoning behind it.
  Location key_location;
  Location value_location;
  std::string folder;  ///< Where a relative path in it starts from.
  bool from_preset = false;
  /// The value of the `core` key that has brought it, if one has.
  std::string from_core = {};  // NOLINT(readability-redundant-member-init)

  /// The value as a file name.
  [[nodiscard]] std::string path() const;
  /// The publication that it is from, with which its note begins. Empty for any other source.
  [[nodiscard]] std::string paper() const;
  [[nodiscard]] bool from_command_line() const { return key_location.line == 0; }
};

/// A table within a table, such as [drives.fast].
struct Section {
  std::string table;
  std::string name;
  Location location;  ///< Where it first appears.
};

/// Settings by dotted key, in layers: a later one replaces an earlier one.
class Config {
 public:
  /// Applies a preset by name, or a TOML file, after everything that it extends. Errors in its
  /// name point at the `option`.
  void load(const std::string& name_or_path, const std::string& option = "--config");
  /// Just the preset or file that a setting names.
  static Config named_by(const Setting& name);

  /// Applies "KEY=VALUE", with the value as in TOML and its quotes optional.
  void set(std::string_view assignment);

  /// Takes the settings of `base` that this has no value for.
  void add_defaults(const Config& base);
  void add_default(const std::string& key, Setting setting) {
    settings_.emplace(key, std::move(setting));
  }

  /// Removes what has come with another core than the one that the processor now names.
  void drop_replaced_cores(const std::string& processor_prefix);

  void erase(const std::string& key) { settings_.erase(key); }
  /// The predicate gets a key and its setting.
  template <class Predicate>
  void erase_if(Predicate is_unwanted) {
    for (auto entry = settings_.begin(); entry != settings_.end();)
      entry = is_unwanted(entry->first, entry->second) ? settings_.erase(entry) : std::next(entry);
  }

  /// What one part sees: the settings in its table, by their short keys. Without a table, all.
  [[nodiscard]] Config within(const KeyScope& scope) const;
  /// The way back, once the part has changed what it sees.
  void replace(const KeyScope& scope, const Config& part);

  /// What the user calls a key, if this is what a part sees.
  [[nodiscard]] std::string in_full(const std::string& key) const { return scope_.full(key); }

  [[nodiscard]] const Setting* find(const std::string& key) const;
  [[nodiscard]] const std::map<std::string, Setting>& settings() const { return settings_; }

  /// The `description` of the last preset or file loaded.
  [[nodiscard]] const std::string& description() const { return description_; }
  /// The last preset for a whole system that is among the layers, or empty.
  [[nodiscard]] const std::string& system_preset() const { return system_preset_; }
  /// In the order in which they first appear.
  [[nodiscard]] const std::vector<Section>& sections() const { return sections_; }
  /// The files that were read.
  [[nodiscard]] const std::vector<std::string>& files() const { return files_; }
  void add_files(const Config& other) {
    files_.insert(files_.end(), other.files_.begin(), other.files_.end());
  }

 private:
  friend class ConfigFile;

  /// If the key lies in one that is new.
  void note_section(const std::string& key, const Location& where);

  /// A processor's `core` key brings the values of that core with it.
  void store(const std::string& key, Setting setting);

  std::map<std::string, Setting> settings_;
  std::vector<Section> sections_;
  bool takes_cores_ = true;  ///< A core's own file does not, or it could name itself.
  KeyScope scope_;
  std::string description_;
  std::string system_preset_;
  std::vector<std::string> files_;
};

}  // namespace nearside
