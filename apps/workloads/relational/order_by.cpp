#include "apps/workloads/relational/order_by.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>
#include <utility>

#include "apps/workloads/relational/tuple_sort.hpp"
#include "apps/workloads/sorting/bucket_sort.hpp"

namespace nearside {
namespace {

/// Putting each of `count` tuples in its place among `choices`. A comparison is two loads, a
/// subtraction and a branch.
Work ordering(const Member& member, std::uint64_t count, std::uint64_t choices, Bytes tuple) {
  const double levels = std::log2(static_cast<double>(std::max<std::uint64_t>(choices, 1)));
  const Operations each{levels, 0, (3 * levels) + operations_to_copy(member, tuple)};
  const Tuned tuned(
      member.target().integer(),
      {{Effort::add, each.adds}, {Effort::other, each.others}, {Effort::branch, levels}});
  return work_on(count, each, tuple * (2 * count), tuned * static_cast<double>(count));
}

/// A spool's tuples, to be read end to end. Those in its buffer come first, which frees it.
class SpoolFile final : public File {
 public:
  explicit SpoolFile(const Spool& spool) : spool_(spool) {}

  void move(Context& client, Access /*access*/, Span span) override {
    const std::uint64_t tuple = spool_.tuple_size().value();
    const std::uint64_t held = spool_.in_buffer();
    const std::uint64_t first = std::max(span.begin / tuple, held);
    if (span.end / tuple > first) spool_.fetch(client, {first - held, (span.end / tuple) - first});
  }

 private:
  const Spool& spool_;
};

/// Pages of a member's own storage, which are written in order and each when it is full.
class ScratchFile final : public File {
 public:
  ScratchFile(const Member& member, Extent extent) : member_(member), extent_(extent) {}

  void move(Context& client, Access access, Span span) override {
    if (access == Access::read) {
      client.read(member_.part(extent_, Bytes(span.begin), span.size()));
      return;
    }
    const Bytes page = member_.target().pages(1);
    const std::uint64_t first = span.begin / page.value();
    const std::uint64_t end = Bytes(span.end) == extent_.size ? units_to_hold(extent_.size, page)
                                                              : span.end / page.value();
    if (end > first) client.write(member_.part(extent_, page * first, page * (end - first)));
  }

 private:
  const Member& member_;
  Extent extent_;
};

}  // namespace

void order_by_key(Member& member, const Workers& workers, const Spool& input,
                  const TupleStep& step) {
  Context& context = member.context();
  const Bytes tuple = input.tuple_size();
  std::uint64_t total = 0;
  context.phase("sample",
                [&](Context&) { total = agree_on(member.team(), input.count(), std::plus()); });
  // Early merges go back and forth between the last two files, where those are of one size.
  std::vector<Extent> extents;
  bool is_merging = false;
  const auto create_file = [&](Context&, Bytes size) {
    const bool reuses = is_merging && extents.size() > 1 && extents.end()[-2].size == size;
    extents.push_back(reuses ? Extent(extents.end()[-2]) : member.allocate(size));
    return std::make_unique<ScratchFile>(member, extents.back());
  };
  sorting::MergeSort bucket(
      {total, workers.size(),
       std::max(member.memory().value() / tuple.value(), sorting::Plan::least_memory), tuple,
       member.target().pages(1)},
      [&](std::uint64_t count, std::uint64_t choices) {
        return ordering(member, count, choices, tuple);
      },
      create_file);

  // The runs get only the number of tuples, so they drain at the same pace. The order comes from
  // one sort of them all, which is quicker than to merge.
  Tuples all;
  const auto make_run = [&all](const Pile<Tuple>& tuples) {
    all.add(tuples);
    return sorting::Run{tuples.count, {}};
  };
  SpoolFile file(input);
  sorting::Unsorted<Tuple> unsorted{
      input.peek(), {0, input.count()}, file, make_run, partitioner_of(member)};
  unsorted.has_sample = true;
  unsorted.has_phases = true;
  sorting::sort_into_buckets(context, member.team(), workers, unsorted, bucket);
  if (all.count == 0) return;
  sort_tuples(all.real);

  if (bucket.passes() == 1) {
    context.phase("sort", [&](Context&) { context.compute(step(all)); });
    return;
  }
  context.phase("merge", [&](Context&) {
    is_merging = true;
    while (bucket.has_too_many_runs()) bucket.merge_early(context);
    std::uint64_t done = 0;
    bucket.merge_through(context, [&](std::uint64_t count) {
      return step(all.part({std::exchange(done, done + count), count}));
    });
  });
}

}  // namespace nearside
