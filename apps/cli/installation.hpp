#pragma once

#include <filesystem>
#include <optional>
#include <string>

// Where the other parts of Nearside are. They are found from this program, so they can be moved
// together.
namespace nearside {

/// Takes argv[0], for a system that has no other way to tell where a program is.
void note_own_name(const char* name);

/// The executable nearside-NAME: beside this one, or for a scenario of somebody's own, on the PATH.
std::optional<std::string> find_scenario_program(const std::string& name);

/// The folder with configs, docs and the guests' headers. Throws if it is missing.
std::filesystem::path home_folder();

}  // namespace nearside
