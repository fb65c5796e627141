#include "apps/workloads/relational/bucket_sort.hpp"

#include <algorithm>
#include <any>
#include <cmath>
#include <deque>
#include <memory>
#include <utility>

#include "apps/workloads/relational/tuple_sort.hpp"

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

/// Reads the runs a buffer of each at a time, and hands on what it has merged of them.
void merge_runs(const Member& member, const std::vector<Spool>& runs, const TupleSink& sink) {
  const Bytes tuple = runs.front().tuple_size();
  const std::uint64_t buffered =
      std::max<std::uint64_t>(member.memory().value() / (runs.size() + 1) / tuple.value(), 1);
  Tuples merged;
  for (const Spool& run : runs) merged.add(run.peek());
  // That is the order which a merge gives, and quicker than merging many runs two at a time.
  sort_tuples(merged.real);
  // The runs are taken to drain at the same pace.
  for (std::uint64_t done = 0, first = 0; done < merged.count; first += buffered) {
    std::uint64_t count = 0;
    for (const Spool& run : runs) {
      if (first < run.count())
        count += run.read({first, std::min(buffered, run.count() - first)}).count;
    }
    member.context().compute(ordering(member, count, runs.size(), tuple));
    sink(merged.part({std::exchange(done, done + count), count}));
  }
}

/// Each run needs a page of memory, and so does the output. More runs take several passes.
void merge_all(Member& member, std::deque<Spool> runs, const TupleSink& sink) {
  const std::uint64_t fan_in = (member.memory().value() / member.target().pages(1).value()) - 1;
  while (!runs.empty()) {
    std::vector<Spool> batch;
    for (; batch.size() < fan_in && !runs.empty(); runs.pop_front()) {
      batch.push_back(std::move(runs.front()));
    }
    if (runs.empty()) {
      merge_runs(member, batch, sink);
      return;
    }
    Spool& longer = runs.emplace_back(member, batch.front().tuple_size(), member.target().pages(1));
    merge_runs(member, batch, [&longer](const Tuples& merged) { longer.add(merged); });
    longer.move_to_storage();
  }
}

}  // namespace

void bucket_sort(Member& member, const Workers& workers, Spool input, const TupleSink& sink) {
  Context& context = member.context();
  const Bytes tuple = input.tuple_size();
  const Bytes run_size = buffer_size(member) * 2;
  if (member.team().size() > 1) {
    SharedBuckets buckets;
    context.phase("sample",
                  [&](Context&) { buckets = choose_buckets(member, workers.size(), input); });
    const auto bucket_of = [&bounds = buckets->splitters.real](const Tuple& of) {
      return static_cast<std::uint64_t>(std::upper_bound(bounds.begin(), bounds.end(), of) -
                                        bounds.begin());
    };
    context.phase("redistribute", [&](Context&) {
      input =
          redistribute(member, workers, input,
                       {bucket_of, comparisons_among(workers.size()), buckets->sizes}, run_size);
    });
  }

  std::deque<Spool> runs;
  context.phase("sort", [&](Context&) {
    const Spool bucket = std::move(input);
    for (std::uint64_t index = 0; index < bucket.blocks(); ++index) {
      Tuples block = bucket.read_block(index);
      sort_in_memory(member, block, tuple);
      if (!bucket.has_spilled()) {
        sink(block);
        continue;
      }
      Spool& run = runs.emplace_back(member, tuple, run_size);
      run.add(block);
      run.move_to_storage();
    }
  });
  if (!runs.empty())
    context.phase("merge", [&](Context&) { merge_all(member, std::move(runs), sink); });
}

}  // namespace nearside
