#pragma once

#include <string_view>
#include <vector>

namespace nearside {

/// A TOML file of configs/, built into the program so that it runs from anywhere.
struct Preset {
  std::string_view name;
  std::string_view folder;  ///< "systems", "devices", "stores", "calibrations" or "experiments".
  std::string_view text;

  [[nodiscard]] bool is_system() const { return folder == "systems"; }
};

/// The systems, the devices, the key-value stores and the calibrations.
const std::vector<Preset>& presets();
/// Only the front end has these built in.
const std::vector<Preset>& shipped_experiments();

inline const Preset* find_preset(std::string_view name) {
  for (const Preset& preset : presets()) {
    if (preset.name == name) return &preset;
  }
  return nullptr;
}

}  // namespace nearside
