#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace nearside {

/// A 64-bit FNV-1a hash. It tells data that differs by accident apart, and is not for security.
class Digest {
 public:
  Digest& add(std::string_view bytes) {
    for (const char byte : bytes) hash_ = (hash_ ^ static_cast<unsigned char>(byte)) * prime;
    return *this;
  }

  /// The bits of values whose type has no padding.
  template <class Value>
  Digest& add(const std::vector<Value>& values) {
    return add({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Value)});
  }

  [[nodiscard]] std::string text() const { return fmt::format("{:016x}", hash_); }

 private:
  static constexpr std::uint64_t prime = 0x100000001b3U;

  std::uint64_t hash_ = 0xcbf29ce484222325U;
};

}  // namespace nearside
