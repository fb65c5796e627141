#pragma once

#include <string_view>

// Compiled in by tools/cmake/Report.cmake.
namespace nearside::report {

/// Empty if Chart.js was not found.
std::string_view chart_library();
std::string_view page_scripts();
std::string_view page_style();

}  // namespace nearside::report
