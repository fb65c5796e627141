#include "apps/cli/sweep/slurm/replies.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "platform/core/error.hpp"
#include "platform/text/numbers.hpp"
#include "platform/text/text.hpp"

namespace nearside::slurm {
namespace {

bool mentions(const std::string& text, std::initializer_list<const char*> phrases) {
  return std::any_of(phrases.begin(), phrases.end(), [&text](const char* phrase) {
    return text.find(phrase) != std::string::npos;
  });
}

/// The number after a name and an equals sign, in what `scontrol show config` prints.
std::optional<std::uint64_t> limit_in(const std::string& config, const std::string& name) {
  const std::size_t found = config.find(name);
  if (found == std::string::npos) return std::nullopt;
  const std::size_t begin = config.find_first_not_of(" =", found + name.size());
  if (begin == std::string::npos) return std::nullopt;
  return parse_count(config.substr(begin, config.find_first_not_of("0123456789", begin) - begin));
}

/// --parsable prints "17" or "17;cluster", and a site's wrapper may add lines.
std::optional<std::uint64_t> job_id_in(const std::string& printed) {
  std::istringstream lines(printed);
  for (std::string line; std::getline(lines, line);) {
    if (const auto id = parse_count(line.substr(0, line.find(';')))) return id;
  }
  return std::nullopt;
}

Submission::Answer answer_in(const std::string& errors) {
  // MaxJobCount; and limits such as QOSMaxSubmitJobPerUserLimit and AssocGrpSubmitJobsLimit.
  if (mentions(errors, {"temporarily", "SubmitJob"})) return Submission::Answer::queue_full;
  if (mentions(errors, {"timed out", "Unable to contact", "Zero Bytes", "standby mode"}))
    return Submission::Answer::unknown;
  return Submission::Answer::refused;
}

}  // namespace

// By those that are final, since each version adds to the states in between.
bool JobStatus::has_ended() const {
  const std::initializer_list<const char*> final_states{"COMPLETED", "CANCELLED",     "FAILED",
                                                        "TIMEOUT",   "OUT_OF_MEMORY", "NODE_FAIL",
                                                        "PREEMPTED", "BOOT_FAIL",     "DEADLINE"};
  return std::find(final_states.begin(), final_states.end(), state) != final_states.end();
}

const JobStatus* Queue::find(const std::string& id) const {
  auto found = jobs.find(id);
  // The tasks of an array that ended before they started share one record.
  if (found == jobs.end()) found = jobs.find(id.substr(0, id.find('_')));
  return found == jobs.end() ? nullptr : &found->second;
}

bool Queue::is_idle() const {
  return std::all_of(jobs.begin(), jobs.end(),
                     [](const auto& job) { return job.second.has_ended(); });
}

std::optional<ClusterLimits> limits_in(const std::string& config) {
  const std::optional<std::uint64_t> array_size = limit_in(config, "\nMaxArraySize");
  if (!array_size) return std::nullopt;
  // Every task counts towards MaxJobCount, which all users share.
  const std::uint64_t share = limit_in(config, "\nMaxJobCount").value_or(UINT64_MAX) / 2;
  const std::uint64_t tasks = limit_in(to_lower(config), "max_array_tasks").value_or(UINT64_MAX);
  return ClusterLimits{*array_size > 0,
                       std::max<std::uint64_t>(1, std::min({*array_size, share, tasks}))};
}

Submission submission_in(const Outcome& sbatch, std::size_t count, bool is_array) {
  if (sbatch.status != 0) return {answer_in(sbatch.messages), {}, sbatch.messages};
  const std::optional<std::uint64_t> job = job_id_in(sbatch.result);
  if (!job) {
    return {
        Submission::Answer::refused, {}, "it printed no job id, but " + in_quotes(sbatch.result)};
  }
  Submission submission{Submission::Answer::accepted, {}, sbatch.messages};
  for (std::size_t task = 0; task < count; ++task)
    submission.ids.push_back(is_array ? fmt::format("{}_{}", *job, task) : std::to_string(*job));
  return submission;
}

Queue queue_in(const std::string& printed) {
  Queue queue;
  std::istringstream lines(printed);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream fields(line);
    std::string id;
    std::string task;
    JobStatus status;
    if (!(fields >> id >> task >> status.state) || !parse_count(id)) continue;
    std::getline(fields >> std::ws, status.reason);
    if (parse_count(task)) id += "_" + task;
    queue.jobs[id] = status;
  }
  return queue;
}

std::string final_state(const std::string& state, const std::string& log) {
  return state.empty() && mentions(log, {"DUE TO TIME LIMIT"}) ? "TIMEOUT" : state;
}

std::string fate_in_words(const std::string& state) {
  static const std::map<std::string, std::string> fates{
      {"", "is no longer in the queue, so it was cancelled or has failed"},
      {"CANCELLED", "was cancelled"},
      {"TIMEOUT", "reached its time limit; see --time"},
      {"OUT_OF_MEMORY", "ran out of memory; see --mem"},
      {"NODE_FAIL", "lost its node"},
      {"PREEMPTED", "was preempted"},
      {"COMPLETED", "ended, but its results did not arrive"},
      {"FAILED", "failed; the nodes must see the program, the inputs and --out at the same paths"}};
  const auto found = fates.find(state);
  return found == fates.end() ? "ended in the state " + state : found->second;
}

}  // namespace nearside::slurm
