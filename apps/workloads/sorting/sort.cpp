#include "apps/workloads/sorting/sort.hpp"

#include <boost/sort/pdqsort/pdqsort.hpp>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <deque>
#include <functional>
#include <numeric>
#include <utility>

#include "apps/datasets/integer_list.hpp"
#include "apps/software/pfs/file_system.hpp"
#include "apps/workloads/files/file_system_user.hpp"
#include "apps/workloads/files/processes.hpp"
#include "apps/workloads/sorting/bucket_sort.hpp"
#include "platform/core/error.hpp"
#include "platform/core/random.hpp"
#include "platform/text/text.hpp"

namespace nearside::sorting {
namespace {

using Rank = Processes::Rank;
using IntegerBatch = Batch<std::int64_t>;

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
  for (const Integers& part : parts_) {
    for (const std::int64_t& integer : part)
      digest.add({reinterpret_cast<const char*>(&integer), sizeof integer});
  }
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

/// Each of p processes has n / p integers to sort, but the all-to-all takes p * p messages, and one
/// process merges the samples of all. The sum is least where p cubed is of the order of n.
std::uint64_t useful_processes(std::uint64_t integers) {
  return static_cast<std::uint64_t>(std::cbrt(static_cast<double>(integers) / 2));
}

Plan plan_for(std::uint64_t integers, const Processes& processes, const Target& target) {
  constexpr std::uint64_t most_runs = 1'000'000;
  // With less, a disk would spend most of its time seeking.
  constexpr Bytes least_block{std::uint64_t{1} << 20U};
  const Bytes memory = processes.memory_of_each(target.words(Plan::least_memory));
  const Plan plan(integers, processes.count(), target.words_in(memory), target.words(1),
                  least_block);
  const std::uint64_t runs = plan.input_blocks(plan.mean_bucket()) * processes.count();
  if (runs <= most_runs) return plan;
  throw InputError(
      Location::named("workload.memory"),
      fmt::format("with {} of memory a process there would be {} runs; the limit is {}",
                  to_text(memory), runs, most_runs));
}

/// The bucket sort on files. Each process has a part of the input, and merges its bucket into its
/// part of the output.
class ParallelSort final : public Program {
 public:
  ParallelSort(const IntegerBatch& input, Mode mode, const NodeShare& share,
               const pfs::Spec& file_system, const Target& target)
      : input_(input),
        mode_(mode),
        target_(target),
        processes_(target, share, file_system, useful_processes(input.count)),
        file_system_(file_system, target.machine(), target.placement()),
        workers_(processes_.count()),
        output_(processes_.count()) {
    std::iota(workers_.begin(), workers_.end(), 0);
    const Plan plan = checked_plan();
    for (Rank rank = 0; rank < processes_.count(); ++rank) {
      buckets_.emplace_back(
          plan,
          [this](std::uint64_t count, std::uint64_t places) { return ordering(count, places); },
          [this](Context& own, Bytes size) { return file_system_.create(own, size, of_runs); });
    }
  }

  void run(Context& host) override {
    host.phase("make_runs", [this](Context& job) {
      processes_.each(job, [this](Context& own, Rank rank) { make_runs(own, rank); });
    });
    while (
        std::any_of(buckets_.begin(), buckets_.end(), std::mem_fn(&MergeSort::has_too_many_runs))) {
      merge_in_each(host, [this](Context& own, Rank rank) {
        if (buckets_[rank].has_too_many_runs()) buckets_[rank].merge_early(own);
      });
    }
    merge_in_each(host, [this](Context& own, Rank rank) { write_output(own, rank); });
  }

  [[nodiscard]] std::vector<std::string> phases() const override { return {"make_runs", "merge"}; }
  [[nodiscard]] const Answer* answer() const override {
    return mode_ == Mode::executed ? &output_ : nullptr;
  }
  [[nodiscard]] std::vector<Metric> metrics(Duration /*elapsed*/) const override {
    std::uint32_t passes = 0;
    for (const MergeSort& bucket : buckets_) passes = std::max(passes, bucket.passes());
    std::vector<Metric> all{{"passes", static_cast<double>(passes)},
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
    if (plan.input_blocks(plan.mean_bucket()) > plan.fan_in())
      file_system_.check_room("the input and the runs", {size, size * 2, of_runs}, target_.input());
    return plan;
  }

  [[nodiscard]] Work ordering(std::uint64_t integers, std::uint64_t places) const {
    // A comparison loads, compares, and moves an integer or goes on to the next.
    constexpr double in_a_comparison = 4;
    const double comparisons = std::log2(static_cast<double>(std::max<std::uint64_t>(places, 1)));
    // A vectorised quicksort or merge compares a vector with another, packs the lanes of each side
    // by a table, and stores both.
    const Tuned comparison(target_.integer(), {{Effort::vector, 16}});
    return in_one_process(
        work_on(integers, {0, 0, comparisons * in_a_comparison, comparisons * target_.overhead()},
                places > 1 ? target_.words(2 * integers) : Bytes(),
                comparison * (comparisons * static_cast<double>(integers))));
  }

  void make_runs(Context& own, Rank rank) {
    const Share share = share_of(input_.count, rank, processes_.count());
    const Bytes size = target_.words(share.count);
    File& input = *lasting_.emplace_back(file_system_.existing(own.node(), size, input_or_output));
    file_system_.open(own);
    const auto make_run = [](Pile<std::int64_t> pile) {
      boost::sort::pdqsort_branchless(pile.real.begin(), pile.real.end());
      return Run{pile.count, std::move(pile.real)};
    };
    sort_into_buckets<std::int64_t>(own, processes_.team(own, rank), workers_,
                                    {input_, share, input, make_run, own.node()}, buckets_[rank]);
    runs_made_ += buckets_[rank].runs();
  }

  void write_output(Context& own, Rank rank) {
    MergeSort& bucket = buckets_[rank];
    std::unique_ptr<File> file =
        file_system_.create(own, target_.words(bucket.records()), input_or_output);
    output_.set_part(rank, bucket.merge_into(own, *file).integers);
    file->sync(own);
    lasting_.push_back(std::move(file));
  }

  /// No file may be removed while another is being written, so that waits for the last process.
  void merge_in_each(Context& host, const std::function<void(Context&, Rank)>& merge) {
    host.phase("merge", [&](Context& job) {
      processes_.each(job, merge);
      processes_.each(job, [this](Context& own, Rank rank) {
        for (std::unique_ptr<File>& file : buckets_[rank].take_spent_files())
          file_system_.remove(own, std::move(file), of_runs);
      });
    });
  }

  const IntegerBatch& input_;
  Mode mode_;
  Target target_;
  Processes processes_;
  pfs::FileSystem file_system_;
  Workers workers_;
  std::vector<std::unique_ptr<File>> lasting_;
  std::deque<MergeSort> buckets_;  ///< By rank.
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
    input_.real = read_integers(reader, column_, table_);
    input_.count = input_.real.size();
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
    input_.real.resize(input_.count);
    for (std::int64_t& integer : input_.real)
      integer = static_cast<std::int64_t>(random.below(std::uint64_t{1} << 32U));
  }

  NodeShare share_;
  std::string column_;
  TableHints table_;
  Bytes size_;
  Batch<std::int64_t> input_;
};

}  // namespace

std::unique_ptr<Workload> make_sort() {
  return std::make_unique<Sort>();
}

}  // namespace nearside
