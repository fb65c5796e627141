#include "apps/workloads/sorting/sorted_run.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <queue>
#include <tuple>
#include <utility>

#include "apps/workloads/random_deal.hpp"

namespace nearside::sorting {

Run sorted(const Run& list, Share share) {
  if (list.integers.empty()) return {share.count, {}};
  const auto first = list.integers.begin() + static_cast<std::ptrdiff_t>(share.first);
  Run run{share.count, {first, first + static_cast<std::ptrdiff_t>(share.count)}};
  std::sort(run.integers.begin(), run.integers.end());
  return run;
}

Run merge(const std::vector<RunPart>& parts) {
  using Head = std::pair<std::int64_t, std::size_t>;
  std::priority_queue<Head, std::vector<Head>, std::greater<>> heads;
  std::vector<std::uint64_t> next;
  const auto advance = [&](std::size_t part) {
    const Integers& integers = parts[part].run->integers;
    if (!integers.empty() && next[part] < parts[part].share.end())
      heads.emplace(integers[next[part]++], part);
  };
  Run merged;
  for (const RunPart& part : parts) {
    merged.count += part.share.count;
    next.push_back(part.share.first);
    advance(next.size() - 1);
  }
  if (!heads.empty()) merged.integers.reserve(merged.count);
  while (!heads.empty()) {
    const auto [least, part] = heads.top();
    heads.pop();
    merged.integers.push_back(least);
    advance(part);
  }
  return merged;
}

std::vector<MergeBlock> blocks_in_order_of_need(const std::vector<RunPart>& parts,
                                                std::uint64_t block_integers) {
  // Without real integers, the parts are used up at the same pace, as random ones are.
  const auto need = [&parts](const MergeBlock& block) {
    const auto& [run, share] = parts[block.part];
    const std::uint64_t before = block.share.first - share.first;
    const bool is_real = before > 0 && !run->integers.empty();
    return std::tuple(before > 0, is_real ? run->integers[block.share.first - 1] : 0,
                      static_cast<double>(before) / static_cast<double>(share.count), block.part);
  };
  std::vector<MergeBlock> blocks;
  for (std::size_t part = 0; part < parts.size(); ++part) {
    const Share share = parts[part].share;
    for (std::uint64_t first = share.first; first < share.end(); first += block_integers)
      blocks.push_back({part, {first, std::min(block_integers, share.end() - first)}});
  }
  std::sort(blocks.begin(), blocks.end(),
            [&need](const MergeBlock& a, const MergeBlock& b) { return need(a) < need(b); });
  return blocks;
}

Ranges::Ranges(std::vector<const Run*> runs, std::uint32_t ranges)
    : runs_(std::move(runs)), ranges_(ranges) {
  constexpr std::uint64_t samples_in_a_part = 8;
  if (runs_.empty() || ranges == 0) return;
  std::uint64_t total = 0;
  for (const Run* run : runs_) total += run->count;
  const std::uint64_t stride =
      std::max<std::uint64_t>(total / runs_.size() / ranges / samples_in_a_part, 1);
  samples_ = total / stride;
  std::vector<Sample> samples;
  for (std::size_t run = 0; run < runs_.size(); ++run) {
    // Each run starts a little later, or the samples of like runs would come in clumps.
    const Integers& integers = runs_[run]->integers;
    for (std::uint64_t index = stride * run / runs_.size(); index < integers.size();
         index += stride)
      samples.push_back({integers[index], run, index});
  }
  std::sort(samples.begin(), samples.end(), [](const Sample& a, const Sample& b) {
    return std::tie(a.value, a.run, a.index) < std::tie(b.value, b.run, b.index);
  });
  for (std::uint64_t range = 0; range < ranges && !samples.empty(); ++range)
    splitters_.push_back(samples[range * samples.size() / ranges]);
  if (!splitters_.empty()) return;
  RandomDeal deal(ranges, total);
  for (const Run* run : runs_) {
    std::vector<std::uint64_t>& ends = ends_.emplace_back(deal.counts(run->count));
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
  }
}

// Of equal integers, those of an earlier run count as less.
std::uint64_t Ranges::start_of(std::uint32_t range, std::size_t run) const {
  const Integers& integers = runs_[run]->integers;
  if (range == 0) return 0;
  if (range == ranges_) return runs_[run]->count;
  if (splitters_.empty()) return ends_[run][range - 1];
  const Sample& splitter = splitters_[range];
  if (run == splitter.run) return splitter.index;
  const auto [first, end] = std::equal_range(integers.begin(), integers.end(), splitter.value);
  return static_cast<std::uint64_t>((run < splitter.run ? end : first) - integers.begin());
}

std::vector<RunPart> Ranges::parts_of(std::uint32_t range) const {
  std::vector<RunPart> parts;
  parts.reserve(runs_.size());
  for (std::size_t run = 0; run < runs_.size(); ++run) {
    const std::uint64_t first = start_of(range, run);
    parts.push_back({runs_[run], {first, start_of(range + 1, run) - first}});
  }
  return parts;
}

}  // namespace nearside::sorting
