#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "models/disk/pass_planner.hpp"

namespace nearside::disk {

/// Which of the waiting accesses, oldest first, the arm serves next. Of equals it is the oldest.
/// `next_sector` is the one after the last that the arm transferred.
std::size_t choose_access(Scheduler scheduler, const std::vector<MediaAccess*>& waiting,
                          const PassPlanner& planner, std::uint64_t next_sector, Instant now);

}  // namespace nearside::disk
