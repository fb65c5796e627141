#include "apps/workloads/sorting/merge_sort.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "apps/software/pfs/file_system.hpp"
#include "apps/workloads/files/block_pipeline.hpp"
#include "apps/workloads/files/processes.hpp"
#include "apps/workloads/sorting/sort_plan.hpp"
#include "apps/workloads/sorting/sorted_output.hpp"
#include "platform/core/error.hpp"

namespace nearside::sorting {
namespace {

using Rank = Processes::Rank;

constexpr pfs::FileOptions input_or_output{pfs::Purpose::lasting, pfs::Caching::cached, true};
constexpr pfs::FileOptions of_runs{pfs::Purpose::intermediate, pfs::Caching::cached, true};

/// The runs of one process, end to end in its file, or else in its memory.
struct RunFile {
  std::vector<Run> runs;
  std::unique_ptr<pfs::File> file;
};

/// Where a run is.
struct Source {
  Rank holder = 0;
  std::uint64_t first = 0;  ///< In the holder's file.
};

/// One of p processes sorts the p * p samples while the rest wait, and each of them has n / p
/// integers to sort. The sum is least where p cubed is of the order of n.
std::uint64_t useful_processes(std::uint64_t integers) {
  return static_cast<std::uint64_t>(std::cbrt(static_cast<double>(integers) / 8));
}

Plan plan_for(std::uint64_t integers, const Processes& processes, const Target& target) {
  constexpr std::uint64_t most_runs = 1'000'000;
  const Bytes memory = processes.memory_of_each(target.words(Plan::least_memory));
  const Plan plan(integers, processes.count(), target.words_in(memory), target.words(1).value());
  if (plan.first_runs() <= most_runs) return plan;
  throw InputError(
      Location::named("workload.memory"),
      fmt::format("with {} of memory a process there would be {} runs; the limit is {}",
                  to_text(memory), plan.first_runs(), most_runs));
}

class MergeSort final : public Program {
 public:
  MergeSort(const Run& input, Mode mode, const NodeShare& share, const pfs::Spec& file_system,
            const Target& target)
      : input_(input),
        mode_(mode),
        target_(target),
        processes_(target, share, file_system, useful_processes(input.count)),
        file_system_(file_system, target.machine(), target.placement()),
        plan_(checked_plan()),
        held_(processes_.count()),
        output_(processes_.count()) {}

  void run(Context& host) override {
    host.phase("make_runs", [this](Context& job) {
      processes_.each(job, [this](Context& own, Rank rank) { make_runs(own, rank); });
    });
    for (std::uint32_t pass = 0; pass < plan_.early_merges(); ++pass)
      host.phase("merge", [this](Context& job) { merge_own_runs(job); });
    host.phase("merge", [this](Context& job) { merge_ranges(job); });
  }

  [[nodiscard]] std::vector<std::string> phases() const override { return {"make_runs", "merge"}; }
  [[nodiscard]] const Answer* answer() const override {
    return mode_ == Mode::executed ? &output_ : nullptr;
  }
  [[nodiscard]] std::vector<Metric> metrics(Duration /*elapsed*/) const override {
    std::vector<Metric> all{{"passes", static_cast<double>(plan_.passes())},
                            {"runs", static_cast<double>(runs_made_)}};
    for (Metric& metric : file_system_.metrics()) all.push_back(std::move(metric));
    return all;
  }

 private:
  [[nodiscard]] Plan checked_plan() const {
    const Bytes size = target_.words(input_.count);
    file_system_.check_room("the input and the output", {size * 2, {}, of_runs}, target_.input());
    const Plan plan = plan_for(input_.count, processes_, target_);
    // An early merge has two sets of runs, and no output yet.
    file_system_.check_room("the input, the runs and the output",
                            {size * 2, plan.is_in_core() ? Bytes() : size, of_runs},
                            target_.input());
    if (plan.early_merges() > 0)
      file_system_.check_room("the input and the runs", {size, size * 2, of_runs}, target_.input());
    return plan;
  }

  [[nodiscard]] pfs::Span span_of(Share integers) const {
    return pfs::Span::at(target_.words(integers.first), target_.words(integers.count));
  }

  /// To put so many integers in order, if each could go to any of so many places.
  [[nodiscard]] Work ordering(std::uint64_t integers, std::uint64_t places) const {
    // A comparison loads, compares, and moves an integer or goes on to the next.
    constexpr double in_a_comparison = 4;
    const double comparisons = std::log2(static_cast<double>(std::max<std::uint64_t>(places, 1)));
    return in_one_process(
        work_on(integers, {0, 0, comparisons * in_a_comparison, comparisons * target_.overhead()},
                places > 1 ? target_.words(2 * integers) : Bytes()));
  }

  void make_runs(Context& own, Rank rank) {
    const Share share = share_of(input_.count, rank, processes_.count());
    const Bytes size = target_.words(share.count);
    pfs::File& input =
        *lasting_.emplace_back(file_system_.existing(own.node(), size, input_or_output));
    file_system_.open(own);
    RunFile& held = held_[rank];
    if (!plan_.is_in_core()) held.file = file_system_.create(own, size, of_runs);

    const std::uint64_t length = plan_.run_length();
    const auto part = [&](std::uint64_t run) {
      return Share{run * length, std::min(length, share.count - (run * length))};
    };
    BlockPipeline pipeline;
    pipeline.blocks = (share.count + length - 1) / length;
    pipeline.read = [&](Context& lane, std::uint64_t run) { input.read(lane, span_of(part(run))); };
    pipeline.compute = [&](Context& lane, std::uint64_t run) {
      held.runs.push_back(sorted(input_, {share.first + part(run).first, part(run).count}));
      lane.compute(ordering(part(run).count, part(run).count));
    };
    pipeline.write = [&](Context& lane, std::uint64_t run) {
      if (held.file) held.file->write(lane, span_of(part(run)));
    };
    pipeline.run(own);
    runs_made_ += pipeline.blocks;
  }

  void merge_own_runs(Context& job) {
    std::vector<RunFile> merged(processes_.count());
    processes_.each(job, [&](Context& own, Rank rank) {
      const Share share = share_of(input_.count, rank, processes_.count());
      merged[rank].file = file_system_.create(own, target_.words(share.count), of_runs);
      const std::vector<Run>& runs = held_[rank].runs;
      std::uint64_t done = 0;
      for (std::size_t next = 0; next < runs.size();) {
        const std::uint64_t start = done;
        std::vector<RunPart> parts;
        std::vector<Source> sources;
        for (; next < runs.size() && parts.size() < plan_.fan_in(); done += runs[next++].count) {
          parts.push_back({&runs[next], {0, runs[next].count}});
          sources.push_back({rank, done});
        }
        merged[rank].runs.push_back(merge_into(own, parts, sources, *merged[rank].file, start));
      }
    });
    remove_runs(job);
    held_ = std::move(merged);
  }

  void merge_ranges(Context& job) {
    std::vector<const Run*> runs;
    std::vector<Source> sources;
    for (Rank rank = 0; rank < processes_.count(); ++rank) {
      std::uint64_t first = 0;
      for (const Run& run : held_[rank].runs) {
        runs.push_back(&run);
        sources.push_back({rank, std::exchange(first, first + run.count)});
      }
    }
    const Ranges ranges(runs, processes_.count());
    if (processes_.count() > 1) {
      processes_.exchange(job, target_.words(ranges.samples() / processes_.count()),
                          ordering(ranges.samples(), runs.size()), target_.words(2 * runs.size()));
    }
    processes_.each(job, [&](Context& own, Rank rank) {
      const std::vector<RunPart> parts = ranges.parts_of(rank);
      std::uint64_t count = 0;
      for (const RunPart& part : parts) count += part.share.count;
      std::unique_ptr<pfs::File> file =
          file_system_.create(own, target_.words(count), input_or_output);
      output_.set_part(rank, merge_into(own, parts, sources, *file, 0).integers);
      file->sync(own);
      lasting_.push_back(std::move(file));
    });
    remove_runs(job);
  }

  /// Writes from the file's `first` integer on. Nothing comes out before each part has a block in.
  Run merge_into(Context& own, const std::vector<RunPart>& parts,
                 const std::vector<Source>& sources, pfs::File& file, std::uint64_t first) {
    const auto ways = static_cast<std::uint64_t>(std::count_if(
        parts.begin(), parts.end(), [](const RunPart& part) { return part.share.count > 0; }));
    const std::vector<MergeBlock> blocks = blocks_in_order_of_need(parts, plan_.block_for(ways));
    BlockPipeline pipeline;
    pipeline.blocks = blocks.size();
    pipeline.lead = std::max<std::uint64_t>(ways, 1) - 1;
    pipeline.read = [&](Context& lane, std::uint64_t block) {
      fetch(lane, sources[blocks[block].part], blocks[block].share);
    };
    pipeline.compute = [&](Context& lane, std::uint64_t block) {
      lane.compute(ordering(blocks[block].share.count, ways));
    };
    // The output goes in whole blocks, however small the parts of many processes are.
    std::uint64_t unwritten = 0;
    pipeline.write = [&](Context& lane, std::uint64_t block) {
      unwritten += blocks[block].share.count;
      const std::uint64_t count =
          block + 1 == blocks.size() ? unwritten : unwritten - (unwritten % plan_.block_for(ways));
      if (count == 0) return;
      unwritten -= count;
      file.write(lane, span_of({std::exchange(first, first + count), count}));
    };
    pipeline.run(own);
    return merge(parts);
  }

  void fetch(Context& lane, Source source, Share share) {
    if (pfs::File* file = held_[source.holder].file.get()) {
      file->read(lane, span_of({source.first + share.first, share.count}));
      return;
    }
    const NodeId home = lane.node();
    lane.on(processes_.node_of(source.holder),
            [&](Context& holder) { holder.transfer(home, target_.words(share.count)); });
  }

  void remove_runs(Context& job) {
    processes_.each(job, [this](Context& own, Rank rank) {
      held_[rank].runs.clear();
      if (held_[rank].file) file_system_.remove(own, std::move(held_[rank].file), of_runs);
    });
  }

  const Run& input_;
  Mode mode_;
  Target target_;
  Processes processes_;
  pfs::FileSystem file_system_;
  Plan plan_;
  std::vector<std::unique_ptr<pfs::File>> lasting_;
  std::vector<RunFile> held_;  ///< By rank.
  std::uint64_t runs_made_ = 0;
  SortedOutput output_;
};

}  // namespace

std::unique_ptr<Program> make_merge_sort(const Run& input, Mode mode, const NodeShare& share,
                                         const pfs::Spec& file_system, const Target& target) {
  return std::make_unique<MergeSort>(input, mode, share, file_system, target);
}

}  // namespace nearside::sorting
