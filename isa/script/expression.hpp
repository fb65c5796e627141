#pragma once

#include <exception>
#include <map>
#include <optional>
#include <string>

#include "isa/script/tokens.hpp"
#include "platform/core/quantity.hpp"

namespace nearside::script {

/// The names that an expression can use. One whose definition failed has no value.
using Names = std::map<std::string, std::optional<Quantity>>;

/// Thrown for a name without a value, whose error has been reported where it was defined.
struct AlreadyReported : std::exception {};

/// Takes an expression off the tokens and works it out, units and all.
Quantity evaluate(Tokens& tokens, const Names& names);

}  // namespace nearside::script
