#include "models/drive/named_drive_config.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "platform/text/text.hpp"

namespace nearside {
namespace {

constexpr const char* like_key = "drive.like";

bool belongs_to_ssd(const std::string& key) {
  return starts_with(key, "ssd.") || starts_with(key, "controller.") ||
         starts_with(key, "coproc.") || key == "drive.base_power" || key == "drive.programmable" ||
         key == "drive.price" || (starts_with(key, "pcie.") && !starts_with(key, "pcie.switch."));
}

/// A preset of dies alone is no drive, and neither is a user's change to one.
bool has_preset_ssd(const Config& config) {
  const Setting* channels = config.find("ssd.channels");
  return channels != nullptr && channels->from_preset;
}

}  // namespace

bool adopt_named_ssd(Config& config, const Config& system) {
  const Setting* like = config.find(like_key);
  if (like == nullptr || like->text.empty()) return false;
  if (like->from_preset && (has_preset_ssd(config) || has_preset_ssd(system))) {
    config.erase(like_key);
    return true;
  }
  Config drive = Config::named_by(*like);
  drive.erase_if([](const std::string& key, const Setting&) { return !belongs_to_ssd(key); });
  const auto is_of_flash = [](const auto& entry) { return starts_with(entry.first, "ssd."); };
  if (std::none_of(drive.settings().begin(), drive.settings().end(), is_of_flash)) {
    throw InputError(like->value_location,
                     fmt::format("{}: {} describes no SSD: it sets nothing under ssd", like_key,
                                 in_quotes(like->text)));
  }
  if (!like->from_preset) {
    config.erase_if([](const std::string& key, const Setting& setting) {
      return setting.from_preset && belongs_to_ssd(key);
    });
  }
  config.add_defaults(drive);
  return true;
}

}  // namespace nearside
