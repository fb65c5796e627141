#include "platform/text/real_text.hpp"

#include <boost/endian/conversion.hpp>
#include <fmt/format.h>

#include <array>
#include <cstdint>
#include <cstring>

// A table and arithmetic on whole words take the place of branches, which would be unpredictable.
namespace nearside {
namespace {

/// The exponents that have a place in the table.
constexpr int lowest_exponent = -21;
constexpr int highest_exponent = 14;

/// Up to four characters, which are copied whole.
struct ShortText {
  std::array<char, 4> letters{};
  std::uint8_t size = 0;

  constexpr void add(int letter) { letters[size++] = static_cast<char>(letter); }
};

struct Decade {
  double start = 0;  ///< Its power of ten, nearly.
  double scale = 0;  ///< Turns its numbers into ones of 15 whole digits.
  ShortText suffix;
};

constexpr auto decades = [] {
  std::array<Decade, highest_exponent - lowest_exponent + 1> all{};
  double scale = 1;
  for (int exponent = highest_exponent; exponent >= lowest_exponent; --exponent, scale *= 10) {
    Decade& decade = all[exponent - lowest_exponent] = {1e14 / scale, scale, {}};
    const int size = exponent < 0 ? -exponent : exponent;
    if (size > 0) decade.suffix.add('e');
    if (exponent < 0) decade.suffix.add('-');
    if (size >= 10) decade.suffix.add('0' + (size / 10));
    if (size > 0) decade.suffix.add('0' + (size % 10));
  }
  return all;
}();

/// The eight digits of a number, one in each byte, the first in the lowest.
std::uint64_t spread_digits(std::uint64_t number) {
  const std::uint64_t fours = (number / 10000) | ((number % 10000) << 32U);
  const std::uint64_t hundreds = ((fours * 10486) >> 20U) & 0x0000007f0000007fU;
  const std::uint64_t twos = hundreds | ((fours - (100 * hundreds)) << 16U);
  const std::uint64_t tens = ((twos * 103) >> 10U) & 0x000f000f000f000fU;
  return tens | ((twos - (10 * tens)) << 8U);
}

void write_digits(char* out, std::uint64_t spread) {
  const std::uint64_t letters = boost::endian::native_to_little(spread + 0x3030303030303030U);
  std::memcpy(out, &letters, sizeof letters);
}

/// Up to the last that is not zero, of which there must be one.
std::size_t digits_used(std::uint64_t spread) {
  return 8 - (static_cast<std::size_t>(__builtin_clzll(spread)) / 8);
}

const Decade* decade_of(double value) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  const int power_of_two = static_cast<int>(bits >> 52U) - 1023;
  constexpr int log_of_two = 1233;  // In 4096ths.
  const int at_least = (((power_of_two + 4096) * log_of_two) / 4096) - log_of_two;
  const Decade* decade = &decades[at_least - lowest_exponent];
  return decade + (value >= decade[1].start ? 1 : 0);
}

}  // namespace

char* write_real(char* out, double value) {
  if (value == 0) {
    *out = '0';
    return out + 1;
  }
  const bool is_in_table = value >= 1e-20 && value < 1e13;
  if (!is_in_table) return fmt::format_to(out, "{:.15g}", value);
  const Decade* decade = decade_of(value);
  auto digits =
      static_cast<std::uint64_t>(static_cast<std::int64_t>(2 * value * decade->scale) + 1) / 2;
  if (digits >= 1'000'000'000'000'000) {
    digits /= 10;
    ++decade;
  }

  // The first of these 16 places is a zero, which leaves room for the point.
  const std::uint64_t high = spread_digits(digits / 100'000'000);
  const std::uint64_t low = spread_digits(digits % 100'000'000);
  write_digits(out, high);
  write_digits(out + 8, low);
  out[0] = static_cast<char>('0' + ((high >> 8U) & 0xfU));
  out[1] = '.';
  std::size_t size = low == 0 ? digits_used(high) : 8 + digits_used(low);
  if (size == 2) size = 1;
  std::memcpy(out + size, decade->suffix.letters.data(), 4);
  return out + size + decade->suffix.size;
}

}  // namespace nearside
