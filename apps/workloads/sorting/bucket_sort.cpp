#include "apps/workloads/sorting/bucket_sort.hpp"

#include <algorithm>
#include <any>
#include <cmath>
#include <memory>
#include <utility>
#include <vector>

namespace nearside::sorting {
namespace {

/// A sample of n for each bucket leaves them uneven by about 1 / sqrt(n), and one process merges
/// it all.
constexpr std::uint64_t least_samples = 64;
constexpr std::uint64_t most_samples = 4096;
constexpr std::uint64_t records_for_a_sample = 256;
/// A key and what breaks its ties.
constexpr Bytes sample_size{16};
/// A sample that has to be read is taken from few places, since each costs a seek.
constexpr std::uint64_t most_reads_for_a_sample = 16;

struct Bounds {
  std::vector<Tuple> splitters;  ///< The least keys of all buckets but the first.
  std::vector<double> sizes;     ///< Those to be expected, in proportion.
};
using SharedBounds = std::shared_ptr<const Bounds>;

Tuple key_of(const Tuple& tuple, std::uint64_t /*index*/) {
  return tuple;
}

Tuple key_of(std::int64_t integer, std::uint64_t index) {
  constexpr std::uint64_t sign = std::uint64_t{1} << 63U;
  return {static_cast<std::uint64_t>(integer) ^ sign, index};
}

/// As std::upper_bound, but with no branch that random keys would have mispredicted.
std::size_t bucket_of(const Tuple& key, const std::vector<Tuple>& splitters) {
  std::size_t first = 0;
  for (std::size_t buckets = splitters.size() + 1; buckets > 1; buckets -= buckets / 2)
    first += buckets / 2 * static_cast<std::size_t>(!(key < splitters[first + (buckets / 2) - 1]));
  return first;
}

/// The fullest bucket decides the time, so these are the usual sizes of the smallest to the
/// largest, in a random order, when one record in `stride` makes a sample of so many.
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

template <class Record>
class BucketSort {
 public:
  BucketSort(const Team& team, const Workers& workers, const Unsorted<Record>& input,
             MergeSort& bucket)
      : team_(team), workers_(workers), input_(input), bucket_(bucket), plan_(bucket.plan()) {}

  void run(Context& own) {
    const bool is_worker = std::binary_search(workers_.begin(), workers_.end(), team_.rank());
    if (is_worker && !plan_.is_in_core()) bucket_.reserve(own, plan_.mean_bucket());
    if (plan_.is_in_core() && !input_.has_sample) {
      read(own, {0, input_.share.count});
      is_in_memory_ = true;
    }
    if (team_.size() > 1) step(own, "sample", [this](Context& task) { choose_bounds(task); });
    // In each round one block is read, one is sent, one is sorted and one is written.
    blocks_ = most_of_any(team_, plan_.input_blocks(input_.share.count));
    const bool is_alone = team_.size() == 1;
    for (std::uint64_t round = 0; round <= blocks_ + (is_alone ? 0 : 1); ++round) {
      Run sorted = std::exchange(sorted_, {});
      const Context::Task reader = [&](Context& task) {
        step(task, is_alone ? "sort" : "redistribute", [&](Context&) { read(task, block(round)); });
      };
      const Context::Task sorter = [&](Context& task) {
        if (round == 0) return;
        if (is_alone) {
          sorted_ = sort(task, records_of<Pile<Record>>(block(round - 1)));
        } else {
          send_and_sort(task, round - 1);
        }
      };
      own.parallel({reader, sorter, [&](Context& task) { store(task, std::move(sorted)); }});
    }
    if (plan_.is_in_core() && bucket_.runs() == 0 && sorted_.count > 0) {
      bucket_.keep(std::move(sorted_));
    } else {
      store(own, std::move(sorted_));
    }
  }

 private:
  void step(Context& own, const char* phase, const Context::Task& task) const {
    if (input_.has_phases) {
      own.phase(phase, task);
    } else {
      task(own);
    }
  }

  /// Of the process's own records. It is empty past the last.
  [[nodiscard]] Share block(std::uint64_t index) const {
    const std::uint64_t first = std::min(index * plan_.input_block(), input_.share.count);
    return {first, std::min(plan_.input_block(), input_.share.count - first)};
  }

  template <class Part = Batch<Record>>
  [[nodiscard]] Part records_of(Share part) const {
    return input_.list.template part<Part>({input_.share.first + part.first, part.count});
  }

  void read(Context& own, Share part) const {
    if (is_in_memory_ || part.count == 0) return;
    const Bytes record = plan_.record_size();
    input_.file.read(own, Span::at(record * part.first, record * part.count));
  }

  /// About one record in `stride`: some neighbours from each of several equal pieces of its share.
  [[nodiscard]] Batch<Tuple> take_sample(Context& own, std::uint64_t stride) const {
    const std::uint64_t count = input_.share.count;
    const std::uint64_t wanted = (count + stride - 1) / stride;
    const std::uint64_t pieces =
        input_.has_sample || is_in_memory_
            ? wanted
            : std::min({wanted, plan_.input_blocks(count), most_reads_for_a_sample});
    Batch<Tuple> sample;
    for (std::uint64_t index = 0; index < pieces; ++index) {
      const Share piece = share_of(count, index, pieces);
      const std::uint64_t width = share_of(wanted, index, pieces).count;
      // Each process starts a little later, or the samples of like shares would come in clumps.
      const Share part{piece.first + ((piece.count - width) * team_.rank() / team_.size()), width};
      if (!input_.has_sample) read(own, part);
      sample.count += width;
      std::uint64_t next = input_.share.first + part.first;
      for (const Record& record : records_of(part).real)
        sample.real.push_back(key_of(record, next++));
    }
    return sample;
  }

  void choose_bounds(Context& own) {
    const std::uint64_t buckets = workers_.size();
    const std::uint64_t for_a_bucket =
        std::clamp(plan_.mean_bucket() / records_for_a_sample, least_samples, most_samples);
    // The first process holds them all, in a quarter of its memory.
    const std::uint64_t room =
        (plan_.record_size() * plan_.memory()).value() / 4 / sample_size.value();
    const std::uint64_t stride = (plan_.records() / std::min(buckets * for_a_bucket, room + 1)) + 1;
    Batch<Tuple> own_sample = take_sample(own, stride);
    own.compute(bucket_.ordering()(own_sample.count, own_sample.count));
    Batch<Tuple> sample;
    for (const Parcel& parcel :
         team_.gather({sample_size * own_sample.count, std::move(own_sample)}))
      sample.add(std::any_cast<const Batch<Tuple>&>(parcel.content));
    auto chosen = std::make_shared<Bounds>();
    if (team_.rank() == 0) {
      // Each process has been charged for sorting its own, so this is charged as their merge.
      std::sort(sample.real.begin(), sample.real.end());
      own.compute(bucket_.ordering()(sample.count, team_.size()));
      chosen->sizes = expected_sizes(buckets, sample.count, stride);
      for (std::uint64_t bucket = 1; bucket < buckets && !sample.real.empty(); ++bucket)
        chosen->splitters.push_back(sample.real[bucket * sample.count / buckets]);
    }
    Parcel parcel{sample_size * (buckets - 1), SharedBounds(chosen)};
    team_.broadcast(parcel);
    bounds_ = std::any_cast<SharedBounds>(parcel.content);
    deal_ = RandomDeal(bounds_->sizes, team_.rank());
  }

  /// Sends a block to its buckets, and meanwhile sorts what has come before.
  void send_and_sort(Context& own, std::uint64_t index) {
    Pile<Record> ready;
    // What would make a short run waits for the next round.
    if (index == blocks_ || (!plan_.is_in_core() && 2 * received_.count >= plan_.input_block()))
      std::swap(ready, received_);
    const Context::Task sorter = [&](Context& task) { sorted_ = sort(task, std::move(ready)); };
    if (index == blocks_) {
      sorter(own);
      return;
    }
    step(own, "redistribute", [&](Context&) {
      std::vector<Batch<Record>> outgoing = partition(own, block(index));
      own.parallel({[&](Context& task) { send(task, std::move(outgoing)); }, sorter});
    });
  }

  std::vector<Batch<Record>> partition(Context& own, Share part) {
    own.on(input_.partitioner,
           [&](Context& node) { node.compute(bucket_.ordering()(part.count, workers_.size())); });
    const std::vector<Tuple>& splitters = bounds_->splitters;
    std::uint64_t index = input_.share.first + part.first;
    return records_of(part).split(
        deal_, [&](const Record& record) { return bucket_of(key_of(record, index++), splitters); });
  }

  void send(Context& own, std::vector<Batch<Record>> outgoing) {
    const auto receive = [&](const Batch<Record>& more) {
      // It has its own block and the one that it is sending. If all send to it at once, they must
      // wait until it has made room.
      if (received_.count + more.count > 2 * plan_.input_block())
        store(own, sort(own, std::exchange(received_, {})));
      received_.add(more);
    };
    send_to_workers(team_.in(own), workers_, std::move(outgoing), plan_.record_size(), receive);
  }

  Run sort(Context& own, Pile<Record> records) {
    if (records.count == 0) return {};
    const Gate::Pass pass(sorting_, own, "another run to be sorted");
    step(own, "sort",
         [&](Context&) { own.compute(bucket_.ordering()(records.count, records.count)); });
    return input_.make_run(std::move(records));
  }

  void store(Context& own, Run run) const {
    if (run.count > 0) step(own, "sort", [&](Context&) { bucket_.store(own, std::move(run)); });
  }

  const Team& team_;
  const Workers& workers_;
  const Unsorted<Record>& input_;
  MergeSort& bucket_;
  const Plan& plan_;
  bool is_in_memory_ = false;  ///< The whole input has been read.
  std::uint64_t blocks_ = 0;   ///< Of the largest share.
  SharedBounds bounds_;
  RandomDeal deal_{1, 0};
  Pile<Record> received_;
  Gate sorting_;  ///< A process has one core.
  Run sorted_;    ///< To be written in the next round.
};

}  // namespace

template <class Record>
void sort_into_buckets(Context& own, const Team& team, const Workers& workers,
                       const Unsorted<Record>& input, MergeSort& bucket) {
  BucketSort<Record>(team, workers, input, bucket).run(own);
}

template void sort_into_buckets(Context&, const Team&, const Workers&,
                                const Unsorted<std::int64_t>&, MergeSort&);
template void sort_into_buckets(Context&, const Team&, const Workers&, const Unsorted<Tuple>&,
                                MergeSort&);

}  // namespace nearside::sorting
