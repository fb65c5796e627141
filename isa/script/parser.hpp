#pragma once

#include "isa/script/script.hpp"
#include "isa/script/script_text.hpp"

namespace nearside::script {

/// Parses and checks a script for a placement that the machine has. Parameters come from the
/// configuration's `script.` keys. Throws one InputError for all the lines that are wrong.
Script parse(const Text& text, const Config& config, const Machine& machine, Placement placement);

}  // namespace nearside::script
