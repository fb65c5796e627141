#include "platform/api/placement.hpp"

#include <algorithm>
#include <deque>

namespace nearside {
namespace {

/// By number.
std::deque<std::string>& names_of_placements() {
  static std::deque<std::string> names{"host", "controller", "coproc", "drive", "buffer"};
  return names;
}

}  // namespace

Placement Placement::named(std::string_view name) {
  std::deque<std::string>& names = names_of_placements();
  const auto number =
      static_cast<std::uint32_t>(std::find(names.begin(), names.end(), name) - names.begin());
  if (number == names.size()) names.emplace_back(name);
  return Placement(number);
}

const std::string& to_text(Placement placement) {
  return names_of_placements().at(placement);
}

const std::vector<std::string>& placement_names() {
  static const std::vector<std::string> names(names_of_placements().begin(),
                                              names_of_placements().begin() + Placement::buffer);
  return names;
}

}  // namespace nearside
