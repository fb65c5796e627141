#pragma once

#include <string>
#include <vector>

#include "models/builder/system_spec.hpp"

// What a configuration needs before it is bound to a SystemSpec.
namespace nearside {

/// The keys that start with these are for what runs on a system.
const std::vector<std::string>& program_key_prefixes();

/// All the steps at once, for a program that wants only the hardware: the checked spec of a preset
/// or a file, with "KEY=VALUE" assignments. Throws InputError.
SystemSpec load_system(const std::string& name_or_path,
                       const std::vector<std::string>& assignments = {});

/// Adds the values of the `fallback` preset, if one is named and the configuration has no system
/// preset of its own. If `system.storage` then asks for a kind of drive that no such preset has
/// described, adds those of the base system for that kind. Each model of network has a base too.
void add_system_defaults(Config& config, const std::string& fallback);

/// For a compiled program. No real core runs one for under 3 pJ a cycle, so a processor that would
/// gets the size and powers of the rv64-coproc preset, at its own clock. Returns whether any did;
/// the configuration must then be bound again.
bool give_real_cores(const SystemSpec& spec, Config& config);

/// Whether `network.model` is set to anything but none.
bool asks_for_network(const Config& config);

}  // namespace nearside
