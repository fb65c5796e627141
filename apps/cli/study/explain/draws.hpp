#pragma once

// Runs in which all uncertain values are drawn at random together.

#include <functional>
#include <string>
#include <vector>

#include "apps/cli/command/arguments.hpp"
#include "apps/cli/study/key_range.hpp"
#include "apps/cli/study/study.hpp"

namespace nearside::decision {

/// What --draws, --spread and --range ask for.
struct DrawOptions {
  /// Throws InputError.
  explicit DrawOptions(const Arguments& given);

  std::size_t count = 0;
  double spread = 2;
  std::vector<KeyRange> ranges;
};

/// A key, or a family that moves together, and the values that it may have.
struct DrawnRange {
  std::string name;
  std::string source;
  std::function<Changes(double share)> at;  ///< From the low end at 0 to the high end at 1.
};

/// Throws InputError for a range whose key the run lacks, or if there is nothing to draw.
std::vector<DrawnRange> ranges_to_draw(Study& study, const Trial& baseline,
                                       const DrawOptions& options);

struct Draws {
  struct Point {
    Changes changes;
    Trial trial;
  };

  std::vector<DrawnRange> ranges;
  std::vector<Point> points;  ///< Of those that ran.
  std::size_t refused = 0;
};

/// Values that cannot work together are drawn again. Throws InputError if that does not help.
Draws run_draws(Study& study, std::vector<DrawnRange> ranges, std::size_t count);

}  // namespace nearside::decision
