#pragma once

#include <string_view>

namespace nearside {

/// Of the files that users keep: configurations, scripts, results and sweep folders. A file gives
/// it as its `schema`, and one that does not is of version 1.
constexpr int format_version = 1;

/// Throws ValueError unless this Nearside reads files whose schema is `version`.
void check_format_version(std::string_view version);

}  // namespace nearside
