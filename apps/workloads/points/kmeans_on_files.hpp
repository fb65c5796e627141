#pragma once

#include <memory>

#include "apps/software/pfs/spec.hpp"
#include "apps/workloads/node_share.hpp"
#include "apps/workloads/points/point_workload.hpp"

namespace nearside {

struct KmeansSpec {
  std::uint32_t clusters = 0;
  std::uint32_t iterations = 0;
  NodeShare share;
};

/// K-means by processes on the parallel file system. Each pass writes every point's cluster to an
/// intermediate file, and the last of those become the output. The data and the specs must outlive
/// the program.
std::unique_ptr<Program> make_kmeans_on_files(const PointData& data, const KmeansSpec& spec,
                                              const pfs::Spec& file_system, const Target& target);

}  // namespace nearside
