#pragma once

#include <string>
#include <vector>

namespace nearside {

/// `nearside import FORMAT FILE`: prints another simulator's device as a whole system.
void import_device(const std::vector<std::string>& arguments);

}  // namespace nearside
