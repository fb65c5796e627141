#pragma once

#include <optional>
#include <string>
#include <vector>

#include "platform/text/text_reader.hpp"

namespace nearside {

/// A line of a fio job file, still as text.
struct FioOption {
  std::string name;  ///< In lower case.
  std::optional<std::string> value;
  Location name_location;
  Location value_location;
};

struct FioSection {
  std::string name;
  Location location;
  std::vector<FioOption> options;  ///< Those of the [global] sections above it, and then its own.
};

struct FioFile {
  std::vector<FioSection> jobs;
  std::vector<std::string> included;  ///< The files that it names with `include`.
};

/// Throws InputError for a line that is malformed, or if there is no job.
FioFile read_fio_file(TextReader& reader);

}  // namespace nearside
