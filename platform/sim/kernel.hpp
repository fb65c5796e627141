#pragma once

// The one place that includes SystemC and TLM, and that knows how their versions differ.
#ifndef SC_INCLUDE_DYNAMIC_PROCESSES
#define SC_INCLUDE_DYNAMIC_PROCESSES  // SystemC 2.3 hides sc_spawn without it.
#endif
#include <systemc>
#include <tlm>

#include "platform/core/units.hpp"

namespace nearside {

// The Agenda checks that the kernel counts in picoseconds, as a Duration does.
inline sc_core::sc_time to_kernel_time(Duration time) {
  return sc_core::sc_time::from_value(time.value());
}
inline Duration from_kernel_time(const sc_core::sc_time& time) {
  return Duration(time.value());
}

}  // namespace nearside
