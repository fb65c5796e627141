#pragma once

#include <cstdint>
#include <functional>

#include "apps/software/pfs/spec.hpp"
#include "apps/workloads/node_share.hpp"
#include "apps/workloads/target.hpp"
#include "platform/api/team.hpp"

namespace nearside {

/// The processes of a parallel job, dealt in turn to the nodes of a placement. At the host, those
/// are all the hosts.
class Processes {
 public:
  using Rank = std::uint32_t;

  /// Throws InputError if the nodes have no DRAM, or the simulator could not give a task to each
  /// request that so many have in flight. `key` sets their number.
  Processes(const Target& target, std::uint64_t count, const pfs::Spec& file_system,
            const char* key);

  /// One for each of the share's threads on each node, with equal parts of its memory. If it
  /// leaves them open, each core has one, as long as that makes no more than are `useful` or are
  /// quick to simulate.
  Processes(const Target& target, const NodeShare& share, const pfs::Spec& file_system,
            std::uint64_t useful = UINT64_MAX);

  [[nodiscard]] std::uint32_t count() const { return count_; }
  /// Throws InputError if that is less than each `needs`.
  [[nodiscard]] Bytes memory_of_each(Bytes needs) const;
  [[nodiscard]] NodeId node_of(Rank rank) const { return {placement_, rank % nodes_}; }

  /// Runs the task in all of them at once, and waits for the last, as a barrier would.
  void each(Context& context, const std::function<void(Context&, Rank)>& task) const;
  /// All of them, as the one with the `rank` sees them.
  [[nodiscard]] Team team(Context& own, Rank rank) const { return {own, nodes_, rank, count_}; }

 private:
  Placement placement_;
  std::uint32_t nodes_;
  std::uint32_t count_;
  Bytes node_memory_;
};

/// The work as one process does it: on one core, which it shares as a time-sharing system would.
Work in_one_process(Work work);

}  // namespace nearside
