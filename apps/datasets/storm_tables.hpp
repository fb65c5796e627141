#pragma once

#include <string>
#include <vector>

#include "apps/datasets/storms.hpp"
#include "platform/text/table_reader.hpp"

namespace nearside {

/// Reads HURDAT2, HURDAT, or any table that TableReader takes. A table's `columns` of latitude and
/// longitude are given by name or by number from 1, or else found by their headings, or else they
/// are its only two columns of numbers.
Storms read_storms(TextReader& reader, const std::vector<std::string>& columns,
                   TableHints hints = {});

}  // namespace nearside
