#pragma once

#include <string_view>

// The options of fio that have no row in job_options.hpp.
namespace nearside {

/// Whether fio issues the same requests with and without it.
bool is_harmless_option(std::string_view name);

/// What it does to the requests that is not simulated. Null if fio has no such option.
const char* unsimulated_effect(std::string_view name);

}  // namespace nearside
