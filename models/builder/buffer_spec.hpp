#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "models/compute/node_spec.hpp"
#include "models/disk/disk_spec.hpp"

namespace nearside {

/// Storage nodes beside the hosts, which are no part of the array.
struct BufferSpec {
  std::uint32_t count = 0;
  std::string like;  ///< It has done its work before the keys are bound.
  NodeSpec node;
  Power base_power;
  DiskSpec disk;
  std::vector<std::string> files_read;  ///< Not a key: those that `like` led to.

  /// Gives the keys the values of the drive that `buffer.like` names, or else of the system's own,
  /// as their defaults. Throws InputError if that has no disk.
  void add_defaults(Config& config, bool drives_are_disks);
  void declare(Parameters& keys);
};

}  // namespace nearside
