#pragma once

#include <exception>
#include <functional>

namespace nearside {

/// Runs `body` and returns the exit status: 0, or after a message on standard error, 2 for bad
/// input and 1 for anything else that it throws.
int exit_status_of(const std::function<void()>& body);

/// The same for the whole of a `main`, which it also readies for signals and closed streams.
int run_main(const std::function<void()>& body);

/// A failure whose message has been printed, by a child process.
struct ReportedFailure : std::exception {
  explicit ReportedFailure(int child_status) : status(child_status) {}
  int status;
};

}  // namespace nearside
