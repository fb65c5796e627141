// A disksim_disk: its overheads, cache and queue.

#include "apps/cli/import/disksim.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>
#include <utility>

#include "apps/cli/import/disksim_keys.hpp"
#include "platform/text/text.hpp"

namespace nearside {
namespace disksim {
namespace {

void import_overheads(Node& drive, DiskKeys& keys) {
  const double scale = drive.at("Time scale for overheads").real();
  const auto time = [&](const std::string& setting) {
    const Node& value = drive.at(setting);
    if (value.real() < 0) value.refuse("an overhead cannot be negative");
    return value.real() * scale;
  };
  const double per_request = time("Per-request overhead time");
  const double preparation = time("Data preparation overhead");
  const auto set_command = [&](const char* key, const std::string& setting, double more) {
    const std::vector<double> times{time(setting + " after read") + per_request + more,
                                    time(setting + " after write") + per_request + more};
    keys.set(key, toml_list(times), drive.at(setting + " after read"),
             setting + " after read and after write" + (more > 0 ? ", with data preparation" : ""));
  };
  set_command("overhead.read_hit", "Read hit over.", preparation);
  set_command("overhead.read_miss", "Read miss over.", 0);
  set_command("overhead.cached_write", "Write hit over.", preparation);
  set_command("overhead.direct_write", "Write miss over.", 0);

  keys.set("overhead.write_setup", toml_milliseconds(drive.at("Minimum seek delay").real()),
           drive.at("Minimum seek delay"));

  const double reselect = time("First reselect overhead");
  const bool stays = drive.at("Never disconnect").flag();
  keys.set("overhead.reconnect", toml_milliseconds(stays ? 0 : reselect + preparation),
           drive.at("First reselect overhead"),
           stays ? "Never disconnect" : "First reselect overhead, with data preparation");
  for (const auto& [key, setting] :
       {std::pair{"overhead.read_completion", "Read completion overhead"},
        {"overhead.write_completion", "Write completion overhead"}}) {
    keys.set(key, toml_milliseconds(time(setting)), drive.at(setting));
  }
}

void import_read_ahead(Node& drive, DiskKeys& keys) {
  constexpr std::array policies{"none", "track", "cylinder", "segment", "next_track"};
  const Node& policy = drive.at("Buffer continuous read");
  const std::string name = policies.at(policy.count(policies.size() - 1));
  // That policy keeps a track ahead of a stream. Without room for a track, the stream is what is
  // left of it.
  const DiskSpec& spec = keys.spec();
  const disk::ZoneValues& tracks = spec.layout.zones.sectors_per_track;
  if (name == "next_track" &&
      spec.segment_sectors() < *std::min_element(tracks.begin(), tracks.end())) {
    keys.set("cache.read_ahead", toml_string("stream"), policy,
             policy.name + ", with segments that are shorter than a track");
  } else {
    keys.set("cache.read_ahead", toml_string(name), policy);
  }
  const Node& most = drive.at("Maximum read-ahead (blks)");
  // DiskSim ignores it too, when it reads ahead by tracks.
  if (name != "next_track" && most.count() > 0) {
    keys.set("cache.read_ahead_limit", toml_blocks(most.count()), most);
  }
  keys.set_flag("cache.read_ahead_on_hit", drive.at("Read-ahead on idle hit"));
  const Node& least = drive.at("Minimum read-ahead (blks)");
  keys.set("cache.read_ahead_minimum", toml_blocks(least.count()), least);
  keys.set_flag("cache.keeps_passing_sectors", drive.at("Read any free blocks"));
}

void import_cache(Node& drive, DiskKeys& keys) {
  // A segment that is set aside for writes serves no reads.
  const bool set_aside = drive.at("Use separate write segment").flag();
  const Node& enabled = drive.at("Enable caching in buffer");
  const Node& segments = drive.at("Number of buffer segments");
  if (set_aside && segments.count() < 2) segments.refuse("a separate write segment needs two");
  if (enabled.flag()) {
    keys.set("cache.segments", std::to_string(segments.count() - (set_aside ? 1 : 0)), segments,
             segments.name + (set_aside ? ", less the separate write segment" : ""));
  } else {
    keys.set("cache.segments", "0", enabled);
  }
  const Node& size = drive.at("Segment size (in blks)");
  keys.set("cache.segment_size", toml_blocks(size.count()), size);
  import_read_ahead(drive, keys);

  const Node& hits = drive.at("Allow read hits on write data");
  keys.set("cache.keeps_writes", toml_flag(hits.flag() && !set_aside), hits,
           set_aside ? "Use separate write segment" : "");
  const Node& level = drive.at("Fast write level");
  keys.set("cache.write_back", toml_flag(level.count(2) > 0), level);
  keys.set_count("cache.write_segments", drive.at("Maximum number of write segments"));
}

/// The scheduler that is, or is most like, one of DiskSim's policies.
std::pair<const char*, bool> nearest_scheduler(std::uint64_t policy) {
  switch (policy) {
    case 1:
      return {"fcfs", true};
    case 28:
      return {"fcfs", false};
    case 3:
    case 6:
      return {"clook", true};
    case 2:
    case 5:
      return {"clook", false};
    case 4:
    case 7:
      return {"sstf", true};
    case 17:
    case 18:
    case 19:
      return {"sstf", false};
    default:
      return {"sptf", policy == 8};
  }
}

void import_queue(Node& drive, DiskKeys& keys) {
  const Node& policy =
      drive.at("Scheduler").block_of_type("disksim_ioqueue").at("Scheduling policy");
  if (policy.count(28) == 0) policy.refuse("expected 1 to 28, not 0");
  const auto [scheduler, is_exact] = nearest_scheduler(policy.count());
  keys.set("scheduler", toml_string(scheduler), policy);
  if (!is_exact) approximate(policy, fmt::format("{} is the nearest", scheduler));
  keys.set_count("queue_depth", drive.at("Max queue length"));
}

void list_unused(const Node& node, std::set<std::string>& names) {
  for (const Node& child : node.children) {
    if (child.name.empty() || child.used) {
      list_unused(child, names);
    } else {
      names.insert(in_quotes(child.name));
    }
  }
}

std::string name_of(const Node& block) {
  return std::string(trim(std::string_view(block.text).substr(block.block_type().size())));
}

/// The first that a .parv file instantiates, or else the first.
Node& choose_drive(ParameterFile& file, const std::string& path) {
  std::vector<Node*> drives;
  for (Node& block : file.blocks) {
    if (to_lower(block.block_type()) == "disksim_disk") drives.push_back(&block);
  }
  if (drives.empty()) {
    throw InputError(
        file.blocks.empty() ? Location::named(path) : file.blocks.front().span.location(),
        "there is no 'disksim_disk NAME { ... }' here; give the .diskspecs or the .parv file");
  }
  Node* chosen = nullptr;
  for (const Node& statement : file.instantiations) {
    const auto drive = std::find_if(drives.begin(), drives.end(), [&statement](const Node* each) {
      return name_of(*each) == statement.text;
    });
    if (drive == drives.end()) continue;
    const bool are_several = statement.children.size() > 1 ||
                             (!statement.children.empty() &&
                              statement.children.front().text.find("..") != std::string::npos);
    if (chosen != nullptr || are_several) {
      warn(statement.span.location(),
           "one drive is imported, the first; drive.count makes a striped array of it");
    }
    if (chosen == nullptr) chosen = *drive;
  }
  if (chosen != nullptr) return *chosen;
  if (drives.size() > 1)
    warn(drives[1]->span.location(), "only the file's first drive is imported");
  return *drives.front();
}

}  // namespace
}  // namespace disksim

Imported import_disksim(const std::string& path) {
  disksim::ParameterFile file = disksim::read_parameter_file(path);
  disksim::Node& drive = disksim::choose_drive(file, path);
  disksim::Node& model = drive.at("Model").block_of_type("dm_disk");

  Imported imported;
  imported.description = "A host with DiskSim's drive " + disksim::name_of(drive);
  disksim::DiskKeys keys(imported);
  disksim::import_layout(model, keys);
  disksim::import_mechanics(model, keys);
  keys.set_flag("zero_latency_read", drive.at("Immediate buffer read"));
  keys.set_flag("zero_latency_write", drive.at("Immediate buffer write"));
  disksim::import_queue(drive, keys);
  disksim::import_bus(drive,
                      file.instantiations.empty()
                          ? std::filesystem::path(path).replace_extension(".parv").string()
                          : path,
                      keys);
  disksim::import_overheads(drive, keys);
  disksim::import_cache(drive, keys);
  keys.check(drive);
  disksim::correct_head_switch(model, keys);
  std::set<std::string> unused;
  disksim::list_unused(drive, unused);
  if (!unused.empty())
    warn(Location::named(path),
         "these have no equivalent: " + list_in_words({unused.begin(), unused.end()}, "and"));
  return imported;
}

}  // namespace nearside
