#pragma once

#include <string>

namespace nearside {

/// The script language on one screen.
std::string script_summary();

}  // namespace nearside
