#pragma once

#include <string>
#include <vector>

#include "apps/runner/result.hpp"

namespace nearside {

/// For handing a result from one process to another.
std::string pack_result(Json result);
Json unpack_result(const std::string& packed);

/// Joins the results of all placements.
Json compare_results(const std::vector<Json>& runs);

}  // namespace nearside
