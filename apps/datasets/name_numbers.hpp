#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace nearside {

/// Numbers names from 0, in order of first mention. A file can have millions, so the table is flat:
/// std::unordered_map would miss the cache at each of its links. Its slots are a quarter the size
/// of those of a tsl::robin_map of views, with which a large netlist takes 65% more memory.
class NameNumbers {
 public:
  /// That of a new name is the count before it.
  std::uint32_t number_of(std::string_view name);
  [[nodiscard]] std::size_t count() const { return names_.size(); }
  /// By number.
  std::vector<std::string> names() && { return std::move(names_); }

 private:
  static constexpr std::uint32_t vacant = UINT32_MAX;

  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t number = vacant;
  };

  [[nodiscard]] std::size_t wrapped(std::size_t place) const { return place & (slots_.size() - 1); }
  void double_slots();

  std::vector<std::string> names_;
  std::vector<Slot> slots_ = std::vector<Slot>(2);  ///< A power of two, at most half of them taken.
};

}  // namespace nearside
