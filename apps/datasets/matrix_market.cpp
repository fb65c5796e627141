#include "apps/datasets/matrix_market.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>

#include "platform/text/sheet.hpp"
#include "platform/text/text.hpp"

namespace nearside {
namespace {

/// Above the largest matrix of the SuiteSparse collection, which has 226 million rows.
constexpr std::uint64_t largest_dimension = 250'000'000;

enum class Format : std::uint8_t { coordinate, array };
enum class Field : std::uint8_t { real, complex, pattern };
enum class Symmetry : std::uint8_t { general, symmetric, skew_symmetric, hermitian };

template <class Meaning>
using Words = std::vector<std::pair<std::string, Meaning>>;

/// Some writers put one % where the format has two.
bool is_banner(std::string_view word) {
  return to_lower(word) == "%%matrixmarket" || to_lower(word) == "%matrixmarket";
}

std::string value_text(std::complex<double> value, bool is_complex) {
  return is_complex ? fmt::format("{} {}", value.real(), value.imag())
                    : fmt::format("{}", value.real());
}

class MatrixMarketReader {
 public:
  MatrixMarketReader(TextReader& reader, Mirror mirror) : reader_(reader), mirror_(mirror) {}

  SparseMatrix read(MatrixSizeCheck check_size) {
    read_banner();
    read_sizes();
    try {
      if (check_size != nullptr) check_size(rows_, columns_);
    } catch (const ValueError& error) {
      fail({}, error.what());
    }
    SparseMatrixBuilder matrix(rows_, columns_, field_ == Field::complex);
    array_row_ = first_array_row();
    for (std::uint64_t done = 0; done < listed_; ++done) {
      if (!next_data_line()) {
        fail({}, fmt::format("the file is truncated: it ends after {} of its {} entries", done,
                             listed_));
      }
      read_entry(matrix);
      if (reader_.lacks_line_end() && done + 1 == listed_) {
        warn(reader_.location(fields_.back()),
             "the file has no final line end; if it was cut short, this number is wrong");
      }
    }
    if (next_data_line()) {
      fail({}, fmt::format("there are more entries than the {} that the header gives", listed_));
    }
    return std::move(matrix).build();
  }

 private:
  bool next_line() {
    while (reader_.next()) {
      const std::string_view line = reader_.plain_line();
      split(line, separator_ == '\0' ? separator_of(line) : separator_);
      if (!fields_.empty()) return true;
    }
    return false;
  }

  /// Between semicolons, a blank may group thousands.
  void split(std::string_view line, char separator) {
    if (separator != ';' || line.find_first_of("%#") != std::string_view::npos) {
      split_words(line, separator, fields_);
      return;
    }
    split_cells(line, separator, fields_);
    fields_.erase(std::remove(fields_.begin(), fields_.end(), ""), fields_.end());
  }

  bool next_data_line() {
    while (next_line()) {
      if (fields_[0] == "#") continue;
      const auto comment = std::find_if(fields_.begin(), fields_.end(),
                                        [](std::string_view field) { return field[0] == '%'; });
      fields_.erase(comment, fields_.end());
      if (!fields_.empty()) return true;
    }
    return false;
  }

  void read_banner() {
    const bool may_have_titles = is_matrix_market(reader_);
    if (!next_line()) fail({}, "the file is empty");
    const Location first_line = reader_.location();
    while (!is_banner(fields_[0])) {
      if (fields_[0][0] != '%' && fields_[0][0] != '#' && may_have_titles) reader_.skip_title();
      if ((fields_[0][0] != '%' && !may_have_titles) || !next_line()) {
        throw InputError(first_line,
                         "this is not a Matrix Market file, which starts with a line such "
                         "as '%%MatrixMarket matrix coordinate real general'");
      }
    }
    reader_.note_dialect();
    expect_fields(5, "%%MatrixMarket, an object, a format, a field and a symmetry");
    is_vector_ = choose<bool>(1, "object", {{"matrix", false}, {"vector", true}});
    format_ =
        choose<Format>(2, "format", {{"coordinate", Format::coordinate}, {"array", Format::array}});
    field_ = choose<Field>(3, "field",
                           {{"real", Field::real},
                            {"double", Field::real},
                            {"integer", Field::real},
                            {"unsigned-integer", Field::real},
                            {"complex", Field::complex},
                            {"pattern", Field::pattern}});
    symmetry_ = choose<Symmetry>(4, "symmetry",
                                 {{"general", Symmetry::general},
                                  {"symmetric", Symmetry::symmetric},
                                  {"skew-symmetric", Symmetry::skew_symmetric},
                                  {"hermitian", Symmetry::hermitian}});
    if (format_ == Format::array && field_ == Field::pattern) {
      fail(fields_[3], "an array lists values, so it cannot be a pattern");
    }
  }

  template <class Meaning>
  [[nodiscard]] Meaning choose(std::size_t position, const char* what,
                               const Words<Meaning>& words) const {
    std::vector<std::string> known;
    for (const auto& [word, meaning] : words) {
      if (word == to_lower(fields_[position])) return meaning;
      known.push_back(word);
    }
    fail(fields_[position], fmt::format("the {} must be {}, not {}", what, list_in_words(known),
                                        in_quotes(fields_[position])));
  }

  void read_sizes() {
    if (!next_data_line()) fail({}, "the file is truncated: it ends before the line of sizes");
    // This line has only whole numbers, so a comma in it is no decimal mark.
    separator_ = separator_of(reader_.line());
    const bool coordinate = format_ == Format::coordinate;
    expect_fields(index_count() + (coordinate ? 1 : 0),
                  std::string(is_vector_ ? "the length" : "the rows, the columns") +
                      (coordinate ? " and the entries" : ""));
    rows_ = dimension(fields_[0], "the number of rows");
    columns_ = is_vector_ ? 1 : dimension(fields_[1], "the number of columns");
    if (symmetry_ != Symmetry::general && rows_ != columns_) {
      fail({},
           fmt::format("a matrix with a symmetry must be square, not {} x {}", rows_, columns_));
    }
    const std::uint64_t rows = rows_;
    if (coordinate) {
      listed_ = reader_.count(fields_.back(), "the number of entries");
    } else if (symmetry_ == Symmetry::general) {
      listed_ = rows * columns_;
    } else {
      listed_ = (rows * (rows + 1) / 2) - (symmetry_ == Symmetry::skew_symmetric ? rows : 0);
    }
  }

  [[nodiscard]] std::uint32_t dimension(std::string_view field, const char* what) const {
    const std::uint64_t size = reader_.count(field, what);
    if (size > largest_dimension)
      fail(field, fmt::format("{} may be at most {}", what, largest_dimension));
    return static_cast<std::uint32_t>(size);
  }

  void read_entry(SparseMatrixBuilder& matrix) {
    const std::size_t indices = format_ == Format::coordinate ? index_count() : 0;
    std::size_t parts = field_ == Field::complex ? 2 : 1;
    if (field_ == Field::pattern) parts = 0;
    if (fields_.size() != indices + parts) {
      expect_fields(indices + parts,
                    fmt::format("{} for the position and {} for the value", indices, parts));
    }
    const std::complex<double> value(parts > 0 ? reader_.real(fields_[indices]) : 1,
                                     parts > 1 ? reader_.real(fields_[indices + 1]) : 0);
    if (format_ == Format::coordinate) {
      const std::uint32_t row = index(fields_[0], rows_, "row");
      const std::uint32_t column = is_vector_ ? 0 : index(fields_[1], columns_, "column");
      if (symmetry_ != Symmetry::general && row != column) note_triangle(row > column);
      add(matrix, row, column, value);
      return;
    }
    if (value != 0.0) add(matrix, array_row_, array_column_, value);
    if (++array_row_ == rows_) {
      ++array_column_;
      array_row_ = first_array_row();
    }
  }

  /// Either triangle will do, but some exporters list both, and then every entry counts twice.
  void note_triangle(bool lower) {
    const bool first_here = !std::exchange(lower ? has_lower_ : has_upper_, true);
    if (first_here && has_lower_ && has_upper_) {
      warn(reader_.location(),
           "there are entries on both sides of the diagonal, and each is mirrored; if the file "
           "lists the whole matrix, its symmetry should be 'general'");
    }
  }

  /// An array goes down each column, and with a symmetry starts at or below the diagonal.
  [[nodiscard]] std::uint32_t first_array_row() const {
    if (symmetry_ == Symmetry::general) return 0;
    return array_column_ + (symmetry_ == Symmetry::skew_symmetric ? 1 : 0);
  }

  [[nodiscard]] std::uint32_t index(std::string_view field, std::uint32_t size,
                                    const char* what) const {
    const std::uint64_t number = reader_.count(field, "an index");
    if (number == 0 || number > size) {
      fail(field, fmt::format("{0} {1} is outside the matrix, whose {0}s are 1 to {2}", what,
                              number, size));
    }
    return static_cast<std::uint32_t>(number - 1);
  }

  void add(SparseMatrixBuilder& matrix, std::uint32_t i, std::uint32_t j,
           std::complex<double> value) const {
    matrix.add(i, j, value);
    if (i == j || symmetry_ == Symmetry::general || mirror_ == Mirror::no) return;
    if (symmetry_ == Symmetry::skew_symmetric) value = -value;
    if (symmetry_ == Symmetry::hermitian) value = std::conj(value);
    matrix.add(j, i, value);
  }

  [[nodiscard]] std::size_t index_count() const { return is_vector_ ? 1 : 2; }

  void expect_fields(std::size_t count, const std::string& meaning) const {
    if (fields_.size() == count) return;
    if (fields_.size() > count) {
      fail(fields_[count], fmt::format("expected only {} fields: {}", count, meaning));
    }
    fail({}, fmt::format("{}expected {} fields ({}) between blanks, but found {}",
                         reader_.lacks_line_end() ? "the file is truncated: " : "", count, meaning,
                         fields_.size()));
  }

  [[noreturn]] void fail(std::string_view field, const std::string& cause) const {
    throw InputError(reader_.location(field), cause);
  }

  TextReader& reader_;
  Mirror mirror_;
  std::vector<std::string_view> fields_;
  char separator_ = '\0';  ///< Known from the line of sizes on.
  bool is_vector_ = false;
  Format format_ = Format::coordinate;
  Field field_ = Field::real;
  Symmetry symmetry_ = Symmetry::general;
  std::uint32_t rows_ = 0;
  std::uint32_t columns_ = 0;
  std::uint64_t listed_ = 0;  ///< Entries in the file. Nothing is allocated on its word.
  bool has_lower_ = false;
  bool has_upper_ = false;
  std::uint32_t array_row_ = 0;
  std::uint32_t array_column_ = 0;
};

}  // namespace

SparseMatrix read_matrix_market(TextReader& reader, Mirror mirror, MatrixSizeCheck check_size) {
  return MatrixMarketReader(reader, mirror).read(check_size);
}

bool is_matrix_market(TextReader& reader) {
  constexpr std::size_t lines_to_search = 100;
  reader.expect_rows();
  std::vector<std::string_view> fields;
  for (std::string& line : reader.look_ahead(lines_to_search)) {
    if (line.find('%') == std::string::npos) continue;
    plain_punctuation(line);
    split_words(line, separator_of(line), fields);
    if (!fields.empty() && is_banner(fields[0])) return true;
  }
  return false;
}

void write_matrix_market(OutputFile& file, const SparseMatrix& matrix) {
  file.write(fmt::format("%%MatrixMarket matrix coordinate {} general\n{} {} {}\n",
                         matrix.is_complex ? "complex" : "real", matrix.rows, matrix.columns,
                         matrix.entries()));
  matrix.for_each_row([&](std::uint32_t row, std::uint64_t entry, std::uint64_t end) {
    for (; entry < end; ++entry) {
      file.write(fmt::format("{} {} {}\n", row + 1, matrix.column[entry] + 1,
                             value_text(matrix.value(entry), matrix.is_complex)));
    }
  });
}

void write_matrix_market(OutputFile& file, const std::vector<double>& real,
                         const std::vector<double>& imaginary) {
  const bool is_complex = !imaginary.empty();
  file.write(fmt::format("%%MatrixMarket matrix array {} general\n{} 1\n",
                         is_complex ? "complex" : "real", real.size()));
  for (std::size_t row = 0; row < real.size(); ++row)
    file.write(value_text({real[row], is_complex ? imaginary[row] : 0}, is_complex) + "\n");
}

}  // namespace nearside
