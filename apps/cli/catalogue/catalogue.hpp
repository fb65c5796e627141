#pragma once

#include <string>
#include <vector>

// What `nearside list` and `nearside describe` print.
namespace nearside {

std::string list_everything();

/// `name` is a preset, a TOML file, a component, a key, a workload or "script".
std::string describe(const std::string& name);

/// All that `describe` takes, but for single keys and files.
std::vector<std::string> describable_names();

}  // namespace nearside
