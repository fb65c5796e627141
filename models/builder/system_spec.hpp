#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "models/builder/buffer_spec.hpp"
#include "models/compute/accelerator_spec.hpp"
#include "models/compute/node_spec.hpp"
#include "models/disk/disk_spec.hpp"
#include "models/link/link_spec.hpp"
#include "models/link/pcie_switch_spec.hpp"
#include "models/net/network_spec.hpp"
#include "models/ssd/ssd_spec.hpp"
#include "platform/api/machine.hpp"
#include "platform/core/stripe_map.hpp"

namespace nearside {

enum class StorageKind : std::uint8_t { ssd, disk };

/// Whether drives on a network reach each other directly, or only through the host.
enum class Distribution : std::uint8_t { full, partial };

/// Identical clients, of which programs start on the first.
struct HostSpec : NodeSpec {
  std::uint32_t count = 1;
  Power base_power;

  void declare(Parameters& keys);
};

/// The processor in each flash package.
struct CoprocessorSpec {
  bool enabled = true;
  ProcessorSpec processor;
  Bytes memory;

  void declare(Parameters& keys);
};

/// What kind of system it is, and how programs treat data, whatever node they run on.
struct GeneralSpec {
  StorageKind storage = StorageKind::ssd;
  Bytes word_size;
  std::optional<std::uint64_t> stripes_in_flight;

  void declare(Parameters& keys);
};

/// How many drives there are, and how data is striped over them.
struct ArraySpec {
  std::uint32_t count = 1;
  Bytes chunk_size;  ///< Of disks. It is also the page of programs, and has that name.
  std::optional<Bytes> ssd_chunk_size;  ///< None for a flash page.
  std::string like;                     ///< See add_system_defaults.
  Power base_power;
  bool is_programmable = true;
  StorageKind storage = StorageKind::ssd;  ///< Not a key: it chooses that name.
  bool stripes_flash_pages = false;  ///< Not a key: SSDs on a network have no chunks of their own.

  void declare(Parameters& keys);
  [[nodiscard]] const char* chunk_key() const;
};

/// How the drives on a network are made and organised.
struct FederationSpec {
  Distribution distribution = Distribution::full;
  std::vector<std::uint64_t> groups;  ///< Their sizes. Empty if there is one.
  std::uint32_t disks_in_drive = 1;

  void declare(Parameters& keys);
  [[nodiscard]] std::uint64_t drives_in_groups() const;
};

/// The processor in each disk.
struct DriveProcessorSpec {
  bool enabled = true;
  NodeSpec node;

  void declare(Parameters& keys);
};

/// Hosts with SSDs or with disks, which are attached to one or on a network.
struct SystemSpec {
  GeneralSpec general;
  HostSpec host;
  ArraySpec drives;

  LinkSpec pcie;
  PcieSwitchSpec pcie_switch;
  NodeSpec controller;          ///< Of the SSD, or of the array of disks.
  AcceleratorSpec accelerator;  ///< Of an SSD's controller.
  SsdSpec ssd;
  CoprocessorSpec coproc;

  DiskSpec disk;
  DriveProcessorSpec drive_processor;
  bool has_array_controller = false;

  NetworkSpec network;
  FederationSpec federation;
  BufferSpec buffers;

  /// Reads the keys that say which parts there are, and removes those of the other parts from the
  /// configuration. Throws InputError if a user has set one.
  void choose_parts(Config& config);
  /// The keys of the parts that there are.
  void declare(Parameters& keys);
  /// Throws InputError for values that cannot work together.
  void check(const Config& config) const;

  [[nodiscard]] bool has_disks() const { return general.storage == StorageKind::disk; }
  [[nodiscard]] bool has_network() const { return network.model != NetworkModel::none; }
  /// Whether there are several SSDs attached to the host, or a switch that could take several.
  [[nodiscard]] bool has_ssd_array() const {
    return !has_disks() && !has_network() && (drives.count > 1 || pcie_switch.enabled);
  }
  /// The placements that have keys for a processor, even where an array leaves them unused.
  [[nodiscard]] std::vector<Placement> processors() const;
  /// What the keys of the processors at a placement start with, such as "drive.cpu".
  [[nodiscard]] std::string processor_group(Placement placement) const;
  /// Whether each drive on a network has a node at Placement::drive.
  [[nodiscard]] bool has_drive_nodes() const {
    return has_disks() ? drive_processor.enabled : has_network();
  }
  /// How addresses are spread over the drives.
  [[nodiscard]] StripeMap stripe_map() const;
  /// How many drives each group has.
  [[nodiscard]] std::vector<std::uint32_t> group_sizes() const;
  [[nodiscard]] Bytes drive_capacity() const;
  /// Of each node at a placement that the machine has.
  [[nodiscard]] const ProcessorSpec& processor_at(Placement placement) const;
  ProcessorSpec& processor_at(Placement placement);
  [[nodiscard]] Machine machine() const;
  /// How far a stream that a tier of the machine works on runs ahead.
  [[nodiscard]] std::uint64_t stripes_in_flight(const Machine& machine, const Tier& tier) const;
};

}  // namespace nearside
