#pragma once

#include <cstdint>

#include "platform/api/machine.hpp"

namespace nearside {

/// Which of a system's nodes are those of one SSD. Over several drives, coprocessors are numbered
/// as pages are striped: drive first, and then package.
struct SsdSeat {
  NodeId controller{Placement::controller, 0};
  std::uint32_t drives = 1;
  bool is_on_network = false;

  static SsdSeat in_array(std::uint32_t drive, std::uint32_t drives) {
    return {{Placement::drive, drive}, drives, false};
  }
  static SsdSeat on_network(std::uint32_t drive, std::uint32_t drives) {
    return {{Placement::drive, drive}, drives, true};
  }

  /// If so, its addresses are the system's, and its nodes reach it directly.
  [[nodiscard]] bool is_alone() const { return controller.placement == Placement::controller; }
  [[nodiscard]] NodeId coprocessor(std::uint32_t package) const {
    return {Placement::coproc, (package * drives) + controller.index};
  }
  [[nodiscard]] std::uint32_t package_of(NodeId coprocessor) const {
    return coprocessor.index / drives;
  }
  [[nodiscard]] bool holds(NodeId node) const {
    return node == controller || node == coprocessor(package_of(node));
  }
};

}  // namespace nearside
