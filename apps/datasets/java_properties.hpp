#pragma once

#include <string>
#include <vector>

#include "platform/text/text_reader.hpp"

namespace nearside {

struct JavaProperty {
  std::string name;
  std::string value;
  Location name_location;
  Location value_location;
};

/// Reads the format of java.util.Properties. A name may come twice, and then the last one counts.
std::vector<JavaProperty> read_java_properties(TextReader& reader);

}  // namespace nearside
