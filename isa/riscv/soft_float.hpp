#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

namespace nearside::riscv {

/// The values are those of the encoding.
enum class Rounding : std::uint8_t { nearest_even, to_zero, down, up, nearest_away };

/// The bits of fflags.
namespace float_flag {
inline constexpr std::uint8_t inexact = 1;
inline constexpr std::uint8_t underflow = 2;
inline constexpr std::uint8_t overflow = 4;
inline constexpr std::uint8_t divide_by_zero = 8;
inline constexpr std::uint8_t invalid = 16;
}  // namespace float_flag

/// IEEE 754's binary32 or binary64, held in an unsigned integer of that width.
template <class Bits>
struct Format {
  using Host = std::conditional_t<sizeof(Bits) == 4, float, double>;
  using Other = std::conditional_t<sizeof(Bits) == 4, std::uint64_t, std::uint32_t>;

  static constexpr int fraction_bits = sizeof(Bits) == 4 ? 23 : 52;
  static constexpr int bias = sizeof(Bits) == 4 ? 127 : 1023;
  static constexpr Bits sign = Bits{1} << (std::numeric_limits<Bits>::digits - 1);
  static constexpr Bits smallest_normal = Bits{1} << fraction_bits;
  static constexpr Bits infinity = sign - smallest_normal;
  static constexpr Bits canonical_nan = infinity | (smallest_normal >> 1U);

  static constexpr Bits magnitude(Bits x) { return x & ~sign; }
  static constexpr bool is_negative(Bits x) { return (x & sign) != 0; }
  static constexpr bool is_zero(Bits x) { return magnitude(x) == 0; }
  static constexpr bool is_infinite(Bits x) { return magnitude(x) == infinity; }
  static constexpr bool is_nan(Bits x) { return magnitude(x) > infinity; }
  static constexpr bool is_signalling(Bits x) { return is_nan(x) && magnitude(x) < canonical_nan; }
};

/// Arithmetic that rounds, done in integers so that it is the same on every host. As RISC-V has
/// it, every NaN that comes out is the canonical one, and tininess is judged after rounding.
/// It is the rare way, and stays out of the core's inner loop, which inlines all else.
template <class Bits>
class SoftFloat {
 public:
  /// Operations add to `flags`.
  SoftFloat(Rounding rounding, std::uint8_t& flags) : rounding_(rounding), flags_(flags) {}

  [[gnu::noinline]] Bits add(Bits a, Bits b);
  [[gnu::noinline]] Bits multiply(Bits a, Bits b);
  [[gnu::noinline]] Bits divide(Bits a, Bits b);
  [[gnu::noinline]] Bits square_root(Bits a);
  /// a * b + c, rounded once.
  [[gnu::noinline]] Bits multiply_add(Bits a, Bits b, Bits c);

  [[gnu::noinline]] Bits from_other_width(typename Format<Bits>::Other a);
  [[gnu::noinline]] Bits from_integer(std::uint64_t value, bool is_signed);
  /// Saturates at the range of an integer of `width` bits. A negative result fills all 64.
  [[gnu::noinline]] std::uint64_t to_integer(Bits a, unsigned width, bool is_signed);

 private:
  Bits nan(bool is_invalid);

  Rounding rounding_;
  std::uint8_t& flags_;
};

extern template class SoftFloat<std::uint32_t>;
extern template class SoftFloat<std::uint64_t>;

}  // namespace nearside::riscv
