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
  TraceEvidence(const TextReader& reader, const TableReader& table)
      : reader_(reader), table_(table) {}

  [[nodiscard]] const TraceFormat& format(const TraceHints& hints) const;
  /// Fields are read by their place, so a header that puts them elsewhere would be belied.
  void check_headings(const TraceFormat& format, const TraceLayout& layout) const;
  /// Those that the `hints` give are not doubted.
  void check_units(const TraceLayout& layout, const TraceHints& hints) const;
  /// The step of its clock, if that is a millisecond or more, and else 0.
  [[nodiscard]] Duration tick(const TraceLayout& layout) const;

 private:
  [[nodiscard]] const TraceFormat& mqsim_or_disksim(const TraceHints& hints) const;
  void check_time_unit(const TraceLayout& layout) const;
  /// Of the rows that suit the layout.
  [[nodiscard]] Cells cells(const TraceLayout& layout, TraceColumn column) const;
  [[nodiscard]] std::vector<double> numbers(const TraceLayout& layout, TraceColumn column) const;
  [[noreturn]] void refuse(const std::string& cause) const;

  const TextReader& reader_;
  const TableReader& table_;
};

}  // namespace nearside
