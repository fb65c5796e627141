#include "apps/cli/sweep/slurm/job_folder.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <system_error>

#include "apps/cli/sweep/runs/process_pool.hpp"
#include "apps/cli/sweep/runs/whole_file.hpp"
#include "platform/core/digest.hpp"
#include "platform/core/error.hpp"
#include "platform/text/numbers.hpp"
#include "platform/text/text.hpp"

namespace nearside::slurm {
namespace {

namespace fs = std::filesystem;

constexpr const char* folder_prefix = ".nearside-slurm-";
/// The shell adds this to the number of the signal that ended a command.
constexpr int signal_status = 128;

// sbatch looks for options in this, so it has none of the user's text.
constexpr const char* array_script_text = R"sh(#!/bin/sh
exec /bin/sh "$1/$(($2 + ${SLURM_ARRAY_TASK_ID:-0}))/run.sh"
)sh";

constexpr const char* batch_preamble = R"sh(batch=${0%/*}
# With a trap, the shell outlasts its point and leaves no orphan for Slurm to wait for.
trap 'exit 143' TERM
# A job that Slurm has requeued goes on where it was.
finished=0
while read -r _; do finished=$((finished + 1)); done <"$batch/journal" || exit

# point PLACE FOLDER COMMAND...
point() {
  place=$1
  [ "$place" -ge "$finished" ] || return 0
  cd "$2" || exit
  shift 2
  "$@" >"$batch/$place.json" 2>"$batch/$place.err"
  status=$?
  # SIGTERM is Slurm ending the job, and no fault of the point.
  [ "$status" -ne 143 ] || exit "$status"
  echo "$status" >>"$batch/journal" || exit
}
)sh";

std::string shell_word(const std::string& text) {
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return word + "'";
}

}  // namespace

JobFolder JobFolder::create_in(const fs::path& sweep_folder) {
  std::string path = (sweep_folder / folder_prefix).string() + "XXXXXX";
  if (::mkdtemp(path.data()) == nullptr) {
    const int cause = errno;
    throw std::system_error(cause, std::generic_category(),
                            "cannot make a folder in " + in_quotes(sweep_folder.string()));
  }
  JobFolder folder(path);
  try {
    write_whole(folder.path_ / "array.sh", array_script_text);
  } catch (...) {
    folder.remove();
    throw;
  }
  return folder;
}

std::vector<JobFolder> JobFolder::left_in(const fs::path& sweep_folder) {
  std::vector<JobFolder> folders;
  for (const fs::directory_entry& entry : fs::directory_iterator(sweep_folder)) {
    if (starts_with(entry.path().filename().string(), folder_prefix) && entry.is_directory() &&
        !entry.is_symlink())
      folders.push_back(JobFolder(entry.path()));
  }
  return folders;
}

std::string JobFolder::job_name() const {
  return "nearside-" + Digest().add(path_.string()).text();
}

fs::path JobFolder::folder_of(std::size_t batch) const {
  return path_ / std::to_string(batch);
}

fs::path JobFolder::file_of(std::size_t batch, std::size_t place, const char* extension) const {
  return folder_of(batch) / (std::to_string(place) + extension);
}

fs::path JobFolder::file_list(std::size_t batch, std::size_t place) const {
  return file_of(batch, place, ".files");
}

void JobFolder::write_batch(std::size_t batch, const std::vector<Launch>& points) const {
  // In braces, the shell has read all of it by the time that the sweep removes the file.
  std::string script = std::string(batch_preamble) + "\n{\n";
  for (std::size_t place = 0; place < points.size(); ++place) {
    const Launch point = listing_files(printing_json(points[place]), file_list(batch, place));
    script += fmt::format("point {} {} {}", place, shell_word(fs::current_path() / point.folder),
                          shell_word(point.program));
    for (const std::string& argument : point.arguments) script += " " + shell_word(argument);
    script += "\n";
  }
  fs::create_directory(folder_of(batch));
  write_whole(folder_of(batch) / "run.sh", script + "exit 0\n}\n");
  // NFS remembers for a while that a file was missing, but checks one that exists at each opening.
  write_whole(folder_of(batch) / "journal", "");
}

std::vector<std::string> JobFolder::array_script(std::size_t first_batch) const {
  return {path_ / "array.sh", path_, std::to_string(first_batch)};
}

std::vector<int> JobFolder::journal(std::size_t batch) const {
  std::istringstream lines(contents_of(folder_of(batch) / "journal"));
  std::vector<int> statuses;
  for (std::string line; std::getline(lines, line) && !lines.eof();) {
    const std::optional<std::uint64_t> status = parse_count(line);
    if (!status) break;
    statuses.push_back(static_cast<int>(*status));
  }
  return statuses;
}

std::optional<Outcome> JobFolder::outcome(std::size_t batch, std::size_t place, int status) const {
  const std::string messages = contents_of(file_of(batch, place, ".err"));
  if (status > signal_status) {
    Outcome killed = ended_by_signal(status - signal_status, messages);
    if (status == signal_status + SIGKILL)
      killed.messages += "that is how a job's limit on memory is kept; see --mem\n";
    return killed;
  }
  if (status != 0) return Outcome{status, "", messages};
  const std::string result = contents_of(file_of(batch, place, ".json"));
  std::error_code error;
  if (!nlohmann::json::accept(result) || !fs::exists(file_list(batch, place), error))
    return std::nullopt;
  return Outcome{0, result, messages};
}

std::string JobFolder::log(const std::string& job_id) const {
  constexpr std::size_t most_shown = 1000;
  const std::string text = contents_of(path_ / (job_id + ".log"));
  return harmless(text.substr(text.size() - std::min(text.size(), most_shown)));
}

// What a job still has open may not go, and is left for the next run.
void JobFolder::remove_batch(std::size_t batch) const {
  std::error_code ignored;
  fs::remove_all(folder_of(batch), ignored);
}

void JobFolder::remove_contents() const {
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(path_, ignored))
    fs::remove_all(entry.path(), ignored);
}

void JobFolder::remove() const {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace nearside::slurm
