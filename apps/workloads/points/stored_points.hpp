#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "apps/software/pfs/spec.hpp"
#include "apps/workloads/points/point_workload.hpp"
#include "apps/workloads/share.hpp"

namespace nearside {

/// Points in storage, for a workload that labels them in pass after pass. The nodes keep the first
/// in memory, as many as fit, and read the others again in each pass.
class StoredPoints {
 public:
  /// Does the real work on some points, which take `size`, and says what it costs.
  using Process = std::function<Work(Share points, Bytes size)>;

  virtual ~StoredPoints() = default;

  /// Streams all of them through `process`, at the target's placement.
  virtual void scan(Context& host, const Process& process) = 0;
  /// The phases in which `finish` stores the labels of the last pass, if those are stored.
  [[nodiscard]] virtual std::vector<std::string> last_phases() const { return {}; }
  virtual void finish(Context& /*host*/) {}

  /// That a scan takes from the volume, for the progress line.
  [[nodiscard]] virtual std::uint64_t pages() const { return 0; }
  [[nodiscard]] virtual std::vector<Metric> metrics() const = 0;
};

// In both, whoever works on points also holds `other` data in memory. They throw InputError if the
// points do not fit. The target and the specs must outlive the result.

/// In pages on the volume. The labels stay where they are worked out.
std::unique_ptr<StoredPoints> points_on_volume(const PointData& data, const Target& target,
                                               Bytes other);
/// In a file for each process. Each pass writes a word for each point to an intermediate file, and
/// the last of those are copied to the output.
std::unique_ptr<StoredPoints> points_in_files(const PointData& data, const Target& target,
                                              Bytes other, const NodeShare& share,
                                              const pfs::Spec& file_system);

}  // namespace nearside
