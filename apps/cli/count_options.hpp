#pragma once

#include <cstddef>
#include <optional>
#include <string>

namespace nearside {

/// The value of an option that takes a whole number from 1 to `most`. Throws InputError.
std::size_t count_from(const std::string& option, const std::string& text, std::size_t most);

/// How many simulations to run at once: what --jobs gave, or else one for each core.
std::size_t jobs_from(const std::optional<std::string>& option);

}  // namespace nearside
