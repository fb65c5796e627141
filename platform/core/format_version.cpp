#include "platform/core/format_version.hpp"

#include <fmt/format.h>

#include "platform/core/error.hpp"
#include "platform/text/numbers.hpp"

namespace nearside {

void check_format_version(std::string_view version) {
  const double number = parse_real(version).value_or(0);
  if (number > format_version) {
    throw ValueError(
        fmt::format("schema {} needs a later Nearside; this is {}, which reads schema {}", version,
                    NEARSIDE_VERSION, format_version));
  }
  if (number != format_version) {
    throw ValueError(fmt::format("the schema is the version of the file's format, {}, and not {}",
                                 format_version, in_quotes(version)));
  }
}

}  // namespace nearside
