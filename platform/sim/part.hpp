#pragma once

#include <cstdint>
#include <string>

#include "platform/core/key_scope.hpp"

namespace nearside {

/// A vertex of the system's graph: a host, a set of like drives, a switch. Each component belongs
/// to one, or to the link between it and its parent.
struct Part {
  std::string name;
  std::string type;
  std::string parent;  ///< The next on the way to the host. Empty for that.
  std::uint32_t count = 1;
  std::string like;  ///< The preset or file that it takes after, if any.
  KeyScope keys;
  /// What the classes of its components start with, to tell them from those of other parts.
  std::string label;

  [[nodiscard]] std::string class_of(const std::string& plain) const {
    return label.empty() || plain.empty() ? plain : label + ": " + plain;
  }
};

/// What a component is in the graph.
enum class Role : std::uint8_t {
  works,
  holds,    ///< A buffer or a constant load, which is never busy.
  carries,  ///< It moves data within its part.
  // These are on the link between the part and its parent.
  up,  ///< Towards the host.
  down,
  both
};

}  // namespace nearside
