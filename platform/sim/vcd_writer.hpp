#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include "platform/core/output_file.hpp"

namespace nearside {

/// The syntax of a value change dump (IEEE 1364, section 18), with picoseconds as its unit.
/// It writes only values that changed, and only times at which one did.
class VcdWriter {
 public:
  enum class Signal : std::size_t {};
  enum class Type : std::uint8_t { bit, integer, real };

  /// What a signal of that name is called in the dump. Any byte that the format or a viewer could
  /// take for syntax becomes %XX.
  static std::string identifier(const std::string& name);

  explicit VcdWriter(OutputFile& file);

  /// The header comes first. Scopes nest, and each is entered once.
  void enter_scope(const std::string& name);
  void leave_scope();
  void comment(const std::string& text);
  Signal declare(const std::string& name, Type type);
  void end_header();

  /// The values that follow are of this time. Times never go back.
  void move_to(std::uint64_t time);
  /// For a bit or an integer.
  void set(Signal signal, std::uint32_t value) {
    Variable& variable = variables_[static_cast<std::size_t>(signal)];
    if (std::exchange(variable.value, value) != value) write_bits(variable, value);
  }
  void set_real(Signal signal, double value) {
    Variable& variable = variables_[static_cast<std::size_t>(signal)];
    if (std::exchange(variable.value, value) != value) write_number(variable, value);
  }
  /// The same, for one that keeps returning to a few values.
  void set_level(Signal signal, double value) {
    Variable& variable = variables_[static_cast<std::size_t>(signal)];
    if (std::exchange(variable.value, value) != value) write_level(variable, value);
  }
  /// Writes the time even if nothing changes then, to show where the trace ends.
  void mark();
  /// After the last value.
  void flush();

 private:
  struct Variable {
    double value = std::numeric_limits<double>::quiet_NaN();  ///< So that any first one differs.
    std::array<char, 6> code{};
    std::uint8_t code_size = 0;
    Type type = Type::bit;
  };

  /// The start of a record, kept for the next time that its value comes.
  struct KnownText {
    double value = std::numeric_limits<double>::quiet_NaN();
    std::array<char, 39> letters{};
    std::uint8_t size = 0;
  };

  void write_level(const Variable& variable, double value);
  void write_bits(const Variable& variable, std::uint32_t value);
  void write_number(const Variable& variable, double value);
  char* begin_record();
  void end_record(char* out, const Variable& variable);

  OutputFile& file_;
  std::vector<Variable> variables_;
  std::uint64_t time_ = 0;
  bool is_marked_ = false;
  std::vector<char> records_;  ///< They are put together in place, and handed to the file in bulk.
  std::size_t filled_ = 0;
  std::array<KnownText, 256> levels_;  ///< By a hash of the value.
};

}  // namespace nearside
