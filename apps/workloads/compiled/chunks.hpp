#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "platform/api/machine.hpp"

namespace nearside {

/// A kernel's input as it lies in storage. A chunk is as many whole records as fit a page, or one
/// longer record on several pages.
class Chunks {
 public:
  /// A `record_size` of 0 means lines. Other records must fill the input.
  Chunks(std::string_view input, std::uint64_t record_size, const Machine& machine);

  [[nodiscard]] std::uint64_t count() const { return ends_.size(); }
  [[nodiscard]] std::string_view operator[](std::uint64_t chunk) const;
  [[nodiscard]] Bytes largest() const { return largest_; }

  /// The pages of storage that hold any, in order.
  [[nodiscard]] const std::vector<std::uint64_t>& pages() const { return pages_; }
  /// The chunk that ends on the `index`th of those, if one does.
  [[nodiscard]] std::optional<std::uint64_t> ending_on(std::uint64_t index) const {
    return endings_[index];
  }

  /// The index of the page on which the chunk of the `index`th ends.
  [[nodiscard]] std::uint64_t end_of_chunk(std::uint64_t index) const { return last_pages_[index]; }

 private:
  void place(const Machine& machine);

  std::string_view input_;
  std::vector<std::uint64_t> ends_;
  Bytes largest_;
  std::vector<std::uint64_t> pages_;
  std::vector<std::optional<std::uint64_t>> endings_;
  std::vector<std::uint64_t> last_pages_;
};

}  // namespace nearside
