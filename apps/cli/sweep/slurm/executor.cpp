#include "apps/cli/sweep/slurm/executor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <list>
#include <numeric>
#include <set>

#include "apps/cli/sweep/runs/process_pool.hpp"
#include "apps/cli/sweep/slurm/client.hpp"
#include "apps/cli/sweep/slurm/job_folder.hpp"
#include "platform/core/error.hpp"
#include "platform/core/interruption.hpp"
#include "platform/core/output_file.hpp"
#include "platform/text/text.hpp"

namespace nearside::slurm {
namespace {

/// Seconds for which NFS, by default, may hide a new file from another machine.
constexpr double longest_file_delay = 60;

std::size_t parts_of(std::size_t count, std::size_t size) {
  return (count + size - 1) / size;
}

/// As many as fill half of the shortest time limit, going by a trial of three on this machine.
std::size_t points_for_a_job(const SlurmPoints& points, std::size_t jobs) {
  constexpr double seconds_of_a_job = 30;
  constexpr double longest_trial = 5;
  constexpr std::size_t fewest_jobs = 8;  // The other points may take far longer.
  constexpr std::size_t most_points = 1000;
  std::size_t size = std::min(most_points, parts_of(points.count, std::min(jobs, fewest_jobs)));
  for (const std::size_t point : {points.count - 1, points.count / 2, std::size_t{0}}) {
    if (size == 1) break;
    const Stopwatch watch;
    const auto gives_up = [&watch] {
      return watch.seconds() > longest_trial || DeferredSignals::one_has_come();
    };
    if (!Subprocess(printing_json(points.launch(point))).finish(gives_up)) return 1;
    size = std::min(size, static_cast<std::size_t>(seconds_of_a_job / watch.seconds()));
  }
  return std::max<std::size_t>(size, 1);
}

/// The points of one job.
struct Batch {
  std::size_t number = 0;
  std::vector<std::size_t> points;
  std::string job_id;
  std::size_t reported = 0;        ///< The first so many of the points.
  std::optional<double> ended_at;  ///< When squeue first showed that the job was over.
};

class Executor {
 public:
  Executor(const SlurmSettings& settings, const std::filesystem::path& sweep_folder,
           const SlurmPoints& points)
      : settings_(settings),
        points_(points),
        folder_(JobFolder::create_in(sweep_folder)),
        client_(folder_.job_name()),
        progress_(points.count, Progress::always),
        waiting_(points.count) {
    std::iota(waiting_.begin(), waiting_.end(), 0);
  }

  void run() {
    client_.connect();
    array_size_ = client_.largest_array();
    batch_size_ = settings_.points_per_job ? *settings_.points_per_job
                                           : points_for_a_job(points_, settings_.jobs);
    watch_ = {};
    while (done_ < points_.count && !DeferredSignals::one_has_come()) {
      submit_what_fits();
      DeferredSignals::sleep(std::clamp(watch_.seconds() / 50, 0.05, 2.0));
      if (watch_.seconds() >= next_look_at_) look_at_queue();
      collect();
    }
  }

  /// Leaves no job and no file behind.
  void close() {
    const bool is_cut_short = done_ < points_.count;
    if (may_have_jobs_ && (is_cut_short || may_have_strays_) && !client_.cancel()) {
      folder_.remove_contents();  // The folder itself lets the next run try again.
      return;
    }
    constexpr double longest_farewell = 5;
    const Stopwatch farewell;
    while (may_have_jobs_ && farewell.seconds() < longest_farewell && !client_.queue().is_idle())
      DeferredSignals::sleep(0.1 + (farewell.seconds() / 2));
    folder_.remove();
    if (may_have_jobs_ && is_cut_short) tell_once("Cancelled this sweep's Slurm jobs.");
  }

 private:
  void tell_once(const std::string& message) {
    if (message.empty() || !told_.insert(message).second) return;
    progress_.wipe();
    tell(message + "\n");
  }

  /// Seconds until the controller may be troubled again: the longer the sweep, the less often.
  [[nodiscard]] double pause() const { return std::clamp(watch_.seconds() / 4, 0.5, 30.0); }

  void submit_what_fits() {
    while (!waiting_.empty() && watch_.seconds() >= next_submission_at_ &&
           !DeferredSignals::one_has_come()) {
      const std::size_t wanted = std::min(array_size_, parts_of(waiting_.size(), batch_size_));
      const std::size_t room = settings_.jobs - running_.size();
      // A few large arrays cost the controller less than many small ones.
      if (room < std::min(wanted, parts_of(settings_.jobs, 10))) return;
      submit(std::min(wanted, room));
    }
  }

  Batch next_batch() {
    const auto end =
        waiting_.begin() + static_cast<std::ptrdiff_t>(std::min(batch_size_, waiting_.size()));
    Batch batch;
    batch.number = batches_made_++;
    batch.points.assign(waiting_.begin(), end);
    waiting_.erase(waiting_.begin(), end);
    std::vector<Launch> launches(batch.points.size());
    std::transform(batch.points.begin(), batch.points.end(), launches.begin(), points_.launch);
    folder_.write_batch(batch.number, launches);
    return batch;
  }

  void submit(std::size_t jobs) {
    std::vector<Batch> batches(jobs);
    for (Batch& batch : batches) batch = next_batch();
    const Submission submission = client_.submit(jobs, settings_.sbatch_options, folder_.path(),
                                                 folder_.array_script(batches.front().number));
    if (submission.answer == Submission::Answer::refused) {
      throw InputError(Location::named("--executor slurm"),
                       "sbatch refused the jobs:\n" + submission.messages);
    }
    may_have_jobs_ = true;
    if (submission.answer != Submission::Answer::accepted) {
      take_back(batches, submission);
      return;
    }
    tell_once(submission.messages);
    if (std::exchange(is_first_submission_, false)) {
      tell_once(fmt::format("Running {} in Slurm jobs called {}, up to {} in each",
                            counted(points_.count, "point"), client_.job_name(), batch_size_));
    }
    for (std::size_t task = 0; task < jobs; ++task) batches[task].job_id = submission.ids.at(task);
    running_.insert(running_.end(), batches.begin(), batches.end());
  }

  /// Their points get new batches, so jobs that Slurm took without saying so find nothing to do.
  void take_back(const std::vector<Batch>& batches, const Submission& submission) {
    for (auto batch = batches.rbegin(); batch != batches.rend(); ++batch) {
      folder_.remove_batch(batch->number);
      waiting_.insert(waiting_.begin(), batch->points.begin(), batch->points.end());
    }
    may_have_strays_ = true;
    if (submission.answer == Submission::Answer::queue_full && batches.size() > 1) {
      array_size_ = batches.size() / 2;
      return;
    }
    array_size_ = client_.largest_array();
    next_submission_at_ = watch_.seconds() + pause();
    if (!DeferredSignals::one_has_come())
      tell_once("Slurm takes no more jobs for now, so the rest wait:\n" + submission.messages);
  }

  void look_at_queue() {
    const Queue queue = client_.queue();
    next_look_at_ = watch_.seconds() + pause();
    if (DeferredSignals::one_has_come()) return;
    if (!queue.error.empty()) {
      tell_once("squeue failed, and will be asked again:\n" + queue.error);
      return;
    }
    // After squeue has answered, so that all is in of a job that it shows as over.
    collect();
    running_.remove_if([&](Batch& batch) {
      const JobStatus* status = queue.find(batch.job_id);
      if (status == nullptr || status->has_ended())
        return settle(batch, status == nullptr ? "" : status->state);
      batch.ended_at.reset();
      tell_why_it_waits(*status);
      return false;
    });
  }

  /// Some reasons, such as PartitionTimeLimit, hold for ever.
  void tell_why_it_waits(const JobStatus& status) {
    static const std::set<std::string> usual{"None", "Priority", "Resources", "BeginTime"};
    if (status.state == "PENDING" && usual.count(status.reason) == 0)
      tell_once("Slurm keeps jobs waiting, for the reason " + harmless(status.reason));
  }

  /// Deals with the unfinished points of a job that is over. False if it is too soon to say.
  bool settle(Batch& batch, const std::string& shown_state) {
    // It takes a second look, since a job that is being requeued can seem to have ended.
    const bool is_first_look = !batch.ended_at;
    const double since = watch_.seconds() - batch.ended_at.value_or(watch_.seconds());
    if (is_first_look) batch.ended_at = watch_.seconds();
    const bool files_are_late =
        shown_state == "COMPLETED" || folder_.journal(batch.number).size() > batch.reported;
    if (is_first_look || (files_are_late && since < longest_file_delay)) return false;

    const std::string log = folder_.log(batch.job_id);
    const std::string state = final_state(shown_state, log);
    const Outcome failure{
        1, "", fmt::format("Slurm job {} {}\n{}", batch.job_id, fate_in_words(state), log)};
    // One point must not hold up those behind it, nor be blamed for the time that others took.
    std::size_t failing = batch.points.size() - batch.reported;
    if (state == "OUT_OF_MEMORY") failing = 1;
    if (state == "TIMEOUT") {
      failing = batch.reported == 0 ? 1 : 0;
      batch_size_ = std::min(batch_size_, std::max<std::size_t>(batch.reported / 2, 1));
    }
    for (; failing > 0; --failing) report_next(batch, failure);
    if (batch.reported < batch.points.size()) {
      tell_once(fmt::format("Slurm job {} {}. New jobs take its other points.", batch.job_id,
                            fate_in_words(state)));
      waiting_.insert(waiting_.end(),
                      batch.points.begin() + static_cast<std::ptrdiff_t>(batch.reported),
                      batch.points.end());
    }
    folder_.remove_batch(batch.number);
    return true;
  }

  void collect() {
    running_.remove_if([this](Batch& batch) {
      const std::vector<int> statuses = folder_.journal(batch.number);
      while (batch.reported < std::min(statuses.size(), batch.points.size())) {
        const std::optional<Outcome> outcome =
            folder_.outcome(batch.number, batch.reported, statuses[batch.reported]);
        if (!outcome) break;
        report_next(batch, *outcome);
      }
      if (batch.reported < batch.points.size()) return false;
      folder_.remove_batch(batch.number);
      return true;
    });
  }

  void report_next(Batch& batch, const Outcome& outcome) {
    progress_.wipe();
    const std::size_t place = batch.reported++;
    points_.finished(batch.points[place], outcome, folder_.file_list(batch.number, place));
    progress_.show(++done_);
  }

  const SlurmSettings& settings_;
  const SlurmPoints& points_;
  JobFolder folder_;
  Client client_;
  ProgressReport progress_;
  Stopwatch watch_;

  std::deque<std::size_t> waiting_;  ///< Points that no job has.
  std::list<Batch> running_;         ///< Or waiting in Slurm's queue.
  std::size_t done_ = 0;
  std::size_t batches_made_ = 0;
  std::size_t batch_size_ = 1;
  std::size_t array_size_ = 1;
  double next_look_at_ = 0.5;
  double next_submission_at_ = 0;
  bool is_first_submission_ = true;
  bool may_have_jobs_ = false;
  bool may_have_strays_ = false;  ///< Jobs whose ids sbatch did not give.
  std::set<std::string> told_;
};

}  // namespace
}  // namespace nearside::slurm

namespace nearside {

void run_on_slurm(const SlurmSettings& settings, const std::filesystem::path& sweep_folder,
                  const SlurmPoints& points) {
  if (points.count == 0) return;
  const DeferredSignals deferred;
  slurm::Executor executor(settings, sweep_folder, points);
  try {
    executor.run();
  } catch (...) {
    executor.close();
    throw;
  }
  executor.close();
}

void cancel_abandoned_jobs(const std::filesystem::path& sweep_folder) {
  for (const slurm::JobFolder& folder : slurm::JobFolder::left_in(sweep_folder)) {
    tell("Cancelling any Slurm jobs that an earlier sweep left\n");
    if (slurm::Client(folder.job_name()).cancel()) {
      folder.remove();
    } else {
      folder.remove_contents();
    }
  }
}

}  // namespace nearside
