#pragma once

#include <optional>
#include <string_view>

#include "apps/datasets/storms.hpp"
#include "platform/text/text_reader.hpp"

namespace nearside {

/// Reads either of NOAA's formats for the tracks of storms: HURDAT2, with commas, or the older
/// HURDAT, with fixed columns. Gives nothing, and reads no line, if the file is neither.
std::optional<Storms> read_hurdat(TextReader& reader);

/// Reads a `field` of the reader's line as degrees: "-80.2", or with one of the `sides`, such as
/// "80.2W" for "EW". Longitudes beyond 180 come back on the other side.
double read_degrees(const TextReader& reader, std::string_view field, std::string_view sides);

}  // namespace nearside
