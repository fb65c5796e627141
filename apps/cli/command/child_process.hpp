#pragma once

#include <functional>
#include <string>

namespace nearside {

/// Runs `body` in a copy of this process and returns its text. SystemC elaborates once in a
/// process, so each simulation of a comparison needs its own.
/// If the body throws, the child prints the message and this throws ReportedFailure.
std::string run_in_child(const std::function<std::string()>& body);

}  // namespace nearside
