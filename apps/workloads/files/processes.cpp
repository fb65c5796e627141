#include "apps/workloads/files/processes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "platform/core/error.hpp"

namespace nearside {
namespace {

/// Each takes a task, and a process can be reading and writing at once.
constexpr std::uint64_t most_requests_of_processes = 262'144;
/// Beyond so many, a node gets more than one process only if it is asked to.
constexpr std::uint64_t usual_requests_of_processes = 8192;

std::uint32_t nodes_of(const Target& target) {
  return target.placement() == Placement::host ? target.machine().hosts : target.tier().nodes;
}

std::uint64_t threads_of(const Target& target, const NodeShare& share, const pfs::Spec& file_system,
                         std::uint64_t useful) {
  const std::uint64_t most =
      std::min(useful, usual_requests_of_processes / file_system.requests_in_flight);
  return std::clamp<std::uint64_t>(share.threads.value_or(most / nodes_of(target)), 1,
                                   target.tier().cores);
}

}  // namespace

Processes::Processes(const Target& target, std::uint64_t count, const pfs::Spec& file_system,
                     const char* key)
    : placement_(target.placement()),
      nodes_(nodes_of(target)),
      count_(static_cast<std::uint32_t>(count)),
      node_memory_(target.tier().memory) {
  if (!target.tier().has_dram) {
    throw InputError(Location::named("--on " + to_text(placement_)),
                     "a coprocessor has no DRAM, which a process that uses files needs");
  }
  if (count * file_system.requests_in_flight <= most_requests_of_processes) return;
  throw InputError(
      Location::named(key),
      fmt::format("{} processes with {} requests in flight each pass the limit of {}; "
                  "lower {} or pfs.requests_in_flight",
                  count, file_system.requests_in_flight, most_requests_of_processes, key));
}

Processes::Processes(const Target& target, const NodeShare& share, const pfs::Spec& file_system,
                     std::uint64_t useful)
    : Processes(target, nodes_of(target) * threads_of(target, share, file_system, useful),
                file_system, "workload.threads") {
  node_memory_ = share.part_of(node_memory_);
}

Bytes Processes::memory_of_each(Bytes needs) const {
  const Bytes memory(node_memory_.value() / ((count_ + nodes_ - 1) / nodes_));
  if (memory >= needs) return memory;
  throw InputError(Location::named("workload.memory"),
                   fmt::format("each process would have {} of memory, and needs at least {}",
                               to_text(memory), to_text(needs)));
}

void Processes::each(Context& context, const std::function<void(Context&, Rank)>& task) const {
  std::vector<Context::Task> all;
  all.reserve(count_);
  for (Rank rank = 0; rank < count_; ++rank) {
    all.emplace_back([this, &task, rank](Context& own) {
      own.on(node_of(rank), [&task, rank](Context& there) { task(there, rank); });
    });
  }
  context.parallel(all);
}

Work in_one_process(Work work) {
  // Short enough that a NIC's buffer of 1 MiB does not fill at 1 Gb/s while it waits for the core.
  constexpr Duration slice{4'000'000'000};
  work.parallelism = 1;
  work.time_slice = slice;
  return work;
}

}  // namespace nearside
