#pragma once

#include <string>
#include <vector>

namespace nearside {

/// All that `warn` has said in this process, and in its parent before the fork. They are in order,
/// each once, and as printed but for the excerpt of the input.
const std::vector<std::string>& warnings_given();

}  // namespace nearside
