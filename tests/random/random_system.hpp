#pragma once

#include <string>
#include <vector>

#include "tests/random/dice.hpp"

namespace nearside::test {

/// The nodes that a script calls by one name.
struct Place {
  std::string name;
  Count nodes = 1;
};

/// A valid system, and what a script must know of it. That is worked out here from the docs, and
/// not asked of the models.
struct RandomSystem {
  std::string toml;
  std::vector<Place> places{{"host", 1}};
  Count hosts = 1;  ///< They are one place only if the work is placed there.
  bool has_flash = false;
  Count page_size = 0;
  Count stripe_pages = 1;
  Count least_capacity = 0;  ///< It holds at least so many bytes.

  [[nodiscard]] bool has(const std::string& place) const;
};

/// Its drives are small enough for a short script to wrap around them and collect garbage, unless
/// it `holds_stores`.
RandomSystem draw_system(Dice& dice, bool holds_stores);

}  // namespace nearside::test
