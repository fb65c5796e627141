#pragma once

#include <string>

#include "apps/cli/sweep/runs/run_set.hpp"

// What a scenario has said on standard error, as the front end passes it on.
namespace nearside {

/// The lines of a run's messages that are not excerpts from its input, as one.
std::string in_one_line(const std::string& messages);

/// A scenario gets a varied key by --set, and reports it so. This has its messages name the place
/// where the user varied the key: the line of a file, or else --vary.
void attribute_to(const Location& where, const Coordinate& varied, std::string& messages);

}  // namespace nearside
