#pragma once

#include "apps/software/kv/lsm/tree.hpp"

namespace nearside::lsm {

/// See Store::prefill.
bool prefill(Trees& trees, Bytes capacity, std::uint64_t count,
             const std::function<kv::Item(std::uint64_t)>& nth);

}  // namespace nearside::lsm
