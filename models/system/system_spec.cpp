#include "models/system/system_spec.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "models/storage/stripe_map.hpp"
#include "models/system/system_config.hpp"

namespace nearside {
namespace {

constexpr Bytes smallest_sector{512};
constexpr std::uint64_t most_planes_in_an_array = 1U << 18U;
constexpr double largest_array = 0x1p62;

/// Fills one of a spec's fields ahead of the others.
template <class Spec>
void read_early(const Config& config, const char* group, Spec& spec, const std::string& key) {
  Parameters keys;
  keys.group(group, spec);
  const Setting* setting = config.find(key);
  for (const Parameter& parameter : keys.all()) {
    if (setting == nullptr || parameter.key != key) continue;
    try {
      parameter.fill(*setting);
    } catch (const ValueError&) {  // NOLINT(bugprone-empty-catch): reported with the others
    }
  }
}

Tier tier_with_dram(Placement placement, const NodeSpec& node, std::uint32_t nodes = 1) {
  return {placement, nodes, node.dram.capacity, true, false};
}

}  // namespace

void CoprocessorSpec::declare(Parameters& keys) {
  keys.add("enabled", enabled, "Whether the packages have coprocessors at all").or_default("true");
  if (enabled) processor.declare(keys);
}

void GeneralSpec::declare(Parameters& keys) {
  keys.add_choice("storage", storage, {"ssd", "disk"}, "The kind of drive that the host has")
      .or_default("ssd");
  keys.add("word_size", word_size, {"1B", "32B"}, "Bytes in a stored number or index");
  keys.add("stripes_in_flight", stripes_in_flight, {"1", "64"},
           "How far a stream runs ahead, in stripes of one page from every plane or disk")
      .or_default("4");
}

void ArraySpec::declare(Parameters& keys) {
  keys.add("count", count, {"1", "1024"}, "Drives; several form a RAID-0 array").or_default("1");
  keys.add("chunk_size", chunk_size, {"512B", "64MiB"},
           "What the array puts on one drive before it goes on to the next; on disks, also the "
           "page in which programs read and write")
      .or_default("64KiB");
}

void DriveProcessorSpec::declare(Parameters& keys) {
  keys.add("cpu.enabled", enabled, "Whether each disk has a processor that runs programs")
      .or_default("true");
  if (!enabled) return;
  keys.group("cpu", node.processor);
  keys.group("dram", node.dram);
}

void SystemSpec::choose_parts(Config& config) {
  read_early(config, "system", general, "system.storage");
  if (has_disks()) {
    remove_absent_part(config, {"pcie.", "controller.", "ssd.", "coproc."}, "system.storage",
                       "this system has disks and no SSD");
    read_early(config, "drive", drive_processor, "drive.cpu.enabled");
    if (drive_processor.enabled) return;
    remove_absent_part(config, {"drive.cpu.", "drive.dram."}, "drive.cpu.enabled",
                       "the disks have no processor");
  } else {
    remove_absent_part(config, {"disk.", "drive.cpu.", "drive.dram."}, "system.storage",
                       "this system has an SSD and no disk");
    read_early(config, "coproc", coproc, "coproc.enabled");
    if (coproc.enabled) return;
    remove_absent_part(config, {"coproc."}, "coproc.enabled", "the SSD has no coprocessors");
  }
}

void SystemSpec::declare(Parameters& keys) {
  keys.group("system", general);
  keys.group("host", host);
  keys.group("drive", drives);
  if (has_disks()) {
    keys.group("drive", drive_processor);
    keys.group("disk", disk);
  } else {
    keys.group("pcie", pcie);
    keys.group("controller", controller);
    keys.group("ssd", ssd);
    keys.group("coproc", coproc);
  }
}

void SystemSpec::check(const Config& config) const {
  if (has_disks()) {
    disk.check(config, "disk.");
  } else {
    ssd.check(config, "ssd.");
  }
  const Bytes chunk = drives.chunk_size;
  const Bytes sector = has_disks() ? disk.layout.sector_size : smallest_sector;
  if (chunk.value() % sector.value() != 0) {
    refuse_settings(config, {"drive.chunk_size", "disk.sector_size"},
                    fmt::format("a chunk of {} bytes is not a whole number of {}-byte sectors",
                                chunk.value(), sector.value()));
  }
  const Bytes capacity = drive_capacity();
  if ((has_disks() || drives.count > 1) && chunk > capacity) {
    refuse_settings(config, {"drive.chunk_size", "drive.count"},
                    fmt::format("a chunk of {} is more than a drive of {} holds", to_text(chunk),
                                to_text(capacity)));
  }
  if (static_cast<double>(capacity.value()) * drives.count > largest_array) {
    refuse_settings(config, {"drive.count"}, "the array would hold more than the limit of 4 EiB");
  }
  const std::uint64_t planes = std::uint64_t{ssd.geometry.stripe_pages()} * drives.count;
  if (planes > most_planes_in_an_array) {
    refuse_settings(config, {"drive.count"},
                    fmt::format("the array would have {} planes; the limit is {}", planes,
                                most_planes_in_an_array));
  }
}

Bytes SystemSpec::drive_capacity() const {
  return has_disks() ? disk.capacity() : ssd.capacity();
}

Machine SystemSpec::machine() const {
  const Bytes capacity =
      drives.count == 1 ? drive_capacity()
                        : StripeMap{drives.count, drives.chunk_size}.capacity(drive_capacity());
  Machine machine{{tier_with_dram(Placement::host, host)},
                  drives.chunk_size,
                  general.word_size,
                  capacity,
                  drives.count};
  if (has_disks()) {
    if (drive_processor.enabled) {
      machine.tiers.push_back(tier_with_dram(Placement::drive, drive_processor.node, drives.count));
    }
    return machine;
  }

  const Geometry& geometry = ssd.geometry;
  machine.page_size = geometry.page_size;
  if (drives.count > 1) {
    // An array's chunks are not its drives' pages, so only the host sees whole data.
    machine.stripe_pages *= std::max<std::uint64_t>(
        geometry.stripe_pages(), units_to_hold(drives.chunk_size, geometry.page_size));
    return machine;
  }
  machine.stripe_pages = geometry.stripe_pages();
  machine.tiers.push_back(tier_with_dram(Placement::controller, controller));
  if (coproc.enabled) {
    machine.tiers.push_back({Placement::coproc, geometry.total_packages(),
                             geometry.page_size * ssd.page_buffer_pages(), false,
                             ssd.links.enabled});
  }
  return machine;
}

}  // namespace nearside
