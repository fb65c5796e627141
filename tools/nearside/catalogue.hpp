#pragma once

#include <string>

// What `nearside list` and `nearside describe` print.
namespace nearside {

std::string list_everything();

/// `name` is a preset, a TOML file, a component, a key, a workload or "script".
std::string describe(const std::string& name);

}  // namespace nearside
