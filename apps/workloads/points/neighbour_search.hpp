#pragma once

#include <cstdint>
#include <memory>

#include "apps/workloads/points/point_workload.hpp"

namespace nearside {

/// Where the nearest are picked out of the distances that coprocessors compute.
enum class Merge : std::uint8_t { automatic, controller, network };

struct NeighbourQuestion {
  std::uint32_t k = 0;
  std::uint32_t query_count = 0;
  Points queries;  ///< Empty in a size-only run.
  Merge merge = Merge::automatic;
  std::uint32_t share = 1;  ///< How many neighbouring coprocessors see each page.
};

/// The data and the question must outlive the program.
std::unique_ptr<Program> plan_neighbour_search(const PointData& data,
                                               const NeighbourQuestion& question,
                                               const Target& target);

}  // namespace nearside
