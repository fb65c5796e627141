#include "platform/api/key_value_client.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace nearside::kv {
namespace {

constexpr char beyond_digits = '9' + 1;

}  // namespace

Reply reported_call(Context& client, Service& service, const Connection& connection,
                    const Request& request) {
  const Instant issued = client.now();
  Reply reply = service.call(client, connection, request);
  client.report({request, reply, connection.server, issued});
  return reply;
}

std::string printable(const Key& key) {
  std::string bytes = key.bytes();
  bytes.resize(bytes.find_last_not_of('\0') + 1);
  std::string text;
  for (const char byte : bytes) {
    if (byte >= ' ' && byte <= '~' && byte != '\\') {
      text += byte;
    } else {
      text += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
    }
  }
  return text;
}

NumberedKeys::NumberedKeys(Bytes size)
    : size_(size), digits_(std::min<std::size_t>(size.value(), Digits().size())) {
  for (std::size_t digit = 0; digit < digits_; ++digit) count_ *= 10;
}

Key NumberedKeys::missing_after(std::uint64_t number, Bytes largest) const {
  std::string bytes(digits_of(number).data(), digits_);
  if (Bytes(digits_) < largest) {
    bytes += '.';
  } else {
    bytes.back() = beyond_digits;
  }
  return {bytes, size_};
}

NumberedKeys::Digits NumberedKeys::digits_of(std::uint64_t number) const {
  Digits digits;
  digits.fill(number < count_ ? '0' : beyond_digits);
  if (number >= count_) return digits;
  for (std::size_t place = digits_; number > 0; number /= 10)
    digits[--place] = static_cast<char>('0' + (number % 10));
  return digits;
}

}  // namespace nearside::kv
