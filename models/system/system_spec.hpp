#pragma once

#include <cstdint>

#include "models/cpu/node_spec.hpp"
#include "models/disk/disk_spec.hpp"
#include "models/flash/ssd_spec.hpp"
#include "models/link/link_spec.hpp"
#include "platform/api/machine.hpp"

namespace nearside {

enum class StorageKind : std::uint8_t { ssd, disk };

/// The processor in each flash package.
struct CoprocessorSpec {
  bool enabled = true;
  ProcessorSpec processor;

  void declare(Parameters& keys);
};

/// What kind of system it is, and how programs treat data, whatever node they run on.
struct GeneralSpec {
  StorageKind storage = StorageKind::ssd;
  Bytes word_size;
  std::uint32_t stripes_in_flight = 0;

  void declare(Parameters& keys);
};

/// How many drives there are, and how data is striped over them.
struct ArraySpec {
  std::uint32_t count = 1;
  Bytes chunk_size;

  void declare(Parameters& keys);
};

/// The processor in each disk.
struct DriveProcessorSpec {
  bool enabled = true;
  NodeSpec node;

  void declare(Parameters& keys);
};

/// A host with SSDs or with disks.
struct SystemSpec {
  GeneralSpec general;
  NodeSpec host;
  ArraySpec drives;

  LinkSpec pcie;
  NodeSpec controller;
  SsdSpec ssd;
  CoprocessorSpec coproc;

  DiskSpec disk;
  DriveProcessorSpec drive_processor;

  /// Reads the keys that say which parts there are, and removes those of the other parts from the
  /// configuration. Throws InputError if a user has set one.
  void choose_parts(Config& config);
  /// The keys of the parts that there are.
  void declare(Parameters& keys);
  /// Throws InputError for values that cannot work together.
  void check(const Config& config) const;

  [[nodiscard]] bool has_disks() const { return general.storage == StorageKind::disk; }
  [[nodiscard]] Bytes drive_capacity() const;
  [[nodiscard]] Machine machine() const;
};

}  // namespace nearside
