#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <unordered_map>

namespace nearside {

/// The bytes on a device. It takes memory only for what was written; the rest reads as zeros.
class ContentStore {
 public:
  void write(std::uint64_t address, const unsigned char* data, std::size_t length);
  void read(std::uint64_t address, unsigned char* data, std::size_t length) const;

 private:
  static constexpr std::size_t block_size = 4096;

  std::unordered_map<std::uint64_t, std::array<unsigned char, block_size>> blocks_;
};

}  // namespace nearside
