#pragma once

#include <cstdint>

#include "models/disk/layout.hpp"

namespace nearside::disk {

/// Where reading on should stop after a request that ends at `request_end`, in a segment that
/// holds data from `segment_begin` on. The drive's sectors end at `disk_end`.
std::uint64_t read_ahead_end(const DiskSpec& spec, const Layout& layout, std::uint64_t disk_end,
                             std::uint64_t segment_begin, std::uint64_t request_end);

}  // namespace nearside::disk
