#pragma once

#include <fmt/format.h>

#include <string>
#include <utility>
#include <vector>

#include "apps/cli/report/page/result_words.hpp"
#include "apps/cli/run/result.hpp"
#include "platform/text/table.hpp"

namespace nearside {

// What the tables of a summary share, in reading a result and in showing it.

inline double number(const Json& object, const char* field) {
  return object.at(field).get<double>();
}

inline std::string text(const Json& object, const char* field) {
  return object.at(field).get<std::string>();
}

/// "12.5 mJ"
inline std::string in_unit(const Json& object, const char* field, const char* unit) {
  return with_prefix(number(object, field), unit);
}

/// Of things a second, with a decimal only where they are few.
inline std::string rate_in_words(double rate) {
  return fmt::format("{:.{}f}", rate, rate < 1000 ? 1 : 0);
}

/// " on host", to tell a run's rows from those of the other runs, if there are any.
inline std::string place_among(const Json& runs, const Json& run) {
  return runs.size() > 1 ? " on " + text(run, "placement") : "";
}

/// It has the headings as its first row, and a name and then figures in each of the others.
inline Table table_of_figures(std::vector<std::string> headings) {
  Table table("l" + std::string(headings.size() - 1, 'r'));
  table.add(std::move(headings));
  return table;
}

}  // namespace nearside
