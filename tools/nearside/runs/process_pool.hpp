#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace nearside {

/// The executable of a scenario, which lies beside this one. `own_name` is argv[0].
std::string scenario_program(const std::string& own_name, const std::string& scenario);

/// How many simulations to run at once: what --jobs gave, or else one for each core.
std::size_t jobs_from(const std::optional<std::string>& option);

/// One run of a scenario's executable.
struct Launch {
  std::string program;
  std::vector<std::string> arguments;
  std::string folder;  ///< To run it in, if not empty.
};

struct Outcome {
  int status = 0;
  std::string result;    ///< The JSON, if the status is 0.
  std::string messages;  ///< Its errors or warnings.
};

/// Whether progress is shown even where standard error is not a terminal.
enum class Progress : bool { on_a_terminal, always };

/// Runs `count` simulations, each in a process of its own and `jobs` at a time, and shows how far
/// it has come. `finished` hears of each as it ends. Those still running end if that throws, or if
/// this process does.
void run_simulations(std::size_t count, std::size_t jobs, Progress progress,
                     const std::function<Launch(std::size_t)>& launch,
                     const std::function<void(std::size_t, const Outcome&)>& finished);

}  // namespace nearside
