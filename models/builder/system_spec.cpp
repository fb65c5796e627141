#include "models/builder/system_spec.hpp"

#include <algorithm>
#include <numeric>
#include <string>
#include <utility>

namespace nearside {
namespace {

constexpr Range drive_range{"1", "16384"};
constexpr Range base_power_range{"0W", "100kW"};

Tier tier_with_dram(Placement placement, const NodeSpec& node, std::uint32_t nodes = 1) {
  return {placement,         nodes, node.dram.usable(), true, false, node.processor.cores,
          node.dram.usable()};
}

Tier tier_of_drives(const SystemSpec& spec, const NodeSpec& node) {
  Tier tier = tier_with_dram(Placement::drive, node, spec.drives.count);
  tier.is_linked = spec.has_network() && spec.federation.distribution == Distribution::full;
  return tier;
}

void add_tiers_of_disks(const SystemSpec& spec, Machine& machine) {
  if (spec.has_array_controller)
    machine.tiers.push_back(tier_with_dram(Placement::controller, spec.controller));
  if (spec.drive_processor.enabled) {
    machine.tiers.push_back(tier_of_drives(spec, spec.drive_processor.node));
    machine.tiers.back().is_hypothetical = !spec.drives.is_programmable;
  }
}

void add_tiers_of_ssds(const SystemSpec& spec, Machine& machine) {
  const Geometry& geometry = spec.ssd.geometry;
  const std::uint32_t drives = spec.drives.count;
  machine.page_size = geometry.page_size;
  machine.has_flash = true;
  const Bytes chunk = spec.stripe_map().chunk;
  if (spec.has_ssd_array() && chunk != geometry.page_size) {
    // Programs take each next page to be on the next drive, so only the host can run them.
    machine.stripe_pages *=
        std::max<std::uint64_t>(geometry.stripe_pages(), units_to_hold(chunk, geometry.page_size));
    return;
  }
  machine.stripe_pages *= geometry.stripe_pages();
  machine.tiers.push_back(spec.has_network() || spec.has_ssd_array()
                              ? tier_of_drives(spec, spec.controller)
                              : tier_with_dram(Placement::controller, spec.controller));
  // An accelerator is only there to be programmed.
  machine.tiers.back().is_hypothetical = !spec.drives.is_programmable && !spec.accelerator.enabled;
  if (!spec.coproc.enabled) return;
  // The links between packages end at the edge of a drive.
  machine.tiers.push_back({Placement::coproc, geometry.total_packages() * drives,
                           geometry.page_size * spec.ssd.page_buffer_pages(), false,
                           spec.ssd.links.enabled && drives == 1, spec.coproc.processor.cores,
                           spec.coproc.memory});
}

}  // namespace

void HostSpec::declare(Parameters& keys) {
  keys.add("count", count, {"1", "1024"}, "Identical hosts; more than one need a switched network")
      .or_default("1");
  NodeSpec::declare(keys);
  keys.add("base_power", base_power, base_power_range,
           "What each host always draws beyond its components: supply, fans and board")
      .or_default("0W");
}

void CoprocessorSpec::declare(Parameters& keys) {
  keys.add("enabled", enabled, "Whether the packages have coprocessors at all").or_default("true");
  if (!enabled) return;
  processor.declare(keys);
  keys.add("memory", memory, {"1KiB", "1TiB"},
           "What a package has for the code and data of a compiled program, beside its page buffer")
      .or_default("256KiB");
}

void GeneralSpec::declare(Parameters& keys) {
  keys.add_choice("storage", storage, {"ssd", "disk"}, "The kind of drive that the host has")
      .or_default("ssd");
  keys.add("word_size", word_size, {"1B", "32B"}, "Bytes in a stored number or index");
  keys.add("stripes_in_flight", stripes_in_flight, {"1", "65536"},
           "How far a stream runs ahead, in stripes of one page from every plane or disk; auto is "
           "enough to keep the cores and the network busy, and at least 4")
      .or_default("auto");
}

void ArraySpec::declare(Parameters& keys) {
  constexpr Range sizes{"512B", "64MiB"};
  keys.add("count", count, drive_range,
           "Drives, over which data is striped; at most 1024 without a network")
      .or_default("1");
  keys.add("base_power", base_power, base_power_range,
           "What each drive always draws beyond its components, such as its share of an enclosure")
      .or_default("0W");
  keys.add("programmable", is_programmable,
           "Whether a drive's own processor runs users' programs; if not, work goes to the host by "
           "default, and a run on that processor is marked as hypothetical")
      .or_default("true");
  if (storage == StorageKind::disk) {
    keys.add("page_size", chunk_size, sizes,
             "The page in which programs read and write disks; each next page is on the next drive")
        .or_default("64KiB");
    return;
  }
  keys.add_text("like", like,
                "A preset or file whose SSD, with its link and processors, replaces that of the "
                "presets")
      .or_default("");
  if (stripes_flash_pages) return;
  keys.add("chunk_size", ssd_chunk_size, sizes,
           "What an array of SSDs puts on one drive before it goes on to the next; auto is a flash "
           "page, and with any other size only the host computes")
      .or_default("64KiB");
}

const char* ArraySpec::chunk_key() const {
  if (storage == StorageKind::disk) return "drive.page_size";
  return ssd_chunk_size ? "drive.chunk_size" : "ssd.page_size";
}

void FederationSpec::declare(Parameters& keys) {
  keys.add_choice("system.distribution", distribution, {"full", "partial"},
                  "Whether drives reach each other directly, or the host receives and sends on all "
                  "that goes between them")
      .or_default("full");
  keys.add("drive.groups", groups, drive_range,
           "How many drives each group has; each has its own switches, and they meet at a router")
      .or_default("auto");
  keys.add("drive.disks", disks_in_drive, {"1", "64"},
           "The disks that each drive stripes over; with several it is a storage server")
      .or_default("1");
}

std::uint64_t FederationSpec::drives_in_groups() const {
  return std::accumulate(groups.begin(), groups.end(), std::uint64_t{0});
}

void DriveProcessorSpec::declare(Parameters& keys) {
  keys.add("cpu.enabled", enabled, "Whether each disk has a processor that runs programs")
      .or_default("true");
  if (!enabled) return;
  keys.group("cpu", node.processor);
  keys.group("dram", node.dram);
}

void SystemSpec::declare(Parameters& keys) {
  keys.group("system", general);
  keys.group("host", host);
  keys.group("drive", drives);
  if (has_disks()) {
    keys.group("drive", drive_processor);
    keys.group("disk", disk);
    keys.add("controller.enabled", has_array_controller,
             "Whether a divided network has an array controller: a processor without a disk")
        .or_default("false");
    if (has_array_controller) keys.group("controller", controller);
  } else {
    if (!has_network()) {
      keys.group("pcie", pcie);
      keys.group("pcie.switch", pcie_switch);
    }
    keys.group("controller", controller);
    keys.group("controller.accelerator", accelerator);
    keys.group("ssd", ssd);
    keys.group("coproc", coproc);
  }
  keys.group("network", network);
  if (has_network()) federation.declare(keys);
  keys.group("buffer", buffers);
}

std::vector<Placement> SystemSpec::processors() const {
  std::vector<Placement> all{Placement::host};
  if (!has_disks() || has_array_controller) all.push_back(Placement::controller);
  if (!has_disks() && coproc.enabled) all.push_back(Placement::coproc);
  if (has_disks() && drive_processor.enabled) all.push_back(Placement::drive);
  return all;
}

std::string SystemSpec::processor_group(Placement placement) const {
  if (placement != Placement::drive) return to_text(placement);
  return has_disks() ? "drive.cpu" : "controller";
}

StripeMap SystemSpec::stripe_map() const {
  if (has_disks()) return {drives.count, drives.chunk_size};
  return {drives.count, drives.ssd_chunk_size.value_or(ssd.geometry.page_size)};
}

const ProcessorSpec& SystemSpec::processor_at(Placement placement) const {
  if (placement == Placement::host) return host.processor;
  if (placement == Placement::coproc) return coproc.processor;
  const bool is_in_disk = placement == Placement::drive && has_disks();
  return is_in_disk ? drive_processor.node.processor : controller.processor;
}

ProcessorSpec& SystemSpec::processor_at(Placement placement) {
  return const_cast<ProcessorSpec&>(std::as_const(*this).processor_at(placement));
}

std::vector<std::uint32_t> SystemSpec::group_sizes() const {
  if (federation.groups.empty()) return {drives.count};
  return {federation.groups.begin(), federation.groups.end()};
}

Bytes SystemSpec::drive_capacity() const {
  if (!has_disks()) return ssd.capacity();
  if (federation.disks_in_drive == 1) return disk.capacity();
  return StripeMap{federation.disks_in_drive, drives.chunk_size}.capacity(disk.capacity());
}

// One stripe is being read, and one has to end before the next is let in. Beside those, each core
// needs a page, and the network holds some. A coprocessor's pages are bound by its buffer.
std::uint64_t SystemSpec::stripes_in_flight(const Machine& machine, const Tier& tier) const {
  constexpr std::uint64_t least = 4;
  std::uint64_t pages = tier.has_dram ? std::uint64_t{tier.nodes} * tier.cores : 0;
  if (tier.placement == Placement::host)
    pages += tier.nodes * units_to_hold(network.in_round_trip(), machine.page_size);
  return general.stripes_in_flight.value_or(
      std::max(least, 2 + ((pages + machine.stripe_pages - 1) / machine.stripe_pages)));
}

Machine SystemSpec::machine() const {
  const StripeMap map = stripe_map();
  Machine machine{{tier_with_dram(Placement::host, host)},
                  map.chunk,
                  general.word_size,
                  drives.count == 1 ? drive_capacity() : map.capacity(drive_capacity()),
                  std::uint64_t{drives.count} * federation.disks_in_drive};
  machine.drives = drives.count;
  machine.hosts = host.count;
  machine.has_network = has_network();
  machine.drive_chunk = map.chunk;
  machine.disks_in_drive = federation.disks_in_drive;
  if (federation.groups.size() > 1) machine.groups = group_sizes();
  if (buffers.count > 0)
    machine.buffers = {buffers.count, buffers.node.dram.usable(), buffers.disk.capacity()};
  if (has_disks()) {
    add_tiers_of_disks(*this, machine);
  } else {
    add_tiers_of_ssds(*this, machine);
  }
  return machine;
}

}  // namespace nearside
