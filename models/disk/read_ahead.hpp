#pragma once

#include <cstdint>

#include "models/disk/layout.hpp"

namespace nearside::disk {

/// Where reading on should stop after a request, which is part of a run of reads that began at
/// `origin`. The drive's sectors end at `disk_end`.
std::uint64_t read_ahead_end(const DiskSpec& spec, const Layout& layout, std::uint64_t disk_end,
                             std::uint64_t origin, Sectors request);

}  // namespace nearside::disk
