#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "apps/cli/sweep/slurm/replies.hpp"

// Slurm's commands. None needs an accounting database.
namespace nearside::slurm {

/// The jobs of this user that have one name.
class Client {
 public:
  /// Removes the variables that would change what Slurm's commands do from the environment.
  explicit Client(std::string job_name);

  /// Asks for the cluster's limits. Throws InputError if Slurm does not answer.
  void connect();
  /// How many jobs one submission may have.
  [[nodiscard]] std::size_t largest_array() const { return limits_.largest_array; }

  /// Submits `count` jobs that run a script with its arguments. Each writes ID.log in `logs`.
  [[nodiscard]] Submission submit(std::size_t count, const std::vector<std::string>& options,
                                  const std::filesystem::path& logs,
                                  const std::vector<std::string>& script) const;
  [[nodiscard]] Queue queue() const;
  /// Says on standard error what to do if it fails.
  [[nodiscard]] bool cancel() const;

  [[nodiscard]] const std::string& job_name() const { return job_name_; }

 private:
  /// The options that pick these jobs.
  [[nodiscard]] std::vector<std::string> selection() const;

  std::string job_name_;
  ClusterLimits limits_;
};

}  // namespace nearside::slurm
