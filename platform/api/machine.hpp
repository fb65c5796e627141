#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "platform/core/units.hpp"

namespace nearside {

/// Where computing can happen.
enum class Placement : std::uint8_t { host, controller, coproc, drive };

inline const std::vector<std::string>& placement_names() {
  static const std::vector<std::string> names{"host", "controller", "coproc", "drive"};
  return names;
}

inline const std::string& to_text(Placement placement) {
  return placement_names().at(static_cast<std::size_t>(placement));
}

inline std::optional<Placement> find_placement(std::string_view name) {
  for (std::size_t i = 0; i < placement_names().size(); ++i) {
    if (placement_names()[i] == name) return static_cast<Placement>(i);
  }
  return std::nullopt;
}

/// One processor with its memory: the `index`th of those at a placement.
struct NodeId {
  Placement placement = Placement::host;
  std::uint32_t index = 0;

  friend bool operator==(NodeId a, NodeId b) {
    return a.placement == b.placement && a.index == b.index;
  }
  friend bool operator!=(NodeId a, NodeId b) { return !(a == b); }
};

/// The identical nodes at one placement. Page p of storage is nearest to node p mod `nodes`.
struct Tier {
  Placement placement = Placement::host;
  std::uint32_t nodes = 1;
  Bytes memory;             ///< Of each.
  bool has_dram = true;     ///< If not, its memory is only a buffer for the data passing through.
  bool is_linked = false;   ///< Its nodes reach each other directly.
  std::uint32_t cores = 1;  ///< Of each.
  /// What each has for the code and data of a compiled program.
  Bytes program_memory = {};  // NOLINT(readability-redundant-member-init)
  /// The real drive runs no programs here, so a run on it asks what it could do if it did.
  bool is_hypothetical = false;
};

/// Storage nodes beside the hosts, which are no part of the array. Each has a processor, and its
/// block requests go to its own disk, whose addresses start at 0.
struct BufferNodes {
  std::uint32_t count = 0;
  Bytes memory;    ///< Of each.
  Bytes capacity;  ///< Of each.
};

/// What a program may know of a system before it runs.
struct Machine {
  std::vector<Tier> tiers;  ///< From the host to the one nearest the data.
  Bytes page_size;
  Bytes word_size;
  Bytes capacity;
  std::uint64_t stripe_pages =
      1;  ///< Storage is fastest on data that starts at a multiple of this.
  /// How many drives each group has, in the order of the drives. Empty if they form one.
  std::vector<std::uint32_t> groups = {};  // NOLINT(readability-redundant-member-init)
  std::uint32_t drives = 1;
  /// After this many bytes, the addresses of storage go on to the next drive.
  Bytes drive_chunk = {};  // NOLINT(readability-redundant-member-init)
  bool has_flash = false;  ///< Its drives are SSDs.
  std::uint32_t disks_in_drive = 1;
  /// A program starts on the first. That is the whole tier of the host, unless the work is placed
  /// there; see `for_work_at`. Context::on reaches the others in any case.
  std::uint32_t hosts = 1;
  BufferNodes buffers = {};
  bool has_network = false;
  /// Where its `capacity` begins in the array, if it is one service's part of a system. It is a
  /// whole number of stripes.
  std::uint64_t first_address = 0;

  /// As a program sees it whose work is shared by the nodes of a placement. Hosts then all take
  /// part. For any other placement the first is the client, and the rest are idle.
  [[nodiscard]] Machine for_work_at(Placement placement) const {
    Machine machine = *this;
    if (placement == Placement::host) {
      machine.tiers.front().nodes = hosts;
      machine.tiers.front().is_linked = hosts > 1;
    }
    return machine;
  }

  /// The placement nearest the data that really runs programs.
  [[nodiscard]] Placement nearest_to_data(bool needs_dram = false) const {
    Placement nearest = Placement::host;
    for (const Tier& tier : tiers) {
      if (!tier.is_hypothetical && (tier.has_dram || !needs_dram)) nearest = tier.placement;
    }
    return nearest;
  }

  /// They are numbered after the drives, but are not of their tier.
  [[nodiscard]] NodeId buffer_node(std::uint32_t index) const {
    return {Placement::drive, drives + index};
  }
  [[nodiscard]] bool is_buffer(NodeId node) const {
    return node.placement == Placement::drive && node.index >= drives;
  }
  /// What programs may use of a node's memory.
  [[nodiscard]] Bytes memory_of(NodeId node) const {
    if (is_buffer(node)) return buffers.memory;
    const Tier* tier = find(node.placement);
    return tier == nullptr ? Bytes() : tier->memory;
  }

  /// If not, a controller is that of an array of disks.
  [[nodiscard]] bool has_ssd_controller() const {
    return has_flash && find(Placement::controller) != nullptr;
  }
  /// In an array or on a network, the controller of an SSD is the node of its drive.
  [[nodiscard]] bool drives_are_controllers() const {
    return has_flash && find(Placement::drive) != nullptr;
  }
  /// Where the nodes are that a user calls by a placement's name.
  [[nodiscard]] Placement nodes_called(Placement named) const {
    return named == Placement::controller && drives_are_controllers() ? Placement::drive : named;
  }
  /// The key that sizes the DRAM of a tier's nodes, for messages.
  [[nodiscard]] std::string dram_key(Placement placement) const {
    const bool is_controller = placement == Placement::drive && drives_are_controllers();
    return to_text(is_controller ? Placement::controller : placement) + ".dram.capacity";
  }
  [[nodiscard]] const Tier* find(Placement placement) const {
    for (const Tier& tier : tiers) {
      if (tier.placement == placement) return &tier;
    }
    return nullptr;
  }
};

}  // namespace nearside
