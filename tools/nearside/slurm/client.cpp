#include "tools/nearside/slurm/client.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>
#include <utility>

#include "platform/core/error.hpp"
#include "platform/core/interruption.hpp"
#include "platform/core/numbers.hpp"
#include "platform/core/stopwatch.hpp"
#include "platform/core/text.hpp"
#include "tools/nearside/runs/subprocess.hpp"

namespace nearside::slurm {
namespace {

/// Seconds. While the controller is full, sbatch itself tries again for two minutes.
constexpr double longest_command = 180;
/// Seconds that a command has left after Ctrl-C. A submission must end before it can be cancelled.
constexpr double patience = 2;
constexpr double patience_with_scancel = 30;

Outcome run_command(const std::string& program, std::vector<std::string> arguments,
                    double seconds_after_interruption = patience) {
  const Stopwatch watch;
  double limit = longest_command;
  Subprocess command({program, std::move(arguments), ""}, Subprocess::Group::own);
  Outcome outcome = command
                        .finish([&] {
                          if (DeferredSignals::one_has_come())
                            limit = std::min(limit, watch.seconds() + seconds_after_interruption);
                          return watch.seconds() > limit;
                        })
                        .value_or(Outcome{1, "", program + " timed out"});
  outcome.messages =
      harmless(outcome.messages.substr(0, outcome.messages.find_last_not_of('\n') + 1));
  if (outcome.status != 0 && outcome.messages.empty())
    outcome.messages = fmt::format("{} ended with status {}", program, outcome.status);
  return outcome;
}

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

/// For --output, in which % starts a symbol. A backslash turns all symbols off.
std::string log_pattern(const std::filesystem::path& folder, bool is_array) {
  std::string pattern;
  for (const char c : folder.string()) {
    if (c == '\\') return "/dev/null";
    pattern.append(c == '%' ? 2 : 1, c);
  }
  return pattern + (is_array ? "/%A_%a.log" : "/%j.log");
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

// Other SBATCH_ variables are the user's defaults, and our options take precedence over them.
Client::Client(std::string job_name) : job_name_(std::move(job_name)) {
  std::vector<std::string> names{"SBATCH_WAIT", "SBATCH_ARRAY_INX", "SLURM_ARRAY_TASK_ID"};
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view variable = *entry;
    if (starts_with(variable, "SQUEUE_") || starts_with(variable, "SCANCEL_"))
      names.emplace_back(variable.substr(0, variable.find('=')));
  }
  for (const std::string& name : names) ::unsetenv(name.c_str());
}

void Client::connect() {
  const Outcome config = run_command("scontrol", {"show", "config"});
  const std::optional<std::uint64_t> array_size = limit_in(config.result, "\nMaxArraySize");
  if (!array_size) {
    throw InputError(Location::named("--executor slurm"),
                     "Slurm does not answer; run this where sbatch works\n" + config.messages);
  }
  has_arrays_ = *array_size > 0;
  // Every task counts towards MaxJobCount, which all users share.
  const std::uint64_t share = limit_in(config.result, "\nMaxJobCount").value_or(UINT64_MAX) / 2;
  const std::uint64_t tasks =
      limit_in(to_lower(config.result), "max_array_tasks").value_or(UINT64_MAX);
  largest_array_ = std::max<std::uint64_t>(1, std::min({*array_size, share, tasks}));
}

Submission Client::submit(std::size_t count, const std::vector<std::string>& options,
                          const std::filesystem::path& logs,
                          const std::vector<std::string>& script) const {
  std::vector<std::string> words = options;
  const std::string log = log_pattern(logs, has_arrays_);
  words.insert(words.end(), {"--open-mode=append", "--parsable", "--job-name=" + job_name_,
                             "--output=" + log, "--error=" + log});
  if (has_arrays_) words.push_back(fmt::format("--array=0-{}", count - 1));
  words.insert(words.end(), script.begin(), script.end());
  const Outcome outcome = run_command("sbatch", words);
  if (outcome.status != 0) return {answer_in(outcome.messages), {}, outcome.messages};
  const std::optional<std::uint64_t> job = job_id_in(outcome.result);
  if (!job)
    return {
        Submission::Answer::refused, {}, "it printed no job id, but " + in_quotes(outcome.result)};
  Submission submission{Submission::Answer::accepted, {}, outcome.messages};
  for (std::size_t task = 0; task < count; ++task)
    submission.ids.push_back(has_arrays_ ? fmt::format("{}_{}", *job, task) : std::to_string(*job));
  return submission;
}

std::vector<std::string> Client::selection() const {
  return {"--name=" + job_name_, fmt::format("--user={}", ::getuid())};
}

// By name, because squeue fails if it is asked for an id that it has forgotten.
Queue Client::queue() const {
  std::vector<std::string> words = selection();
  words.insert(words.end(),
               {"--all", "--states=all", "--array", "--noheader", "--format=%F %K %T %r"});
  const Outcome outcome = run_command("squeue", words);
  if (outcome.status != 0) return {{}, outcome.messages};
  Queue queue;
  std::istringstream lines(outcome.result);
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

bool Client::cancel() const {
  const Outcome outcome = run_command("scancel", selection(), patience_with_scancel);
  if (outcome.status != 0) {
    warn({}, fmt::format("jobs may be left in Slurm's queue; 'scancel --name={}' removes them\n{}",
                         job_name_, outcome.messages));
  }
  return outcome.status == 0;
}

}  // namespace nearside::slurm
