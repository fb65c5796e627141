#pragma once

#include <cstdint>
#include <string>

namespace nearside {

/// A number that mixes only with others of its own kind.
template <class Kind, class Number>
class Measure {
 public:
  constexpr Measure() = default;
  constexpr explicit Measure(Number value) : value_(value) {}
  [[nodiscard]] constexpr Number value() const { return value_; }

  constexpr Measure& operator+=(Measure other) { return *this = *this + other; }
  constexpr Measure& operator-=(Measure other) { return *this = *this - other; }
  friend constexpr Measure operator+(Measure a, Measure b) { return Measure(a.value_ + b.value_); }
  friend constexpr Measure operator-(Measure a, Measure b) { return Measure(a.value_ - b.value_); }
  friend constexpr Measure operator*(Measure a, Number n) { return Measure(a.value_ * n); }
  friend constexpr bool operator==(Measure a, Measure b) { return a.value_ == b.value_; }
  friend constexpr bool operator!=(Measure a, Measure b) { return a.value_ != b.value_; }
  friend constexpr bool operator<(Measure a, Measure b) { return a.value_ < b.value_; }
  friend constexpr bool operator<=(Measure a, Measure b) { return a.value_ <= b.value_; }
  friend constexpr bool operator>(Measure a, Measure b) { return a.value_ > b.value_; }
  friend constexpr bool operator>=(Measure a, Measure b) { return a.value_ >= b.value_; }

 private:
  Number value_{};
};

using Bytes = Measure<struct BytesKind, std::uint64_t>;
using Duration = Measure<struct DurationKind, std::uint64_t>;     ///< Picoseconds.
using Frequency = Measure<struct FrequencyKind, double>;          ///< Hertz.
using Bandwidth = Measure<struct BandwidthKind, double>;          ///< Bytes a second.
using Power = Measure<struct PowerKind, double>;                  ///< Watts.
using Energy = Measure<struct EnergyKind, double>;                ///< Joules.
using EnergyPerByte = Measure<struct EnergyPerByteKind, double>;  ///< Joules a byte.

/// A moment of simulated time, as the time since the run began.
using Instant = Duration;

constexpr double picoseconds_per_second = 1e12;

/// 100 days: under half of what 64 bits of picoseconds hold, so that adding two cannot wrap.
constexpr Duration longest_duration{8'640'000'000'000'000'000U};

/// Throws the SimulationError for a time beyond `longest_duration`.
[[noreturn]] void throw_time_overflow();

constexpr double to_seconds(Duration time) {
  return static_cast<double>(time.value()) / picoseconds_per_second;
}

/// Rounds to the nearest picosecond, so convert whole transfers and not the time of one byte.
inline Duration from_seconds(double seconds) {
  const double picoseconds = seconds * picoseconds_per_second;
  if (!(picoseconds <= static_cast<double>(longest_duration.value()))) throw_time_overflow();
  // What std::llround gives, without its call.
  const auto whole = static_cast<std::int64_t>(picoseconds);
  return Duration(static_cast<std::uint64_t>(whole) +
                  (picoseconds - static_cast<double>(whole) >= 0.5 ? 1 : 0));
}

inline Duration operator/(Bytes size, Bandwidth rate) {
  return from_seconds(static_cast<double>(size.value()) / rate.value());
}
constexpr Energy operator*(Power power, Duration time) {
  return Energy(power.value() * to_seconds(time));
}
constexpr Power operator*(EnergyPerByte cost, Bandwidth rate) {
  return Power(cost.value() * rate.value());
}

/// How many `unit`s it takes to hold `size`.
constexpr std::uint64_t units_to_hold(Bytes size, Bytes unit) {
  return (size.value() / unit.value()) + (size.value() % unit.value() == 0 ? 0 : 1);
}

/// Four significant digits and an SI prefix, for people: with_prefix(0.0125, "J") is "12.5 mJ".
std::string with_prefix(double value, const char* unit);

/// With a binary prefix, for people: "1.5 MiB".
std::string to_text(Bytes size);

}  // namespace nearside
