#pragma once

#include <sys/types.h>

#include <functional>
#include <string>

namespace nearside {

/// Like fork, but the child ends if this process does. Throws if there can be no child.
pid_t fork_dependent();
/// The child's status, as waitpid gives it.
int wait_for(pid_t child);

/// Runs `body` in a copy of this process and returns its text. SystemC elaborates once in a
/// process, so each simulation of a comparison needs its own.
/// If the body throws, the child prints the message and this throws ReportedFailure.
std::string run_in_child(const std::function<std::string()>& body);

}  // namespace nearside
