#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "models/compute/node_spec.hpp"
#include "models/disk/disk_spec.hpp"

namespace nearside {

class Builder;

/// Storage nodes beside the hosts, which are no part of the array.
struct BufferSpec {
  std::uint32_t count = 0;
  std::string like;  ///< It has done its work before the keys are bound.
  NodeSpec node;
  Power base_power;
  std::optional<double> price;
  DiskSpec disk;

  /// Gives the keys the values of the drive that `buffer.like` names as their defaults, or else
  /// those of the system's `own`. Throws InputError if that has no disk.
  static void add_defaults(Config& config, const Config& own, bool drives_are_disks);
  void declare(Parameters& keys);
  void build(Builder& builder) const;
};

}  // namespace nearside
