#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace nearside {

/// The names that lead from the top of a document to a member. An item of a list has an empty one.
using JsonPath = std::vector<std::string_view>;

/// The JSON without white space, and without the members that `leaves_out` picks. This is many
/// times faster than parsing, and checks nothing: damage stays, unless it is in what is left out.
std::string compact_json(std::string_view text,
                         const std::function<bool(const JsonPath&)>& leaves_out = nullptr);

}  // namespace nearside
