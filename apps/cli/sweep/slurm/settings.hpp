#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "apps/cli/command/arguments.hpp"

namespace nearside {

struct SlurmSettings {
  std::vector<std::string> sbatch_options;  ///< The user's, each as one word.
  std::size_t jobs = 500;                   ///< The most that may wait or run at once.
  std::optional<std::size_t> points_per_job;
};

boost::program_options::options_description slurm_options();

/// Reads those options, --executor and --jobs. Nothing if the executor is not Slurm.
std::optional<SlurmSettings> read_slurm_settings(const Arguments& given);

}  // namespace nearside
