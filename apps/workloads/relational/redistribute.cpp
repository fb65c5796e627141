#include "apps/workloads/relational/redistribute.hpp"

#include <algorithm>
#include <any>
#include <utility>

namespace nearside {

std::uint64_t agree_on(const Member& member, std::uint64_t own,
                       std::uint64_t (*merge)(std::uint64_t, std::uint64_t)) {
  Parcel number{Bytes(sizeof own), own};
  member.team().all_reduce(number, [merge](Parcel& mine, const Parcel& other) {
    mine.content = merge(std::any_cast<std::uint64_t>(mine.content),
                         std::any_cast<std::uint64_t>(other.content));
    return work_on(1, {1, 0, 0}, {});
  });
  return std::any_cast<std::uint64_t>(number.content);
}

Spool redistribute(Member& member, const Workers& workers, const Spool& own,
                   const Partitioning& partitioning, Bytes buffer) {
  const Bytes tuple = own.tuple_size();
  Operations each = partitioning.cost;
  each.others += operations_to_copy(member, tuple);
  // Drives that have a central unit between them leave it to find each tuple's place.
  const Target& target = member.target();
  const bool is_central = target.placement() == Placement::drive && target.machine().has_network &&
                          !target.tier().is_linked;
  Spool received(member, tuple, buffer);
  RandomDeal deal(partitioning.weights, member.team().rank());
  const std::uint64_t rounds = agree_on(
      member, own.blocks(), [](std::uint64_t a, std::uint64_t b) { return std::max(a, b); });
  for (std::uint64_t round = 0; round < rounds; ++round) {
    const Tuples block = own.read_block(round);
    std::vector<Tuples> outgoing = block.split(deal, partitioning.worker_of);
    const Context::Task partition = [&](Context& node) {
      node.compute(work_on(block.count, each, tuple * (2 * block.count)));
    };
    if (is_central) {
      member.context().on({Placement::host, 0}, partition);
    } else {
      partition(member.context());
    }
    member.team().all_to_all(
        [&](Team::Rank to) {
          const auto worker = std::lower_bound(workers.begin(), workers.end(), to);
          Tuples tuples;
          if (worker != workers.end() && *worker == to) {
            tuples = std::move(outgoing[static_cast<std::size_t>(worker - workers.begin())]);
          }
          return Parcel{tuple * tuples.count, std::move(tuples)};
        },
        [&received](Team::Rank, const Parcel& parcel) {
          received.add(std::any_cast<const Tuples&>(parcel.content));
        });
    // All write in every round. If each waited until its buffer was full, they would take turns
    // at holding up the others.
    if (received.has_spilled()) received.move_to_storage(buffer);
  }
  return received;
}

}  // namespace nearside
