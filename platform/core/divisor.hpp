#pragma once

#include <cstdint>

namespace nearside {

/// A number that is divided by again and again. Most of a drive's are powers of two, for which a
/// shift does in one cycle what a division takes a dozen for.
class Divisor {
 public:
  explicit Divisor(std::uint64_t number = 1)
      : number_(number),
        shift_(number > 0 && (number & (number - 1)) == 0 ? __builtin_ctzll(number) : no_shift) {}

  template <class Unsigned>
  friend Unsigned operator/(Unsigned dividend, const Divisor& by) {
    const std::uint64_t wide = dividend;
    return static_cast<Unsigned>(by.shift_ == no_shift ? wide / by.number_ : wide >> by.shift_);
  }
  template <class Unsigned>
  friend Unsigned operator%(Unsigned dividend, const Divisor& by) {
    const std::uint64_t wide = dividend;
    return static_cast<Unsigned>(by.shift_ == no_shift ? wide % by.number_
                                                       : wide & (by.number_ - 1));
  }

 private:
  static constexpr int no_shift = -1;

  std::uint64_t number_;
  int shift_;
};

}  // namespace nearside
