#pragma once

#include <string>

#include "apps/cli/run/result.hpp"

namespace nearside {

/// Whether a field of an answer has the figures of the reads or writes of files.
bool is_file_phase(const Json& field);

/// A row for each of those in each of the runs. Empty if there are none.
std::string file_phase_table(const Json& runs);

}  // namespace nearside
