#pragma once

#include <vector>

#include "platform/api/context.hpp"

namespace nearside::os {

/// Issues the requests together, and waits for them.
void submit_all(Context& context, const std::vector<BlockRequest>& requests);

}  // namespace nearside::os
