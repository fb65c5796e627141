#pragma once

#include "apps/datasets/transactions.hpp"
#include "platform/text/table_reader.hpp"

namespace nearside {

/// Reads the format of the FIMI repository: a transaction a line, as the numbers of its items.
/// They may also stand in the cells of a spreadsheet.
Transactions read_fimi(TextReader& reader, TableHints hints = {});

}  // namespace nearside
