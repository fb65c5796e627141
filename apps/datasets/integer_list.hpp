#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "platform/text/table_reader.hpp"

namespace nearside {

/// The integers of a list in brackets or of a table, in order. If the `column` is "auto", a table
/// with a header must have one column of numbers, and of one without, every cell is taken.
std::vector<std::int64_t> read_integers(TextReader& reader, const std::string& column,
                                        const TableHints& hints = {});

}  // namespace nearside
