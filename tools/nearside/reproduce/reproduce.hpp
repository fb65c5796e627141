#pragma once

#include <string>
#include <vector>

namespace nearside {

/// `nearside reproduce`. `own_name` is argv[0]. A claim that misses is a result, and no failure.
void reproduce(const std::string& own_name, const std::vector<std::string>& arguments);

}  // namespace nearside
