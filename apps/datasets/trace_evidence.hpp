#pragma once

#include <string>
#include <vector>

#include "apps/datasets/trace_source.hpp"

namespace nearside {

/// What the first rows of a trace show of its format and its units. Where they allow two readings,
/// it throws an InputError that names both, and the key that settles it.
class TraceEvidence {
 public:
  /// The reader is at the table's first row.
  TraceEvidence(const TextReader& reader, const TableReader& table, std::size_t first_column)
      : reader_(reader), table_(table), first_(first_column) {}

  [[nodiscard]] const TraceFormat& format(const TraceHints& hints) const;
  /// A header may put fields elsewhere than the layout does, or give them another meaning.
  void check_headings(const TraceFormat& format, const TraceLayout& layout,
                      const TraceHints& hints) const;
  /// Those that the `hints` give are not doubted.
  void check_units(const TraceLayout& layout, const TraceHints& hints) const;
  /// The step of its clock, if that is a millisecond or more, and else 0.
  [[nodiscard]] Duration tick(const TraceLayout& layout) const;

 private:
  [[nodiscard]] const TraceFormat& mqsim_or_disksim(const TraceHints& hints) const;
  void check_order(const TraceFormat& format, const TraceLayout& layout) const;
  /// In lower case.
  [[nodiscard]] std::string heading_of(std::size_t field) const;
  void check_time_unit(const TraceLayout& layout) const;
  /// Of the rows that suit the layout.
  [[nodiscard]] Cells cells(const TraceLayout& layout, TraceColumn column) const;
  [[nodiscard]] std::vector<double> numbers(const TraceLayout& layout, TraceColumn column) const;
  [[noreturn]] void refuse(const std::string& cause) const;

  const TextReader& reader_;
  const TableReader& table_;
  std::size_t first_;
};

}  // namespace nearside
