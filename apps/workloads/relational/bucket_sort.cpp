#include "apps/workloads/relational/bucket_sort.hpp"

#include <algorithm>
#include <any>
#include <cmath>
#include <memory>
#include <utility>

#include "apps/workloads/relational/tuple_sort.hpp"
#include "apps/workloads/sorting/merge_sort.hpp"

namespace nearside {
namespace {

/// A sample of n for each bucket leaves them uneven by about 1 / sqrt(n), and one node sorts it
/// all.
constexpr std::uint64_t least_samples = 64;
constexpr std::uint64_t most_samples = 4096;
constexpr std::uint64_t tuples_for_a_sample = 256;
/// A key and what breaks its ties.
constexpr Bytes sample_size{16};

struct Buckets {
  Tuples splitters;           ///< The least tuples of all buckets but the first.
  std::vector<double> sizes;  ///< Those to be expected, in proportion.
};
using SharedBuckets = std::shared_ptr<const Buckets>;

/// The fullest bucket decides the time, so these are the usual sizes of the smallest to the
/// largest, in a random order, when one tuple in `stride` makes a sample of so many.
std::vector<double> expected_sizes(std::uint64_t buckets, std::uint64_t samples,
                                   std::uint64_t stride) {
  const auto count = static_cast<double>(buckets);
  const double deviation = std::sqrt((1 - (1 / static_cast<double>(stride))) * count /
                                     static_cast<double>(std::max(samples, buckets)));
  Random random(buckets);
  std::vector<double> sizes;
  for (std::uint64_t rank = 0; rank < buckets; ++rank) {
    // Blom's positions of normal order statistics, and Tukey's approximation of the quantile.
    const double position = (static_cast<double>(rank) + 0.625) / (count + 0.25);
    const double quantile = 4.91 * (std::pow(position, 0.14) - std::pow(1 - position, 0.14));
    // A sum of gaps between samples has a gamma distribution, whose cube root is nearly normal.
    const double spread = deviation / 3;
    sizes.push_back(std::pow(std::max(1 - (spread * spread) + (spread * quantile), 0.1), 3));
    std::swap(sizes.back(), sizes[random.below(sizes.size())]);
  }
  return sizes;
}

/// Finding a place among `choices`: each comparison is two loads, a subtraction and a branch.
Operations comparisons_among(std::uint64_t choices) {
  const double levels = std::log2(static_cast<double>(std::max<std::uint64_t>(choices, 1)));
  return {levels, 0, 3 * levels};
}

/// Putting each of `count` tuples in its place among `choices`.
Work ordering(const Member& member, std::uint64_t count, std::uint64_t choices, Bytes tuple) {
  Operations each = comparisons_among(choices);
  each.others += operations_to_copy(member, tuple);
  return work_on(count, each, tuple * (2 * count));
}

void sort_in_memory(const Member& member, Tuples& tuples, Bytes tuple) {
  sort_tuples(tuples.real);
  member.context().compute(ordering(member, tuples.count, tuples.count, tuple));
}

SharedBuckets choose_buckets(const Member& member, std::uint64_t buckets, const Spool& input) {
  const std::uint64_t total =
      agree_on(member, input.count(), [](std::uint64_t a, std::uint64_t b) { return a + b; });
  const std::uint64_t for_a_bucket =
      std::clamp(total / buckets / tuples_for_a_sample, least_samples, most_samples);
  const std::uint64_t wanted =
      std::min(buckets * for_a_bucket, (buffer_size(member).value() / sample_size.value()) + 1);
  const std::uint64_t stride = (total / wanted) + 1;
  // The sample is set aside as the tuples are made, so nothing is read for it.
  Tuples own;
  for (std::uint64_t index = stride * member.team().rank() / member.team().size();
       index < input.count(); index += stride) {
    own.add(input.peek().part({index, 1}));
  }
  Tuples sample;
  for (const Parcel& parcel : member.team().gather({sample_size * own.count, std::move(own)})) {
    sample.add(std::any_cast<const Tuples&>(parcel.content));
  }
  sort_in_memory(member, sample, sample_size);
  auto chosen = std::make_shared<Buckets>();
  if (member.team().rank() == 0) chosen->sizes = expected_sizes(buckets, sample.count, stride);
  for (std::uint64_t bucket = 1; bucket < buckets && sample.count > 0; ++bucket) {
    chosen->splitters.add(sample.part({bucket * sample.count / buckets, 1}));
  }
  Parcel splitters{sample_size * chosen->splitters.count, SharedBuckets(chosen)};
  member.team().broadcast(splitters);
  return std::any_cast<SharedBuckets>(splitters.content);
}

/// A spool's tuples, to be read end to end.
class SpoolFile final : public File {
 public:
  explicit SpoolFile(const Spool& spool) : spool_(spool) {}

  void move(Context& client, Access /*access*/, Span span) override {
    const std::uint64_t tuple = spool_.tuple_size().value();
    spool_.fetch(client, {span.begin / tuple, span.size().value() / tuple});
  }

 private:
  const Spool& spool_;
};

/// Pages of a member's own storage, which are written in order and each when it is full.
class ScratchFile final : public File {
 public:
  ScratchFile(Member& member, Bytes size) : member_(member), extent_(member.allocate(size)) {}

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

/// The sort gets only the number of tuples, so its runs drain at the same pace. Their order comes
/// from one sort of them all, which is quicker than to merge.
void sort_out_of_core(Member& member, const sorting::Plan& plan, const Spool& bucket,
                      const TupleStep& step) {
  const Bytes tuple = bucket.tuple_size();
  const sorting::MergeSort sort(plan, tuple, [&](std::uint64_t count, std::uint64_t choices) {
    return ordering(member, count, choices, tuple);
  });
  const auto scratch = [&] {
    return std::make_unique<ScratchFile>(member, tuple * bucket.count());
  };
  sorting::RunFile held{scratch(), {}};
  member.context().phase("sort", [&](Context& own) {
    SpoolFile input(bucket);
    sort.make_runs(own, input, {}, {0, bucket.count()}, held);
  });
  member.context().phase("merge", [&](Context& own) {
    sorting::RunFile spare;
    for (std::uint32_t pass = 0; pass < plan.early_merges(); ++pass) {
      if (!spare.file) spare.file = scratch();
      spare.runs.clear();
      sort.merge_groups(own, held, spare);
      std::swap(held, spare);
    }
    std::vector<sorting::RunPart> parts;
    parts.reserve(held.runs.size());
    for (const sorting::Run& run : held.runs) parts.push_back(run.whole());
    Tuples all = bucket.peek();
    sort_tuples(all.real);
    std::uint64_t done = 0;
    sort.merge_through(own, parts, [&](std::uint64_t count) {
      return step(all.part({std::exchange(done, done + count), count}));
    });
  });
}

}  // namespace

void bucket_sort(Member& member, const Workers& workers, Spool input, const TupleStep& step) {
  Context& context = member.context();
  const Bytes tuple = input.tuple_size();
  if (member.team().size() > 1) {
    SharedBuckets buckets;
    context.phase("sample",
                  [&](Context&) { buckets = choose_buckets(member, workers.size(), input); });
    const auto bucket_of = [&bounds = buckets->splitters.real](const Tuple& of) {
      return static_cast<std::uint64_t>(std::upper_bound(bounds.begin(), bounds.end(), of) -
                                        bounds.begin());
    };
    context.phase("redistribute", [&](Context&) {
      input = redistribute(member, workers, input,
                           {bucket_of, comparisons_among(workers.size()), buckets->sizes},
                           buffer_size(member) * 2);
    });
  }

  const sorting::Plan plan(
      std::max<std::uint64_t>(input.count(), 1), 1,
      std::max(member.memory().value() / tuple.value(), sorting::Plan::least_memory), tuple,
      member.target().pages(1));
  if (!plan.is_in_core()) {
    sort_out_of_core(member, plan, input, step);
    return;
  }
  context.phase("sort", [&](Context&) {
    if (input.count() == 0) return;
    Tuples bucket = input.read({0, input.count()});
    sort_in_memory(member, bucket, tuple);
    context.compute(step(bucket));
  });
}

}  // namespace nearside
