// The values of a system that cannot work together.

#include <fmt/format.h>

#include <string>

#include "models/builder/system_spec.hpp"
#include "platform/text/text.hpp"

namespace nearside {
namespace {

constexpr Bytes smallest_sector{512};
constexpr std::uint32_t most_attached_drives = 1024;
constexpr std::uint64_t most_networked_disks = 16384;
constexpr std::uint64_t most_planes_in_an_array = 1U << 18U;
constexpr double largest_array = 0x1p62;

/// Only on a network must it hold a page.
void check_memory(const Config& config, const SystemSpec& spec, const std::string& node,
                  const DramSpec& memory) {
  const std::string capacity_key = node + ".dram.capacity";
  const std::string reserved_key = node + ".dram.reserved";
  if (memory.reserved >= memory.capacity) {
    refuse_settings(
        config, {reserved_key, capacity_key},
        fmt::format("{} is {}, which leaves programs nothing of the {} of {}", reserved_key,
                    to_text(memory.reserved), capacity_key, to_text(memory.capacity)));
  }
  const Bytes page = spec.stripe_map().chunk;
  if (!spec.has_network() || memory.usable() >= page) return;
  refuse_settings(config, {reserved_key, capacity_key, spec.drives.chunk_key()},
                  fmt::format("the {}'s memory of {} is too small for one page of {}; raise "
                              "{}, or lower {}",
                              node, to_text(memory.usable()), to_text(page), capacity_key,
                              spec.drives.chunk_key()));
}

void check_memories(const Config& config, const SystemSpec& spec) {
  if (spec.has_disks() && spec.drive_processor.enabled)
    check_memory(config, spec, "drive", spec.drive_processor.node.dram);
  if (!spec.has_disks() || spec.has_array_controller)
    check_memory(config, spec, "controller", spec.controller.dram);
  check_memory(config, spec, "host", spec.host.dram);
  if (spec.buffers.count > 0) check_memory(config, spec, "buffer", spec.buffers.node.dram);
}

void check_network(const Config& config, const SystemSpec& spec) {
  if (!spec.has_drive_nodes() && spec.network.model == NetworkModel::switched) {
    refuse_settings(config, {"drive.cpu.enabled", "network.model"},
                    "a drive on a switched network needs its processor, which does the work of its "
                    "NIC; plain disks can be on network.model=divided");
  }
  const std::uint64_t grouped = spec.federation.drives_in_groups();
  if (grouped > 0 && grouped != spec.drives.count) {
    refuse_settings(config, {"drive.groups", "drive.count"},
                    fmt::format("drive.groups adds up to {}, but drive.count is {}; without "
                                "drive.count, the groups give it",
                                grouped, spec.drives.count));
  }
  const std::uint64_t disks = std::uint64_t{spec.drives.count} * spec.federation.disks_in_drive;
  if (disks > most_networked_disks) {
    refuse_settings(config, {"drive.disks", "drive.count"},
                    fmt::format("the drives would have {} disks; the limit is {}", disks,
                                most_networked_disks));
  }
  spec.network.check(config, spec.group_sizes());
}

}  // namespace

void SystemSpec::check(const Config& config) const {
  for (const Placement placement : processors()) {
    processor_at(placement).check(config);
  }
  if (has_disks()) {
    disk.check(config);
  } else {
    ssd.check(config, "ssd.");
    if (machine().find(Placement::coproc) != nullptr && !starts_with(ssd.ftl.allocation, "CW")) {
      refuse_settings(
          config, {"ssd.allocation", "coproc.enabled"},
          "coprocessors take their pages in turn, so ssd.allocation must start with CW");
    }
  }
  if (buffers.count > 0) {
    buffers.node.processor.check(config);
    buffers.disk.check(config);
  }
  check_memories(config, *this);
  if (has_network()) {
    check_network(config, *this);
  } else if (drives.count > most_attached_drives) {
    refuse_settings(config, {"drive.count"},
                    fmt::format("a host can have {} drives attached; more need a network",
                                most_attached_drives));
  }
  const Bytes chunk = stripe_map().chunk;
  const char* noun = drives.ssd_chunk_size ? "chunk" : "page";
  const Bytes sector = has_disks() ? disk.layout.sector_size : smallest_sector;
  if (chunk.value() % sector.value() != 0) {
    refuse_settings(config, {drives.chunk_key(), "disk.sector_size"},
                    fmt::format("a {} of {} bytes is not a whole number of {}-byte sectors", noun,
                                chunk.value(), sector.value()));
  }
  const Bytes capacity = drive_capacity();
  if ((has_disks() || drives.count > 1) && chunk > capacity) {
    refuse_settings(config, {drives.chunk_key(), "drive.count"},
                    fmt::format("a {} of {} is more than a drive of {} holds", noun, to_text(chunk),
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

}  // namespace nearside
