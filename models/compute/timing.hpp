#pragma once

#include <memory>

#include "isa/riscv/timing.hpp"
#include "models/compute/processor_spec.hpp"

namespace nearside {

/// The model that the processor's `timing` chooses, for one of its cores, with cold caches.
std::unique_ptr<riscv::Timing> make_timing(const ProcessorSpec& processor);

}  // namespace nearside
