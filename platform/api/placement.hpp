#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace nearside {

/// A named set of like nodes, where computing can happen.
class Placement {
 public:
  static const Placement host;
  /// These three are in the drives that hold the program's data.
  static const Placement controller;
  static const Placement coproc;
  static const Placement drive;
  /// The nodes of a burst buffer.
  static const Placement buffer;
  /// The same name always gives the same placement.
  static Placement named(std::string_view name);

  constexpr Placement() = default;

  /// Its number, from 0 up, by which placements are compared and tables indexed.
  constexpr operator std::uint32_t() const {
    return number_;
  }  // NOLINT(google-explicit-constructor)

 private:
  constexpr explicit Placement(std::uint32_t number) : number_(number) {}

  std::uint32_t number_ = 0;
};

inline constexpr Placement Placement::host{0};
inline constexpr Placement Placement::controller{1};
inline constexpr Placement Placement::coproc{2};
inline constexpr Placement Placement::drive{3};
inline constexpr Placement Placement::buffer{4};

const std::string& to_text(Placement placement);
/// Those that any system can have, beside the nodes that it names.
const std::vector<std::string>& placement_names();

/// One processor with its memory: the `index`th of those at a placement.
struct NodeId {
  Placement placement = Placement::host;
  std::uint32_t index = 0;

  friend bool operator==(NodeId a, NodeId b) {
    return a.placement == b.placement && a.index == b.index;
  }
  friend bool operator!=(NodeId a, NodeId b) { return !(a == b); }
};

}  // namespace nearside
