#pragma once

#include <string>
#include <vector>

#include "platform/core/config.hpp"
#include "platform/core/parameters.hpp"

namespace nearside {

/// Fills one field ahead of the others, because it decides which keys there are. Returns false if
/// its value is bad, which is reported when all are bound.
bool read_early(const Config& config, const Parameters& keys, const std::string& key);

template <class Spec>
bool read_early(const Config& config, const std::string& group, Spec& spec,
                const std::string& key) {
  Parameters keys;
  keys.group(group, spec);
  return read_early(config, keys, key);
}

/// Removes the keys of a part that the `switch_key` has left out of the run. Throws InputError
/// for one that a user has set, unless a file set it and the command line switched the part off.
void remove_absent_part(Config& config, const std::vector<std::string>& prefixes,
                        const std::string& switch_key, const std::string& reason);

}  // namespace nearside
