#pragma once

#include <string>

#include "apps/cli/report/page/run_result.hpp"

namespace nearside::report {

inline bool holds_a_search(const Json& result) {
  return result.contains("search");
}

/// The best designs among all that were tried, from the search.json of `nearside.search`.
std::string search_page(const Json& result);

}  // namespace nearside::report
