#include "models/storage/content_store.hpp"

#include <algorithm>

namespace nearside {

void ContentStore::write(std::uint64_t address, const unsigned char* data, std::size_t length) {
  for (std::size_t done = 0; done < length;) {
    const std::size_t offset = (address + done) % block_size;
    const std::size_t part = std::min(length - done, block_size - offset);
    std::copy_n(data + done, part, blocks_[(address + done) / block_size].data() + offset);
    done += part;
  }
}

void ContentStore::read(std::uint64_t address, unsigned char* data, std::size_t length) const {
  std::fill_n(data, length, 0);
  for (std::size_t done = 0; done < length;) {
    const std::size_t offset = (address + done) % block_size;
    const std::size_t part = std::min(length - done, block_size - offset);
    const auto block = blocks_.find((address + done) / block_size);
    if (block != blocks_.end()) std::copy_n(block->second.data() + offset, part, data + done);
    done += part;
  }
}

}  // namespace nearside
