#include "apps/cli/sweep/slurm/settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "apps/cli/count_options.hpp"
#include "platform/core/error.hpp"
#include "platform/text/text.hpp"

namespace nearside {
namespace {

constexpr std::size_t most_queued_jobs = 100'000;
constexpr std::size_t most_points_in_a_job = 100'000;

constexpr const char* another_cluster =
    "to use another cluster, set SLURM_CLUSTERS, which squeue and scancel heed too";

/// "qos=long" as "--qos=long". Refuses what would keep the sweep from following its jobs.
std::string sbatch_option(const std::string& text) {
  const Location where = Location::named("--sbatch-option " + text);
  const std::string option = starts_with(text, "--") ? text.substr(2) : text;
  const std::string name = option.substr(0, option.find('='));
  const auto is_of_a_name = [](char c) { return is_letter(c) || c == '-'; };
  if (name.size() < 2 || name[0] == '-' || !std::all_of(name.begin(), name.end(), is_of_a_name))
    throw InputError(where, "expected one long option of sbatch, such as qos=long or exclusive");
  // sbatch takes the start of a name for the whole.
  if (starts_with("clusters", name)) throw InputError(where, another_cluster);
  for (const char* own : {"array", "job-name", "output", "error", "open-mode", "parsable", "quiet",
                          "wait", "wrap", "test-only", "uid", "help", "usage", "version"}) {
    if (starts_with(own, name)) {
      throw InputError(
          where, fmt::format("with a --{} of yours, the sweep could not follow its jobs", own));
    }
  }
  return "--" + option;
}

}  // namespace

boost::program_options::options_description slurm_options() {
  boost::program_options::options_description options("With --executor slurm", help_width);
  // clang-format off
  options.add_options()
    ("partition", one_value("NAME"), "as for sbatch")
    ("account", one_value("NAME"), "as for sbatch")
    ("time", one_value("LIMIT"), "of each job, as for sbatch: 30 is minutes, and 2:00:00 two hours")
    ("mem", one_value("SIZE"), "of each job, as for sbatch: 4G")
    ("sbatch-option", many_values("NAME[=VALUE]"), "any other long option of sbatch, such as qos=long; repeatable")
    ("points-per-job", one_value("N"), "how many points a job runs, one after another; default: about 30 s of them");
  // clang-format on
  return options;
}

std::optional<SlurmSettings> read_slurm_settings(const Arguments& given) {
  const std::string executor = given.text("executor").value_or("local");
  if (executor == "local") {
    const boost::program_options::options_description options = slurm_options();
    for (const auto& option : options.options()) {
      if (given.has(option->long_name().c_str()))
        throw InputError({}, "--" + option->long_name() + " needs --executor slurm");
    }
    return std::nullopt;
  }
  if (executor != "slurm")
    throw InputError(Location::named("--executor " + executor), "expected local or slurm");
  if (std::getenv("SBATCH_CLUSTERS") != nullptr)
    throw InputError(Location::named("SBATCH_CLUSTERS"), another_cluster);

  SlurmSettings settings;
  for (const char* name : {"partition", "account", "time", "mem"}) {
    if (const std::optional<std::string> value = given.text(name))
      settings.sbatch_options.push_back(fmt::format("--{}={}", name, *value));
  }
  for (const std::string& text : given.texts("sbatch-option"))
    settings.sbatch_options.push_back(sbatch_option(text));
  if (const std::optional<std::string> jobs = given.text("jobs"))
    settings.jobs = count_from("--jobs", *jobs, most_queued_jobs);
  if (const std::optional<std::string> points = given.text("points-per-job"))
    settings.points_per_job = count_from("--points-per-job", *points, most_points_in_a_job);
  return settings;
}

}  // namespace nearside
