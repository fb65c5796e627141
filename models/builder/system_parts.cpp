// Which parts a configuration asks for, read ahead of the rest because they decide its keys.

#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "models/builder/system_config.hpp"
#include "models/builder/system_spec.hpp"
#include "platform/core/absent_part.hpp"

namespace nearside {
namespace {

constexpr std::uint32_t most_drives = 16384;

/// Fills one field ahead of the others. Returns false if its value is bad, which is reported later.
bool read_early(const Config& config, const Parameters& keys, const std::string& key) {
  const Setting* setting = config.find(key);
  const auto parameter = std::find_if(keys.all().begin(), keys.all().end(),
                                      [&key](const Parameter& each) { return each.key == key; });
  if (setting == nullptr || parameter == keys.all().end()) return true;
  try {
    parameter->fill(*setting);
  } catch (const ValueError&) {
    return false;
  }
  return true;
}

template <class Spec>
bool read_early(const Config& config, const char* group, Spec& spec, const std::string& key) {
  Parameters keys;
  keys.group(group, spec);
  return read_early(config, keys, key);
}

/// The groups give the number of drives, unless the user has.
void count_drives_of_groups(Config& config, FederationSpec& federation) {
  Parameters keys;
  federation.declare(keys);
  if (!read_early(config, keys, "drive.groups") || federation.groups.empty()) return;
  const std::uint64_t total = federation.drives_in_groups();
  if (total > most_drives) {
    refuse_settings(config, {"drive.groups"},
                    fmt::format("the groups have {} drives; the limit is {}", total, most_drives));
  }
  const Setting* count = config.find("drive.count");
  if (count == nullptr || count->from_preset) config.set(fmt::format("drive.count={}", total));
}

void choose_network(Config& config, SystemSpec& spec) {
  // A model that does not exist is reported with the keys of one that does.
  const bool is_known = read_early(config, "network", spec.network, "network.model");
  if (!is_known) spec.network.model = NetworkModel::switched;
  if (!spec.has_network()) {
    remove_absent_part(config, {"drive.disks"}, "drive.count",
                       "the disks of this system are attached to its host");
    remove_absent_part(config, {"network.", "system.distribution", "drive.groups"}, "network.model",
                       "this system has no network");
    return;
  }
  if (spec.network.model == NetworkModel::divided && !spec.has_disks()) {
    refuse_settings(
        config, {"network.model", "system.storage"},
        "only disks can be on a divided network, but system.storage is ssd; SSDs can be "
        "on network.model=switched");
  }
  if (spec.network.model == NetworkModel::divided) {
    remove_absent_part(config, {"network.link.bandwidth", "network.link.latency"}, "network.model",
                       "a divided network has one network.bandwidth and one network.latency");
    remove_absent_part(
        config,
        {"network.frame.", "network.chunk_size", "network.nic.buffer", "network.uplink.",
         "network.tree", "network.host_switch", "network.buffer_link.", "network.switch.",
         "network.router.", "drive.groups"},
        "network.model", "a divided network has no frames, switches or routers");
  } else {
    remove_absent_part(config,
                       {"network.bandwidth", "network.latency", "network.header_size",
                        "network.controller_link.", "network.drive_link."},
                       "network.model",
                       "a switched network has the keys under network.link and network.frame");
    count_drives_of_groups(config, spec.federation);
  }
}

/// Without one, a preset's count of such nodes is dropped, and the user's is refused.
void need_switched_network(Config& config, const SystemSpec& spec, const std::string& key,
                           const std::string& nodes) {
  if (spec.network.model == NetworkModel::switched) return;
  if (!config.find(key)->from_preset) {
    refuse_settings(config, {key, "network.model"}, nodes + " need network.model=switched");
  }
  config.erase(key);
}

/// Sets the key itself, so that the result says what was built.
void need_host_switch(Config& config, const SystemSpec& spec) {
  if (spec.network.model != NetworkModel::switched) return;
  const std::string key = "network.host_switch";
  if (const Setting* given = config.find(key)) {
    NetworkSpec network = spec.network;
    if (!read_early(config, "network", network, key) || network.switched.has_host_switch) return;
    if (!given->from_preset) {
      throw InputError(given->value_location,
                       "network.host_switch is false, but several hosts, or buffer nodes, need a "
                       "switch of their own");
    }
    config.erase(key);
  }
  Setting implied;
  implied.text = "true";
  implied.source = Source::assumed;
  implied.note = "there are several hosts, or buffer nodes";
  config.add_default(key, implied);
}

void choose_hosts(Config& config, SystemSpec& spec) {
  read_early(config, "host", spec.host, "host.count");
  if (spec.host.count == 1) return;
  need_switched_network(config, spec, "host.count", "several hosts");
  need_host_switch(config, spec);
}

void choose_buffers(Config& config, SystemSpec& spec) {
  const std::string count_key = "buffer.count";
  if (!read_early(config, "buffer", spec.buffers, count_key)) {
    // A bad count is reported alone, and not with every key of the nodes.
    Config alone;
    alone.add_default(count_key, *config.find(count_key));
    Parameters keys;
    keys.group("buffer", spec.buffers);
    static_cast<void>(keys.bind(alone));
  }
  if (spec.buffers.count > 0) need_switched_network(config, spec, count_key, "buffer nodes");
  if (spec.buffers.count == 0 || config.find(count_key) == nullptr) {
    spec.buffers.count = 0;
    // A sweep from no buffer nodes to some names their kind for all its points.
    const Setting* count = config.find(count_key);
    if (count != nullptr && count->from_command_line()) config.erase("buffer.like");
    remove_absent_part(config, {"buffer.", "network.buffer_link."}, count_key,
                       "this system has no buffer nodes");
    return;
  }
  spec.buffers.add_defaults(config, spec.has_disks());
  need_host_switch(config, spec);
}

void choose_array_controller(Config& config, SystemSpec& spec) {
  Parameters keys;
  spec.declare(keys);
  read_early(config, keys, "controller.enabled");
  if (!spec.has_array_controller) {
    remove_absent_part(config, {"controller.", "network.controller_link."}, "controller.enabled",
                       "this system has disks and no array controller");
  } else if (spec.network.model != NetworkModel::divided) {
    refuse_settings(config, {"controller.enabled", "network.model"},
                    "an array controller needs network.model=divided");
  }
}

void choose_parts_of_disks(Config& config, SystemSpec& spec) {
  remove_absent_part(config, {"drive.chunk_size"}, "system.storage",
                     "disks are striped by drive.page_size");
  remove_absent_part(config, {"pcie.", "ssd.", "coproc.", "controller.accelerator.", "drive.like"},
                     "system.storage", "this system has disks and no SSD");
  choose_array_controller(config, spec);
  read_early(config, "drive", spec.drive_processor, "drive.cpu.enabled");
  if (spec.drive_processor.enabled) return;
  remove_absent_part(config, {"drive.cpu.", "drive.dram."}, "drive.cpu.enabled",
                     "the disks have no processor");
}

void choose_pcie_switch(Config& config, PcieSwitchSpec& spec) {
  read_early(config, "pcie.switch", spec, "pcie.switch.enabled");
  if (!spec.enabled) {
    remove_absent_part(config, {"pcie.switch."}, "pcie.switch.enabled",
                       "each drive's link goes straight to the host");
    return;
  }
  Config defaults;
  defaults.load("pcie4-switch");
  config.add_defaults(defaults);
}

void choose_parts_of_ssds(Config& config, SystemSpec& spec) {
  remove_absent_part(config, {"disk.", "drive.cpu.", "drive.dram.", "drive.page_size"},
                     "system.storage", "this system has an SSD and no disk");
  remove_absent_part(config, {"controller.enabled"}, "system.storage",
                     "an SSD always has its controller");
  if (spec.has_network()) {
    remove_absent_part(config, {"pcie.", "drive.chunk_size", "drive.disks"}, "network.model",
                       "each drive is one SSD on the network, and data is striped page by page");
  }
  spec.drives.stripes_flash_pages = spec.has_network();
  choose_pcie_switch(config, spec.pcie_switch);
  read_early(config, "controller.accelerator", spec.accelerator, "controller.accelerator.enabled");
  if (!spec.accelerator.enabled) {
    remove_absent_part(config, {"controller.accelerator."}, "controller.accelerator.enabled",
                       "the controller has no accelerator");
  }
  read_early(config, "coproc", spec.coproc, "coproc.enabled");
  if (spec.coproc.enabled) return;
  remove_absent_part(config, {"coproc."}, "coproc.enabled", "the SSD has no coprocessors");
}

void choose_timing(Config& config, const std::string& group, ProcessorSpec& processor) {
  const std::string timing_key = group + ".timing";
  // A model that does not exist is reported alone, and not with every key of a pipeline.
  if (!read_early(config, group.c_str(), processor, timing_key)) {
    processor.timing = TimingModel::pipeline;
  }
  if (processor.timing == TimingModel::pipeline) return;
  Parameters keys;
  keys.group(group, processor.pipeline);
  std::vector<std::string> names;
  for (const Parameter& parameter : keys.all()) names.push_back(parameter.key);
  remove_absent_part(config, names, timing_key,
                     "this processor's timing is fixed, and has no pipeline");
}

}  // namespace

void SystemSpec::choose_parts(Config& config) {
  read_early(config, "system", general, "system.storage");
  drives.storage = general.storage;
  choose_network(config, *this);
  choose_hosts(config, *this);
  choose_buffers(config, *this);
  if (has_disks()) {
    choose_parts_of_disks(config, *this);
  } else {
    choose_parts_of_ssds(config, *this);
  }
  for (const Placement placement : processors()) {
    choose_timing(config, processor_group(placement), processor_at(placement));
  }
  if (buffers.count > 0) choose_timing(config, "buffer.cpu", buffers.node.processor);
}

}  // namespace nearside
