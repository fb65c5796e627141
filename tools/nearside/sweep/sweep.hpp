#pragma once

#include <string>
#include <vector>

namespace nearside {

/// `nearside sweep`. `own_name` is argv[0]. If a point fails it throws, once the table is written.
void sweep(const std::string& own_name, const std::vector<std::string>& arguments);

}  // namespace nearside
