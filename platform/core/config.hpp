#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "platform/core/error.hpp"

namespace nearside {

/// Why a value can be trusted. `user` marks one given without saying.
enum class Source : std::uint8_t { paper, datasheet, fitted, assumed, user };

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

  /// The value as a file name.
  [[nodiscard]] std::string path() const;
  [[nodiscard]] bool from_command_line() const { return key_location.line == 0; }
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

  void erase(const std::string& key) { settings_.erase(key); }

  [[nodiscard]] const Setting* find(const std::string& key) const;
  [[nodiscard]] const std::map<std::string, Setting>& settings() const { return settings_; }

  /// The `description` of the last preset or file loaded.
  [[nodiscard]] const std::string& description() const { return description_; }
  /// The last preset for a whole system that is among the layers, or empty.
  [[nodiscard]] const std::string& system_preset() const { return system_preset_; }
  /// The files that were read.
  [[nodiscard]] const std::vector<std::string>& files() const { return files_; }

 private:
  friend class ConfigFile;

  std::map<std::string, Setting> settings_;
  std::string description_;
  std::string system_preset_;
  std::vector<std::string> files_;
};

}  // namespace nearside
