#include "apps/workloads/io/io.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <map>
#include <utility>

#include "apps/workloads/io/job_files.hpp"
#include "apps/workloads/io/job_options.hpp"
#include "apps/workloads/io/job_reader.hpp"
#include "apps/workloads/io/job_requests.hpp"
#include "platform/api/pace.hpp"
#include "platform/core/text.hpp"

namespace nearside {
namespace {

/// Each takes a thread.
constexpr std::size_t most_jobs_at_once = 1024;

/// Jobs that run side by side. A stonewall begins the next.
struct JobGroup {
  std::string name;
  std::vector<JobPlan> plans;
};

class IoProgram : public Program {
 public:
  IoProgram(const std::vector<JobGroup>& groups, Placement placement, std::uint64_t seed)
      : groups_(groups), placement_(placement), seeds_(seed) {}

  [[nodiscard]] std::vector<JobTotals> jobs() const override {
    if (jobs_.size() == 1) return {};
    return {jobs_.begin(), jobs_.end()};
  }

  void run(Context& host) override {
    for (const JobGroup& group : groups_) {
      const Context::Task whole = [&](Context& context) {
        context.on({placement_, 0}, [&](Context& node) { run_group(node, group); });
      };
      if (groups_.size() > 1) {
        host.phase(group.name, whole);
      } else {
        whole(host);
      }
    }
  }

  [[nodiscard]] std::vector<std::string> phases() const override {
    std::vector<std::string> names;
    if (groups_.size() == 1) return names;
    names.reserve(groups_.size());
    for (const JobGroup& group : groups_) names.push_back(group.name);
    return names;
  }

  [[nodiscard]] bool uses_one_node() const override { return true; }

  [[nodiscard]] double planned_pages() const override {
    double total = 0;
    for (const JobGroup& group : groups_) {
      for (const JobPlan& plan : group.plans) {
        if (plan.expected_requests() == 0) return 0;
        total += plan.expected_requests();
      }
    }
    return total;
  }

 private:
  void run_group(Context& node, const JobGroup& group) {
    std::vector<Context::Task> tasks;
    const IoJob* last_job = nullptr;
    for (const JobPlan& plan : group.plans) {
      // The copies of a job count together.
      if (std::exchange(last_job, &plan.job) != &plan.job) jobs_.push_back({plan.job.name, {}, {}});
      const auto queue = static_cast<std::uint32_t>(tasks.size());
      const std::uint64_t seed = seeds_.below(UINT64_MAX) + plan.job.seed;
      tasks.emplace_back([&plan, &totals = jobs_.back(), queue, seed](Context& context) {
        const Instant start = context.now() + plan.job.start_delay;
        JobRequests requests(plan, queue, seed);
        Pace pace(plan.expected_requests());
        const auto next = [&, began = context.now()](Duration elapsed) {
          pace.step(began + elapsed);
          return requests.next(elapsed);
        };
        context.submit({plan.job.depth, false, next, &totals.requests, true});
        totals.time = std::max(context.now(), start) - start;
      });
    }
    node.parallel(tasks);
  }

  const std::vector<JobGroup>& groups_;
  Placement placement_;
  Random seeds_;
  std::deque<JobTotals> jobs_;  ///< A deque, because running loads point into it.
};

/// Says where a job will not do what its options seem to ask.
void warn_of_limits(const JobPlan& plan, Bytes capacity) {
  const IoJob& job = plan.job;
  if (plan.is_cut_short) {
    warn(job.location,
         fmt::format("size reaches past the end of the storage at {}, so the job goes round a "
                     "region of {}",
                     to_text(capacity), to_text(plan.length)));
  }
  if (job.time_based && job.runtime == Duration()) {
    warn(job.location, "time_based has no effect without a runtime");
  }
  if (job.number_ios > 0 && job.runtime == Duration() &&
      plan.expected_requests() < static_cast<double>(plan.most_requests)) {
    warn(job.location, fmt::format("the job ends after {}, before number_ios, as in fio; raise "
                                   "io_size for more",
                                   to_text(plan.most_bytes)));
  }
}

/// A group starts when the one before it has ended.
void check_runtimes(const std::vector<JobGroup>& groups) {
  double end = 0;
  for (const JobGroup& group : groups) {
    const double start = end;
    for (const JobPlan& plan : group.plans) {
      const IoJob& job = plan.job;
      end = std::max(end, start + to_seconds(job.start_delay +
                                             (plan.needs_time_to_end ? job.runtime : Duration())));
      if (end <= to_seconds(longest_duration)) continue;
      throw InputError(
          job.location,
          "this job would end after more than 100 days, the longest time that can be simulated");
    }
  }
}

class IoWorkload : public Workload {
 public:
  [[nodiscard]] bool is_load() const override { return true; }

  void fit_to(const Machine& machine, const Config& /*config*/) override {
    JobFiles files(machine.capacity);
    for (const IoJob& job : jobs_) {
      if (groups_.empty() || job.waits_for_earlier) {
        groups_.push_back({job.name, {}});
        std::string& name = groups_.back().name;
        std::replace_if(name.begin(), name.end(), is_blank,
                        '_');  // It names a signal of a waveform.
      }
      std::vector<JobPlan>& plans = groups_.back().plans;
      if (plans.size() + job.clones > most_jobs_at_once) {
        throw InputError(job.location,
                         fmt::format("at most {} jobs can run at once", most_jobs_at_once));
      }
      for (std::uint64_t clone = 0; clone < job.clones; ++clone) {
        plans.emplace_back(job, clone, files.start_of(job, clone), machine.capacity);
      }
      warn_of_limits(plans.back(), machine.capacity);
    }
    check_runtimes(groups_);
  }

  [[nodiscard]] std::string data_in_words() const override {
    if (const std::optional<std::string>& file = input())
      return *file + ", " + counted(jobs_.size(), "job");
    const IoJob& job = jobs_.front();
    const Direction& first = job.first_direction();
    return fmt::format(
        "{} {}{} at depth {}{}", to_text(first.smallest()),
        first.largest() > first.smallest() ? "to " + to_text(first.largest()) + " " : "",
        texts_.at("rw"), job.depth, job.clones > 1 ? ", " + counted(job.clones, "job") : "");
  }

  [[nodiscard]] std::unique_ptr<Program> plan(const Target& target) const override {
    return std::make_unique<IoProgram>(groups_, target.placement(), seed());
  }

 private:
  /// The keys are taken as text, because they are read as a job file's lines are.
  void declare_algorithm(Parameters& keys) override {
    for (const JobOption& option : job_options()) {
      Parameter& key = keys.add_text(option.name, texts_[option.name], option.help);
      key.type = option.kind.type;
      key.accepts = option.kind.accepts;
      key.or_default(option.default_text);
    }
  }

  void read(TextReader& reader) override { sections_ = read_fio_file(reader); }
  void generate(const Config& /*config*/) override {
    sections_ = {{"io", Location::named("--workload io"), {}}};
  }
  void prepare(const Config& config) override {
    jobs_ = read_jobs(sections_, config);
    if (!input()) jobs_.front().file.reset();
  }

  std::map<std::string, std::string> texts_;
  std::vector<FioSection> sections_;
  std::vector<IoJob> jobs_;
  std::vector<JobGroup> groups_;
};

}  // namespace

std::unique_ptr<Workload> make_io() {
  return std::make_unique<IoWorkload>();
}

}  // namespace nearside
