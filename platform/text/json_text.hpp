#pragma once

#include <string>

namespace nearside {

/// As every JSON file is written: indented, with a final newline. Bytes of a file name that are not
/// UTF-8 are replaced.
template <class Json>
std::string json_text(const Json& document) {
  return document.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace nearside
