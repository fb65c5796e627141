#pragma once

#include <cstdint>
#include <vector>

#include "apps/datasets/sparse_matrix.hpp"
#include "platform/core/output_file.hpp"
#include "platform/text/text_reader.hpp"

// NIST's Matrix Market exchange format.
namespace nearside {

/// Whether the half that a symmetry leaves out is filled in.
enum class Mirror : std::uint8_t { yes, no };

using MatrixSizeCheck = void (*)(std::uint64_t rows, std::uint64_t columns);

/// Reads coordinate and array files of every field and symmetry. A pattern's entries are 1, and an
/// array's zeros are dropped. `check_size` gets the rows and columns before any entry is read, and
/// may throw ValueError.
SparseMatrix read_matrix_market(TextReader& reader, Mirror mirror = Mirror::yes,
                                MatrixSizeCheck check_size = nullptr);

/// Whether the file has the format's banner. It reads nothing away.
bool is_matrix_market(TextReader& reader);

/// Writes a coordinate file, with digits enough to read back exactly.
void write_matrix_market(OutputFile& file, const SparseMatrix& matrix);

/// The same for an array of one column. A real one has no `imaginary` parts.
void write_matrix_market(OutputFile& file, const std::vector<double>& real,
                         const std::vector<double>& imaginary);

}  // namespace nearside
