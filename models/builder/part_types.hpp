#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "models/compute/node_set_spec.hpp"
#include "models/drive/drive_set_spec.hpp"
#include "models/link/switch_spec.hpp"

namespace nearside {

/// A type of part. Each table [`table`.NAME] of a configuration is one of it.
struct PartType {
  std::string table;
  std::string summary;
  std::string example;  ///< A preset that one can be like, or empty.
  std::function<std::shared_ptr<PartSpec>()> make;
  std::function<void(const PartSpec&, Builder&)> build;
  /// Every system has just one, which is attached to the host and declares its keys in full.
  bool is_single = false;
};

/// A program that only describes systems leaves out the `Hardware`, and so needs no SystemC.
template <class Spec, bool Hardware = true>
PartType part_type(std::string table, std::string summary, std::string example = {}) {
  PartType type{std::move(table), std::move(summary), std::move(example),
                [] { return std::make_shared<Spec>(); }, nullptr};
  if constexpr (Hardware) {
    type.build = [](const PartSpec& spec, Builder& builder) {
      static_cast<const Spec&>(spec).build(builder);
    };
  }
  return type;
}

/// Those of a scenario's own.
inline std::vector<PartType>& added_part_types() {
  static std::vector<PartType> types;
  return types;
}

/// The registry, in the order of building. To build a type in, add a row.
template <bool Hardware = false>
std::vector<PartType> part_types() {
  std::vector<PartType> types{
      part_type<DriveSetSpec, Hardware>("drives", "Like SSDs or disks, which hold one volume",
                                        "pcie4-tlc"),
      part_type<NodeSetSpec, Hardware>("nodes", "Processors with memory and no storage", "dpu"),
      part_type<SwitchSpec, Hardware>("switches", "A PCIe switch", "pcie4-switch"),
  };
  types.insert(types.end(), added_part_types().begin(), added_part_types().end());
  return types;
}

}  // namespace nearside
