#include "platform/api/key.hpp"

#include <boost/endian/conversion.hpp>

#include <algorithm>

namespace nearside::kv {
namespace {

constexpr std::size_t word_bytes = 8;
constexpr std::size_t head_bytes = 24;

std::uint64_t mixed(std::uint64_t hash, std::uint64_t word) {
  hash = (hash ^ word) * 0xbf58476d1ce4e5b9U;
  hash = (hash ^ (hash >> 29U)) * 0x94d049bb133111ebU;
  return hash ^ (hash >> 32U);
}

}  // namespace

Key::Key(std::string_view bytes, Bytes size)
    : size_(static_cast<std::uint32_t>(std::max<std::uint64_t>(bytes.size(), size.value()))) {
  bytes = bytes.substr(0, bytes.find_last_not_of('\0') + 1);
  bytes.copy(reinterpret_cast<char*>(head_.data()), head_bytes);
  for (std::uint64_t& word : head_) word = boost::endian::big_to_native(word);
  if (bytes.size() > head_bytes) tail_ = std::make_shared<std::string>(bytes.substr(head_bytes));
}

std::string Key::bytes() const {
  auto words = head_;
  for (std::uint64_t& word : words) word = boost::endian::native_to_big(word);
  std::string all(reinterpret_cast<const char*>(words.data()), head_bytes);
  all += tail();
  all.resize(size_);
  return all;
}

std::uint64_t Key::hash() const {
  std::uint64_t hash = mixed(0, size_);
  for (const std::uint64_t word : head_) hash = mixed(hash, word);
  for (const char byte : tail()) hash = mixed(hash, static_cast<unsigned char>(byte));
  return hash;
}

Bytes Key::shared_with(const Key& other) const {
  const Bytes most = std::min(size(), other.size());
  for (std::size_t word = 0; word < head_.size(); ++word) {
    const std::uint64_t difference = head_[word] ^ other.head_[word];
    if (difference == 0) continue;
    const auto equal_bits = static_cast<std::size_t>(__builtin_clzll(difference));
    return std::min(most, Bytes((word * word_bytes) + (equal_bits / 8)));
  }
  const std::string_view own = tail();
  const std::string_view theirs = other.tail();
  const auto at = [](std::string_view text, std::size_t byte) {
    return byte < text.size() ? text[byte] : '\0';
  };
  for (std::size_t byte = 0; byte < std::max(own.size(), theirs.size()); ++byte) {
    if (at(own, byte) != at(theirs, byte)) return std::min(most, Bytes(head_bytes + byte));
  }
  return most;
}

int Key::compare_rest(const Key& other) const {
  if (const int order = tail().compare(other.tail()); order != 0) return order;
  return static_cast<int>(size_ > other.size_) - static_cast<int>(size_ < other.size_);
}

}  // namespace nearside::kv
