#pragma once

#include <string>

#include "apps/runner/result.hpp"

namespace nearside {

// For reading a result into tables.

inline std::string seconds(const Json& value) {
  return with_prefix(value.get<double>(), "s");
}

inline std::string joules(double value) {
  return with_prefix(value, "J");
}

inline double number(const Json& object, const char* field) {
  return object.at(field).get<double>();
}

inline std::string text(const Json& object, const char* field) {
  return object.at(field).get<std::string>();
}

}  // namespace nearside
