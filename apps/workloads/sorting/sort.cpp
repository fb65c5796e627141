#include "apps/workloads/sorting/sort.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

#include "apps/datasets/integer_list.hpp"
#include "apps/software/pfs/file_system.hpp"
#include "apps/workloads/files/file_system_user.hpp"
#include "apps/workloads/files/processes.hpp"
#include "apps/workloads/sorting/merge_sort.hpp"
#include "platform/core/error.hpp"
#include "platform/core/random.hpp"
#include "platform/text/text.hpp"

namespace nearside::sorting {
namespace {

using Rank = Processes::Rank;

constexpr pfs::FileOptions input_or_output{pfs::Purpose::lasting, pfs::Caching::cached, true};
constexpr pfs::FileOptions of_runs{pfs::Purpose::intermediate, pfs::Caching::cached, true};

/// What the processes wrote, one after another.
class SortedOutput final : public Answer {
 public:
  explicit SortedOutput(std::uint32_t processes) : parts_(processes) {}

  void set_part(std::uint32_t process, Integers integers) { parts_[process] = std::move(integers); }

  void summarise(nlohmann::ordered_json& fields) const override;
  [[nodiscard]] std::string noun() const override { return "order"; }
  [[nodiscard]] Digest digest() const override;
  void write(OutputFile& file) const override;

 private:
  [[nodiscard]] std::int64_t at(std::uint64_t index) const;

  std::vector<Integers> parts_;
};

void SortedOutput::summarise(nlohmann::ordered_json& fields) const {
  std::uint64_t count = 0;
  for (const Integers& part : parts_) count += part.size();
  fields["count"] = count;
  fields["first"] = at(0);
  fields["median"] = at((count - 1) / 2);
  fields["last"] = at(count - 1);
}

Digest SortedOutput::digest() const {
  Digest digest;
  for (const Integers& part : parts_) digest.add(part);
  return digest;
}

void SortedOutput::write(OutputFile& file) const {
  for (const Integers& part : parts_) {
    for (const std::int64_t integer : part) file.write(fmt::format("{}\n", integer));
  }
}

std::int64_t SortedOutput::at(std::uint64_t index) const {
  auto part = parts_.begin();
  for (; index >= part->size(); ++part) index -= part->size();
  return (*part)[index];
}

/// Runs that stay in the memory of the process that made them, which sends others their parts.
class InMemory final : public File {
 public:
  explicit InMemory(NodeId holder) : holder_(holder) {}

  void move(Context& client, Access access, Span span) override {
    if (access != Access::read) return;
    const NodeId reader = client.node();
    client.on(holder_, [&](Context& holder) { holder.transfer(reader, span.size()); });
  }

 private:
  NodeId holder_;
};

/// One of p processes sorts the p * p samples while the rest wait, and each of them has n / p
/// integers to sort. The sum is least where p cubed is of the order of n.
std::uint64_t useful_processes(std::uint64_t integers) {
  return static_cast<std::uint64_t>(std::cbrt(static_cast<double>(integers) / 8));
}

Plan plan_for(std::uint64_t integers, const Processes& processes, const Target& target) {
  constexpr std::uint64_t most_runs = 1'000'000;
  // With less, a disk would spend most of its time seeking.
  constexpr Bytes least_block{std::uint64_t{1} << 20U};
  const Bytes memory = processes.memory_of_each(target.words(Plan::least_memory));
  const Plan plan(integers, processes.count(), target.words_in(memory), target.words(1),
                  least_block);
  if (plan.first_runs() <= most_runs) return plan;
  throw InputError(
      Location::named("workload.memory"),
      fmt::format("with {} of memory a process there would be {} runs; the limit is {}",
                  to_text(memory), plan.first_runs(), most_runs));
}

/// Each process sorts its part of the input into runs. A sample then gives each a range of values,
/// which it merges from the runs of all into its part of the output.
class ParallelSort final : public Program {
 public:
  ParallelSort(const Run& input, Mode mode, const NodeShare& share, const pfs::Spec& file_system,
               const Target& target)
      : input_(input),
        mode_(mode),
        target_(target),
        processes_(target, share, file_system, useful_processes(input.count)),
        file_system_(file_system, target.machine(), target.placement()),
        sort_(
            checked_plan(), target.words(1),
            [this](std::uint64_t count, std::uint64_t places) { return ordering(count, places); }),
        held_(processes_.count()),
        output_(processes_.count()) {}

  void run(Context& host) override {
    host.phase("make_runs", [this](Context& job) {
      processes_.each(job, [this](Context& own, Rank rank) { make_runs(own, rank); });
    });
    for (std::uint32_t pass = 0; pass < sort_.plan().early_merges(); ++pass)
      host.phase("merge", [this](Context& job) { merge_own_runs(job); });
    host.phase("merge", [this](Context& job) { merge_ranges(job); });
  }

  [[nodiscard]] std::vector<std::string> phases() const override { return {"make_runs", "merge"}; }
  [[nodiscard]] const Answer* answer() const override {
    return mode_ == Mode::executed ? &output_ : nullptr;
  }
  [[nodiscard]] std::vector<Metric> metrics(Duration /*elapsed*/) const override {
    std::vector<Metric> all{{"passes", static_cast<double>(sort_.plan().passes())},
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
    File& input = *lasting_.emplace_back(file_system_.existing(own.node(), size, input_or_output));
    file_system_.open(own);
    RunFile& held = held_[rank];
    held.file = sort_.plan().is_in_core() ? std::make_unique<InMemory>(own.node())
                                          : file_system_.create(own, size, of_runs);
    sort_.make_runs(own, input, input_, share, held);
    runs_made_ += held.runs.size();
  }

  void merge_own_runs(Context& job) {
    std::vector<RunFile> merged(processes_.count());
    processes_.each(job, [&](Context& own, Rank rank) {
      const Share share = share_of(input_.count, rank, processes_.count());
      merged[rank].file = file_system_.create(own, target_.words(share.count), of_runs);
      sort_.merge_groups(own, held_[rank], merged[rank]);
    });
    remove_runs(job);
    held_ = std::move(merged);
  }

  void merge_ranges(Context& job) {
    std::vector<const Run*> runs;
    for (const RunFile& held : held_) {
      for (const Run& run : held.runs) runs.push_back(&run);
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
      std::unique_ptr<File> file = file_system_.create(own, target_.words(count), input_or_output);
      output_.set_part(rank, sort_.merge_into(own, parts, *file).integers);
      file->sync(own);
      lasting_.push_back(std::move(file));
    });
    remove_runs(job);
  }

  void remove_runs(Context& job) {
    processes_.each(job, [this](Context& own, Rank rank) {
      held_[rank].runs.clear();
      if (!sort_.plan().is_in_core())
        file_system_.remove(own, std::move(held_[rank].file), of_runs);
    });
  }

  const Run& input_;
  Mode mode_;
  Target target_;
  Processes processes_;
  pfs::FileSystem file_system_;
  MergeSort sort_;
  std::vector<std::unique_ptr<File>> lasting_;
  std::vector<RunFile> held_;  ///< By rank.
  std::uint64_t runs_made_ = 0;
  SortedOutput output_;
};

}  // namespace
}  // namespace nearside::sorting

namespace nearside {
namespace {

class Sort final : public Workload, public FileSystemUser {
 public:
  void fit_to(const Machine& machine, const Config& config) override {
    file_system().check(config, machine);
    if (input_.count == 0) make_integers(machine.word_size, config);
  }
  [[nodiscard]] Placement default_placement(const Machine& machine) const override {
    return file_user_placement(machine);
  }
  [[nodiscard]] bool needs_dram() const override { return true; }
  [[nodiscard]] std::string data_in_words() const override {
    return fmt::format("{} ({})", input_or("generated data"), counted(input_.count, "integer"));
  }
  [[nodiscard]] std::unique_ptr<Program> plan(const Target& target) const override {
    return std::make_unique<sorting::ParallelSort>(input_, mode(), share_, file_system(), target);
  }

 private:
  void declare_algorithm(Parameters& keys) override {
    share_.declare(keys);
    keys.add_text("column", column_,
                  "The input's column, by name or by number from 1, if it has several")
        .or_default("auto");
    table_.declare(keys);
  }
  void declare_generator(Parameters& keys) override {
    keys.add("size", size_, {"1B", "1PiB"}, "Of random integers, a word each").or_default("16MiB");
  }

  void read(TextReader& reader) override {
    input_.integers = read_integers(reader, column_, table_);
    input_.count = input_.integers.size();
  }
  /// Their number depends on the machine's word.
  void generate(const Config& config) override {
    if (column_ != "auto")
      refuse_settings(config, {"workload.column"}, "there is no --input to take a column of");
  }

  void make_integers(Bytes word, const Config& config) {
    constexpr std::uint64_t most_integers = std::uint64_t{1} << 28U;
    // So few take a disk a dozen turns, and chance decides whether they need one more.
    constexpr std::uint64_t most_made_for_size_only = std::uint64_t{1} << 22U;
    input_.count = units_to_hold(size_, word);
    if (!executes() && input_.count > most_made_for_size_only) return;
    if (input_.count > most_integers) {
      refuse_settings(
          config, {"workload.size"},
          fmt::format("at most {} can be generated; for more, set workload.mode=size-only",
                      to_text(word * most_integers)));
    }
    Random random(seed());
    input_.integers.resize(input_.count);
    for (std::int64_t& integer : input_.integers)
      integer = static_cast<std::int64_t>(random.below(std::uint64_t{1} << 32U));
  }

  NodeShare share_;
  std::string column_;
  TableHints table_;
  Bytes size_;
  sorting::Run input_;
};

}  // namespace

std::unique_ptr<Workload> make_sort() {
  return std::make_unique<Sort>();
}

}  // namespace nearside
