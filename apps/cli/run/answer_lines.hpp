#pragma once

#include <string>

#include "apps/cli/run/result.hpp"
#include "platform/text/table.hpp"

namespace nearside {

/// The fields of an answer that fit on a line.
std::string answer_in_words(const Json& answer);

/// Adds a line for the answer, or one for each of a pair of workloads. Returns all their fields
/// together.
Json add_answers(Table& facts, const Json& result);

}  // namespace nearside
