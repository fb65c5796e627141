#include "models/drive/buffer_spec.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "platform/text/text.hpp"

namespace nearside {
namespace {

/// The key of a buffer node that matches one of a drive, if any does.
std::optional<std::string> buffer_key_for(const std::string& key) {
  if (starts_with(key, "disk.")) return "buffer." + key;
  const bool is_of_node = starts_with(key, "drive.cpu.") || starts_with(key, "drive.dram.") ||
                          key == "drive.base_power" || key == "drive.price";
  if (!is_of_node || key == "drive.cpu.enabled") return std::nullopt;
  return "buffer" + key.substr(key.find('.'));
}

/// Filled up from the base system, as it would be if it ran alone.
Config load_named_drive(const Setting& like) {
  Config drive = Config::named_by(like);
  const auto is_of_drive = [](const auto& entry) {
    return buffer_key_for(entry.first).has_value();
  };
  if (std::none_of(drive.settings().begin(), drive.settings().end(), is_of_drive)) {
    throw InputError(like.value_location,
                     fmt::format("buffer.like: {} describes no drive with a disk: it sets nothing "
                                 "under disk, drive.cpu or drive.dram",
                                 in_quotes(like.text)));
  }
  Config base;
  base.load("host-disk");
  drive.add_defaults(base);
  return drive;
}

}  // namespace

void BufferSpec::declare(Parameters& keys) {
  keys.add("count", count, {"0", "1024"},
           "Storage nodes beside the hosts on a switched network, each with a processor and a disk")
      .or_default("0");
  if (count == 0) return;
  keys.add_text("like", like,
                "A preset or file whose drive gives the defaults of the keys under buffer; without "
                "one, this system's drives do")
      .or_default("");
  keys.group("cpu", node.processor);
  keys.group("dram", node.dram);
  keys.add("base_power", base_power, {"0W", "100kW"},
           "What each always draws beyond its components: supply, fans and board")
      .or_default("0W");
  keys.add_price("price", price, "What each costs to buy");
  keys.group("disk", disk);
}

void BufferSpec::add_defaults(Config& config, const Config& own, bool drives_are_disks) {
  const Setting* named = config.find("buffer.like");
  const bool is_like_own = named == nullptr || named->text.empty();
  if (is_like_own && !drives_are_disks) {
    refuse_settings(config, {"buffer.count"},
                    "a buffer node has a disk, and this system's drives are SSDs; name a drive of "
                    "disks with buffer.like, such as nearline");
  }
  const Config drive = is_like_own ? own : load_named_drive(*named);
  if (!is_like_own) config.add_files(drive);
  for (const auto& [key, given] : drive.settings()) {
    const std::optional<std::string> own_key = buffer_key_for(key);
    if (!own_key) continue;
    Setting setting = given;
    setting.from_preset = true;  // A default that is not used is no mistake.
    config.add_default(*own_key, std::move(setting));
  }
}

}  // namespace nearside
