#include "apps/workloads/sorting/merge_sort.hpp"

#include <algorithm>

namespace nearside::sorting {
namespace {

/// One run is read while one is sorted and one is written.
constexpr std::uint64_t runs_in_memory = 3;
/// Beside one for each run, a merge has two blocks for reading ahead and two for its output.
constexpr std::uint64_t spare_blocks = 4;
constexpr std::uint64_t largest_block_bytes = std::uint64_t{16} << 20U;

std::uint64_t groups_of(std::uint64_t items, std::uint64_t size) {
  return (items + size - 1) / size;
}

std::uint64_t ways_of(const std::vector<RunPart>& parts) {
  return static_cast<std::uint64_t>(std::count_if(
      parts.begin(), parts.end(), [](const RunPart& part) { return part.share.count > 0; }));
}

}  // namespace

Plan::Plan(std::uint64_t records, std::uint32_t processes, std::uint64_t memory, Bytes record_size,
           Bytes least_block)
    // A lone process sorts in place. Several need as much again to merge each other's runs.
    : is_in_core_(groups_of(records, processes) <= (processes == 1 ? memory : memory / 2)),
      run_length_(is_in_core_ ? groups_of(records, processes) : memory / runs_in_memory),
      merge_memory_(is_in_core_ && processes > 1 ? memory - run_length_ : memory),
      largest_block_(largest_block_bytes / record_size.value()) {
  const std::uint64_t block = std::clamp<std::uint64_t>(least_block.value() / record_size.value(),
                                                        1, memory / least_memory);
  fan_in_ = (memory / block) - spare_blocks;
  std::uint64_t own_runs = groups_of(groups_of(records, processes), run_length_);
  first_runs_ = own_runs * processes;
  for (; own_runs > 1 && own_runs * processes > fan_in_; own_runs = groups_of(own_runs, fan_in_))
    ++early_merges_;
}

std::uint64_t Plan::block_for(std::uint64_t runs) const {
  return std::clamp<std::uint64_t>(merge_memory_ / (runs + spare_blocks), 1, largest_block_);
}

void RunFile::add(Run run) {
  run.file = file.get();
  run.first = runs.empty() ? 0 : runs.back().first + runs.back().count;
  runs.push_back(std::move(run));
}

void MergeSort::make_runs(Context& own, File& input, const Run& list, Share share,
                          RunFile& output) const {
  const Stage sort{
      own.node().placement, [&](const Chunk& chunk) {
        const std::uint64_t count = records_in(chunk);
        output.add(sorted(list, {share.first + (chunk.page * plan_.run_length()), count}));
        return Step{{}, ordering_(count, count), chunk.size};
      }};
  const Bytes run_size = record_size_ * plan_.run_length();
  own.stream({Terminal::file(input, run_size),
              record_size_ * share.count,
              {sort},
              Terminal::file(*output.file, run_size)});
}

void MergeSort::merge_groups(Context& own, const RunFile& input, RunFile& output) const {
  for (auto next = input.runs.begin(); next != input.runs.end();) {
    std::vector<RunPart> parts;
    for (; next != input.runs.end() && parts.size() < plan_.fan_in(); ++next)
      parts.push_back(next->whole());
    output.add(merge_into(own, parts, *output.file, parts.front().run->first));
  }
}

Run MergeSort::merge_into(Context& own, const std::vector<RunPart>& parts, File& file,
                          std::uint64_t first) const {
  Stream rest;
  rest.sink =
      Terminal::file(file, record_size_ * plan_.block_for(ways_of(parts)), record_size_ * first);
  stream_merge(own, parts, std::move(rest));
  return merge(parts);
}

void MergeSort::merge_through(Context& own, const std::vector<RunPart>& parts,
                              const std::function<Work(std::uint64_t)>& consume) const {
  Stream rest;
  rest.stages = {{own.node().placement,
                  [&](const Chunk& chunk) { return Step{{}, consume(records_in(chunk)), {}}; }}};
  stream_merge(own, parts, std::move(rest));
}

void MergeSort::stream_merge(Context& own, const std::vector<RunPart>& parts, Stream rest) const {
  const std::uint64_t ways = ways_of(parts);
  if (ways == 0) return;
  std::vector<FileBlock> blocks;
  for (const auto& [part, share] : blocks_in_order_of_need(parts, plan_.block_for(ways))) {
    const Run& run = *parts[part].run;
    blocks.push_back(
        {run.file, Span::at(record_size_ * (run.first + share.first), record_size_ * share.count)});
  }
  // Nothing comes out before each part has a block in.
  rest.source = Terminal::files(blocks, ways - 1);
  rest.stages.insert(rest.stages.begin(),
                     {own.node().placement, [&](const Chunk& chunk) {
                        return Step{{}, ordering_(records_in(chunk), ways), chunk.size};
                      }});
  own.stream(rest);
}

}  // namespace nearside::sorting
