#include "platform/text/real_text.hpp"

#include <fmt/format.h>

#include <array>
#include <cstdint>
#include <cstring>

// Tables take the place of branches, which would be unpredictable.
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

/// The three digits of each number below a thousand, and a spare byte.
constexpr auto triples = [] {
  std::array<std::array<char, 4>, 1000> all{};
  for (std::size_t number = 0; number < all.size(); ++number)
    all[number] = {static_cast<char>('0' + (number / 100)),
                   static_cast<char>('0' + (number / 10 % 10)),
                   static_cast<char>('0' + (number % 10)), 0};
  return all;
}();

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

  const auto high = static_cast<std::uint32_t>(digits / 1'000'000);
  const auto low = static_cast<std::uint32_t>(digits % 1'000'000);
  std::size_t size = 1;
  for (const std::uint32_t triple :
       {high / 1'000'000, high / 1000 % 1000, high % 1000, low / 1000, low % 1000}) {
    std::memcpy(out + size, triples[triple].data(), 4);
    size += 3;
  }
  out[0] = triples[high / 1'000'000][0];
  out[1] = '.';
  while (out[size - 1] == '0') --size;
  if (size == 2) size = 1;
  std::memcpy(out + size, decade->suffix.letters.data(), 4);
  return out + size + decade->suffix.size;
}

}  // namespace nearside
