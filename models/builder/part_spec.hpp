#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "platform/core/parameters.hpp"

namespace nearside {

class Builder;
class SystemSpec;

/// One part of a system, as its keys describe it. A type of part derives from this, adds
/// `void build(Builder&) const`, and is registered in part_types.hpp.
class PartSpec {
 public:
  virtual ~PartSpec() = default;

  std::string type;  ///< The table of its type: "drives".
  std::string name;
  /// The name of its parent in the graph: "host", "network" or another part.
  std::string attach;
  std::string like;
  std::optional<double> price;  ///< Of one unit.
  KeyScope scope;
  bool is_present = true;  ///< If not, it has only the key that would add it.
  Location named_at;
  Location attached_at;

  /// If not, it has the short keys.
  [[nodiscard]] bool is_named() const { return !scope.table.empty(); }
  [[nodiscard]] bool is_on_network() const { return attach == "network"; }

  /// If so, it has the keys `attach` and `price`. A scenario's own component has not.
  [[nodiscard]] bool is_in_graph() const {
    return is_present && (is_named() || !scope.own.empty());
  }

  virtual void declare(Parameters& keys) = 0;
  /// The types of what it can be attached to, of which "host" and "network" are two. By default it
  /// is attached to the first part of the first type.
  [[nodiscard]] virtual std::vector<std::string> parent_types() const {
    return {"host", "switches", "network"};
  }
  /// How many like things it stands for.
  [[nodiscard]] virtual std::uint32_t units() const { return 1; }

  // The configurations that these get have the part's short keys.
  /// What it takes from the preset or file that `like` names, if that has no table of its type.
  [[nodiscard]] virtual Config taken_from(Config like_config) const {
    like_config.erase_if([this](const std::string& key, const Setting& /*setting*/) {
      return scope.own.empty() || !scope.has(key);
    });
    return like_config;
  }
  /// Reads the keys that decide what other keys it has, and removes those that it has not.
  virtual void choose(Config& /*config*/, const SystemSpec& /*system*/) {}
  /// Throws InputError for values that cannot work together.
  virtual void check(const Config& /*config*/, const SystemSpec& /*system*/) const {}
};

}  // namespace nearside
