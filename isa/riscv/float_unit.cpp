#include "isa/riscv/float_unit.hpp"

#include <cfloat>
#include <cmath>

#include "isa/riscv/bits.hpp"
#include "isa/riscv/hints.hpp"
#include "isa/riscv/soft_float.hpp"

namespace nearside::riscv {
namespace {

constexpr std::uint8_t dynamic_rounding = 7;

/// Not so on x87, which rounds twice.
constexpr bool host_rounds_once = std::numeric_limits<double>::is_iec559 && FLT_EVAL_METHOD == 0;

/// A single that is not boxed counts as a NaN.
template <class Bits>
Bits unboxed(std::uint64_t held) {
  if (sizeof(Bits) == 4 && held < nan_box) return Format<Bits>::canonical_nan;
  return static_cast<Bits>(held);
}

template <class Bits>
class FloatUnit {
 public:
  FloatUnit(Rounding rounding, std::uint8_t& flags) : rounding_(rounding), flags_(flags) {}

  /// From the contents of the operands' registers to that of the result's.
  std::uint64_t result(FloatOp operation, std::uint64_t first, std::uint64_t second,
                       std::uint64_t third) {
    const Bits a = unboxed<Bits>(first);
    const Bits b = unboxed<Bits>(second);
    const Bits c = unboxed<Bits>(third);
    // clang-format off
    switch (operation) {
      case FloatOp::add: return add(a, b);
      case FloatOp::sub: return add(a, b ^ F::sign);
      case FloatOp::mul: return multiply(a, b);
      case FloatOp::div: return divide(a, b);
      case FloatOp::sqrt: return square_root(a);
      case FloatOp::madd: return multiply_add(a, b, c);
      case FloatOp::msub: return multiply_add(a, b, c ^ F::sign);
      case FloatOp::nmsub: return multiply_add(a ^ F::sign, b, c);
      case FloatOp::nmadd: return multiply_add(a ^ F::sign, b, c ^ F::sign);
      case FloatOp::sign_copy: return boxed(F::magnitude(a) | (b & F::sign));
      case FloatOp::sign_negate: return boxed(F::magnitude(a) | (~b & F::sign));
      case FloatOp::sign_xor: return boxed(a ^ (b & F::sign));
      case FloatOp::min: return boxed(extreme(a, b, rank(a) < rank(b)));
      case FloatOp::max: return boxed(extreme(a, b, rank(a) > rank(b)));
      case FloatOp::le: return are_ordered(a, b) && (rank(a) <= rank(b) || F::is_zero(a | b));
      case FloatOp::lt: return are_ordered(a, b) && rank(a) < rank(b) && !F::is_zero(a | b);
      case FloatOp::eq: return are_numbers(a, b) && (a == b || F::is_zero(a | b));
      case FloatOp::classify: return 1U << class_of(a);
      case FloatOp::to_i32: return as_word(soft().to_integer(a, 32, true));
      case FloatOp::to_u32: return as_word(soft().to_integer(a, 32, false));
      case FloatOp::to_i64: return soft().to_integer(a, 64, true);
      case FloatOp::to_u64: return soft().to_integer(a, 64, false);
      case FloatOp::from_i32: return from_signed(as_word(first));
      case FloatOp::from_u32: return from_signed(static_cast<std::uint32_t>(first));
      case FloatOp::from_i64: return from_signed(first);
      case FloatOp::from_u64: return boxed(soft().from_integer(first, false));
      case FloatOp::from_other_width: return from_other_width(unboxed<typename F::Other>(first));
      case FloatOp::to_bits: return sizeof(Bits) == 4 ? as_word(first) : first;
      case FloatOp::from_bits: break;
    }
    // clang-format on
    return boxed(static_cast<Bits>(first));
  }

 private:
  using F = Format<Bits>;
  using Host = typename F::Host;

  static std::uint64_t boxed(Bits x) { return sizeof(Bits) == 4 ? nan_box | x : x; }
  static Host host(Bits x) { return same_bits<Host>(x); }
  [[nodiscard]] SoftFloat<Bits> soft() const { return {rounding_, flags_}; }

  /// The host rounds to nearest too. A result strictly between the smallest normal number and
  /// infinity can raise no flag but inexact, so if that is already set, the host's result stands.
  template <class Exactly>
  std::uint64_t host_or(Host by_host, Exactly exactly) {
    const auto bits = same_bits<Bits>(by_host);
    const bool stands = host_rounds_once && rounding_ == Rounding::nearest_even &&
                        (flags_ & float_flag::inexact) != 0 &&
                        F::magnitude(bits) > F::smallest_normal && F::magnitude(bits) < F::infinity;
    return boxed(mostly(stands) ? bits : exactly(soft()));
  }

  std::uint64_t add(Bits a, Bits b) {
    return host_or(host(a) + host(b), [=](auto exact) { return exact.add(a, b); });
  }
  std::uint64_t multiply(Bits a, Bits b) {
    return host_or(host(a) * host(b), [=](auto exact) { return exact.multiply(a, b); });
  }
  std::uint64_t divide(Bits a, Bits b) {
    return host_or(host(a) / host(b), [=](auto exact) { return exact.divide(a, b); });
  }
  std::uint64_t square_root(Bits a) {
    return host_or(F::is_negative(a) ? 0 : std::sqrt(host(a)),
                   [=](auto exact) { return exact.square_root(a); });
  }
  std::uint64_t multiply_add(Bits a, Bits b, Bits c) {
    return host_or(std::fma(host(a), host(b), host(c)),
                   [=](auto exact) { return exact.multiply_add(a, b, c); });
  }
  std::uint64_t from_signed(std::uint64_t value) {
    return host_or(static_cast<Host>(static_cast<std::int64_t>(value)),
                   [=](auto exact) { return exact.from_integer(value, true); });
  }
  std::uint64_t from_other_width(typename F::Other a) {
    return host_or(static_cast<Host>(same_bits<typename Format<typename F::Other>::Host>(a)),
                   [=](auto exact) { return exact.from_other_width(a); });
  }

  /// Orders numbers as integers, with -0 below +0.
  static Bits rank(Bits x) { return F::is_negative(x) ? ~x : x | F::sign; }

  /// Only a signalling NaN is invalid here.
  bool are_numbers(Bits a, Bits b) {
    if (F::is_signalling(a) || F::is_signalling(b)) flags_ |= float_flag::invalid;
    return !F::is_nan(a) && !F::is_nan(b);
  }

  /// Any NaN is invalid here.
  bool are_ordered(Bits a, Bits b) {
    if (!F::is_nan(a) && !F::is_nan(b)) return true;
    flags_ |= float_flag::invalid;
    return false;
  }

  Bits extreme(Bits a, Bits b, bool prefers_a) {
    if (are_numbers(a, b)) return prefers_a ? a : b;
    if (!F::is_nan(a)) return a;
    return F::is_nan(b) ? F::canonical_nan : b;
  }

  /// From 0 for minus infinity to 7 for infinity, and then the two kinds of NaN.
  static unsigned class_of(Bits x) {
    if (F::is_nan(x)) return F::is_signalling(x) ? 8 : 9;
    unsigned size = F::is_zero(x) ? 0 : 1;
    if (F::magnitude(x) >= F::smallest_normal) size = F::is_infinite(x) ? 3 : 2;
    return F::is_negative(x) ? 3 - size : 4 + size;
  }

  Rounding rounding_;
  std::uint8_t& flags_;
};

template <class Bits>
bool execute_float(Hart& hart, const Instruction& instruction) {
  // An instruction that does not round has a small number in this field, which does no harm.
  const std::uint8_t given = instruction.rounding();
  const auto rounding =
      static_cast<Rounding>(given == dynamic_rounding ? hart.rounding_mode : given);
  if (rarely(rounding > Rounding::nearest_away)) return false;
  auto& registers = hart.registers;
  const auto& operands = instruction.operands;
  registers[instruction.result] = FloatUnit<Bits>(rounding, hart.float_flags)
                                      .result(instruction.float_op(), registers[operands[0]],
                                              registers[operands[1]], registers[operands[2]]);
  return true;
}

}  // namespace

[[gnu::flatten]] bool execute_single(Hart& hart, const Instruction& instruction) noexcept {
  return execute_float<std::uint32_t>(hart, instruction);
}

[[gnu::flatten]] bool execute_double(Hart& hart, const Instruction& instruction) noexcept {
  return execute_float<std::uint64_t>(hart, instruction);
}

}  // namespace nearside::riscv
