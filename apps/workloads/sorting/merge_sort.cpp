#include "apps/workloads/sorting/merge_sort.hpp"

#include <algorithm>
#include <queue>
#include <tuple>

namespace nearside::sorting {
namespace {

/// Beside one for each run, a merge has two blocks for reading ahead and two for its output.
constexpr std::uint64_t spare_blocks = 4;
constexpr std::uint64_t largest_block_bytes = std::uint64_t{16} << 20U;

/// The real work, which takes no simulated time.
Run merge(std::vector<Run> runs) {
  if (runs.size() == 1) return std::move(runs.front());
  using Head = std::pair<std::int64_t, std::size_t>;
  std::priority_queue<Head, std::vector<Head>, std::greater<>> heads;
  const auto advance = [&](std::size_t run) {
    Integers& integers = runs[run].integers;
    if (integers.empty()) return;
    heads.emplace(integers.front(), run);
    integers.pop_front();
  };
  Run merged;
  for (std::size_t run = 0; run < runs.size(); ++run) {
    merged.count += runs[run].count;
    advance(run);
  }
  while (!heads.empty()) {
    const auto [least, run] = heads.top();
    heads.pop();
    merged.integers.push_back(least);
    advance(run);
  }
  return merged;
}

/// A block of one of the runs of a merge.
struct MergeBlock {
  const Run* run = nullptr;
  Share share;
};

/// The runs in blocks of up to so many integers, in the order that their merge needs them: first a
/// block of each, and then each next one when the one before is used up.
std::vector<MergeBlock> blocks_in_order_of_need(const std::vector<Run>& runs,
                                                std::uint64_t block_integers) {
  // Without real integers, the runs are used up at the same pace, as random ones are.
  const auto need = [](const MergeBlock& block) {
    const Run* run = block.run;
    const std::uint64_t before = block.share.first;
    const bool is_real = before > 0 && !run->integers.empty();
    return std::tuple(before > 0, is_real ? run->integers[before - 1] : 0,
                      static_cast<double>(before) / static_cast<double>(run->count), run);
  };
  std::vector<MergeBlock> blocks;
  for (const Run& run : runs) {
    for (std::uint64_t first = 0; first < run.count; first += block_integers)
      blocks.push_back({&run, {first, std::min(block_integers, run.count - first)}});
  }
  std::sort(blocks.begin(), blocks.end(),
            [&need](const MergeBlock& a, const MergeBlock& b) { return need(a) < need(b); });
  return blocks;
}

}  // namespace

Plan::Plan(std::uint64_t records, std::uint64_t buckets, std::uint64_t memory, Bytes record_size,
           Bytes least_block)
    : record_size_(record_size),
      records_(records),
      memory_(memory),
      mean_bucket_((records + buckets - 1) / buckets),
      // A lone process sorts in place. Several need as much again for what they receive.
      is_in_core_(mean_bucket_ <= (buckets == 1 ? memory : memory / 2)) {
  // Out of core, a block is read, one sorted and one written. Several also send one and receive
  // one.
  const std::uint64_t blocks_in_core = buckets == 1 ? 1 : 2;
  const std::uint64_t blocks_out_of_core = buckets == 1 ? 3 : 5;
  input_block_ = memory / (is_in_core_ ? blocks_in_core : blocks_out_of_core);
  const std::uint64_t block = std::clamp<std::uint64_t>(least_block.value() / record_size.value(),
                                                        1, memory / least_memory);
  fan_in_ = (memory / block) - spare_blocks;
}

std::uint64_t Plan::input_blocks(std::uint64_t records) const {
  return (records + input_block_ - 1) / input_block_;
}

std::uint64_t Plan::block_for(std::uint64_t runs) const {
  return std::clamp<std::uint64_t>(memory_ / (runs + spare_blocks), 1,
                                   largest_block_bytes / record_size_.value());
}

void MergeSort::reserve(Context& own, std::uint64_t records) {
  files_.push_back(create_file_(own, size_of(records)));
  room_ = {0, records};
}

void MergeSort::store(Context& own, Run run) {
  const Gate::Pass pass(storing_, own, "another run to be written");
  if (run.count > room_.count) reserve(own, run.count);
  run.file = files_.back().get();
  run.first = room_.first;
  room_ = {room_.first + run.count, room_.count - run.count};
  run.file->write(own, Span::at(size_of(run.first), size_of(run.count)));
  passes_ = 2;
  keep(std::move(run));
}

void MergeSort::keep(Run run) {
  records_ += run.count;
  runs_.push_back(std::move(run));
}

void MergeSort::merge_early(Context& own) {
  spent_files_ = std::exchange(files_, {});
  reserve(own, records_);
  std::vector<Run> unmerged = std::exchange(runs_, {});
  std::uint64_t written = 0;
  for (auto next = unmerged.begin(); next != unmerged.end();) {
    std::vector<Run> group;
    while (next != unmerged.end() && group.size() < plan_.fan_in())
      group.push_back(std::move(*next++));
    written +=
        runs_.emplace_back(merge_to_file(own, std::move(group), *files_.back(), written)).count;
  }
  ++passes_;
}

Run MergeSort::merge_into(Context& own, File& output) {
  spent_files_ = std::exchange(files_, {});
  return merge_to_file(own, std::exchange(runs_, {}), output, 0);
}

void MergeSort::merge_through(Context& own,
                              const std::function<Work(std::uint64_t)>& consume) const {
  Stream rest;
  rest.stages = {{own.node().placement,
                  [&](const Chunk& chunk) { return Step{{}, consume(records_in(chunk)), {}}; }}};
  stream_merge(own, runs_, std::move(rest));
}

Run MergeSort::merge_to_file(Context& own, std::vector<Run> runs, File& file,
                             std::uint64_t first) const {
  Stream rest;
  rest.sink = Terminal::file(file, size_of(plan_.block_for(runs.size())), size_of(first));
  stream_merge(own, runs, std::move(rest));
  Run merged = merge(std::move(runs));
  merged.file = &file;
  merged.first = first;
  return merged;
}

void MergeSort::stream_merge(Context& own, const std::vector<Run>& runs, Stream rest) const {
  if (runs.empty()) return;
  std::vector<FileBlock> blocks;
  for (const auto& [run, share] : blocks_in_order_of_need(runs, plan_.block_for(runs.size())))
    blocks.push_back(
        {run->file, Span::at(size_of(run->first + share.first), size_of(share.count))});
  // Nothing comes out before each run has a block in.
  rest.source = Terminal::files(blocks, runs.size() - 1);
  rest.stages.insert(rest.stages.begin(),
                     {own.node().placement, [&](const Chunk& chunk) {
                        return Step{{}, ordering_(records_in(chunk), runs.size()), chunk.size};
                      }});
  own.stream(rest);
}

}  // namespace nearside::sorting
