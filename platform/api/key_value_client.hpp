#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "platform/api/key_value.hpp"

// What the clients of key-value servers share.
namespace nearside::kv {

/// A request that has just been answered.
struct Completion {
  const Request& request;
  const Reply& reply;
  std::uint32_t server = 0;
  Instant issued;
};

/// Service::call, for a request that is to be in the result and the latency file.
Reply reported_call(Context& client, Service& service, const Connection& connection,
                    const Request& request);

/// Without the zero bytes at its end. A backslash, and what is not printable ASCII, become \xNN.
std::string printable(const Key& key);

/// Keys of one size that sort as their numbers do: up to 16 decimal digits, and then zero bytes.
class NumberedKeys {
 public:
  explicit NumberedKeys(Bytes size);

  /// How many there are.
  [[nodiscard]] std::uint64_t count() const { return count_; }
  /// For a number up to `count`, which gives a key beyond them all.
  [[nodiscard]] Key at(std::uint64_t number) const {
    return {{digits_of(number).data(), digits_}, size_};
  }
  /// A key of at most the `largest` size that no number has, close after that of this one.
  [[nodiscard]] Key missing_after(std::uint64_t number, Bytes largest) const;

 private:
  using Digits = std::array<char, 16>;

  /// The first `digits_` count.
  [[nodiscard]] Digits digits_of(std::uint64_t number) const;

  Bytes size_;
  std::size_t digits_;
  std::uint64_t count_ = 1;
};

}  // namespace nearside::kv
