#include "platform/sim/vcd_writer.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <array>
#include <cctype>
#include <cstring>
#include <string_view>

#include "platform/text/real_text.hpp"

namespace nearside {
namespace {

constexpr std::size_t batch_size = std::size_t{1} << 16U;
/// A time, a value and a code.
constexpr std::size_t longest_record = 128;

/// Any printable character may be used, but letters cannot be mistaken for a keyword or a time.
std::string identifier_code(std::size_t number) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
  std::string code(1, digits[number % digits.size()]);
  while ((number /= digits.size()) > 0) code += digits[number % digits.size()];
  return code;
}

/// The binary digits of each byte, without leading zeros.
constexpr auto binary_bytes = [] {
  std::array<std::array<char, 8>, 256> all{};
  for (unsigned byte = 0; byte < all.size(); ++byte) {
    std::size_t size = 0;
    for (unsigned bit = 128; bit > 0; bit /= 2) {
      if (byte >= bit || bit == 1) all[byte][size++] = (byte & bit) == 0 ? '0' : '1';
    }
  }
  return all;
}();

char* put_binary(char* out, std::uint32_t value) {
  if (value >= binary_bytes.size()) return fmt::format_to(out, FMT_COMPILE("{:b}"), value);
  std::memcpy(out, binary_bytes[value].data(), 8);
  return out + (32 - __builtin_clz(value | 1U));
}

char* put_real(char* out, double value) {
  *out++ = 'r';
  out = write_real(out, value);
  *out++ = ' ';
  return out;
}

}  // namespace

std::string VcdWriter::identifier(const std::string& name) {
  std::string escaped;
  for (const char letter : name) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool is_plain = std::isalnum(byte) != 0 || letter == '_' || letter == '-';
    escaped += is_plain ? std::string(1, letter) : fmt::format("%{:02X}", byte);
  }
  return escaped.empty() ? "%" : escaped;
}

VcdWriter::VcdWriter(OutputFile& file) : file_(file), records_(batch_size + longest_record) {
  // No $date, so that the same run gives the same file.
  file_.write("$version Nearside " NEARSIDE_VERSION " $end\n$timescale 1ps $end\n");
}

void VcdWriter::enter_scope(const std::string& name) {
  file_.write(fmt::format("$scope module {} $end\n", name));
}

void VcdWriter::leave_scope() {
  file_.write("$upscope $end\n");
}

void VcdWriter::comment(const std::string& text) {
  file_.write(fmt::format("$comment {} $end\n", text));
}

VcdWriter::Signal VcdWriter::declare(const std::string& name, Type type) {
  constexpr std::array declarations{"wire 1", "integer 32", "real 64"};
  const std::string code = identifier_code(variables_.size());
  Variable& variable = variables_.emplace_back();
  variable.code_size =
      static_cast<std::uint8_t>(code.copy(variable.code.data(), variable.code.size()));
  variable.type = type;
  file_.write(fmt::format("$var {} {} {} $end\n", declarations.at(static_cast<std::size_t>(type)),
                          code, identifier(name)));
  return static_cast<Signal>(variables_.size() - 1);
}

void VcdWriter::end_header() {
  file_.write("$enddefinitions $end\n");
}

void VcdWriter::move_to(std::uint64_t time) {
  if (std::exchange(time_, time) != time) is_marked_ = false;
}

void VcdWriter::mark() {
  if (std::exchange(is_marked_, true)) return;
  char* const end = fmt::format_to(records_.data() + filled_, FMT_COMPILE("#{}\n"), time_);
  filled_ = static_cast<std::size_t>(end - records_.data());
}

void VcdWriter::flush() {
  file_.write({records_.data(), std::exchange(filled_, 0)});
}

inline char* VcdWriter::begin_record() {
  if (!is_marked_) mark();
  return records_.data() + filled_;
}

inline void VcdWriter::end_record(char* out, const Variable& variable) {
  std::memcpy(out, variable.code.data(), variable.code.size());
  out += variable.code_size;
  *out++ = '\n';
  filled_ = static_cast<std::size_t>(out - records_.data());
  if (filled_ >= batch_size) flush();
}

void VcdWriter::write_bits(const Variable& variable, std::uint32_t value) {
  char* out = begin_record();
  const bool is_vector = variable.type == Type::integer;
  if (is_vector) *out++ = 'b';
  out = put_binary(out, value);
  if (is_vector) *out++ = ' ';
  end_record(out, variable);
}

void VcdWriter::write_number(const Variable& variable, double value) {
  end_record(put_real(begin_record(), value), variable);
}

void VcdWriter::write_level(const Variable& variable, double value) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  KnownText& known = levels_[(bits * 0x9e3779b97f4a7c15U) >> 56U];
  char* const text = known.letters.data();
  if (std::exchange(known.value, value) != value)
    known.size = static_cast<std::uint8_t>(put_real(text, value) - text);
  char* const out = begin_record();
  std::memcpy(out, text, known.letters.size());
  end_record(out + known.size, variable);
}

}  // namespace nearside
