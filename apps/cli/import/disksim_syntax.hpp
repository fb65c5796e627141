#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "platform/core/error.hpp"

// DiskSim's parameter files: `type name { Some setting = value, ... }`, where a value is a word,
// a [list], another block, or `source FILE` for the block that a file holds.
namespace nearside::disksim {

/// Part of a line. A Location would copy the whole line for each value on it.
struct Span {
  std::shared_ptr<const Location> line;
  std::size_t column = 0;
  std::size_t length = 0;

  [[nodiscard]] Location location() const;
};

struct Node {
  enum class Kind : std::uint8_t { word, list, block };

  Kind kind = Kind::word;
  std::string name;  ///< The setting that it is the value of, if any.
  std::string text;  ///< The word, or a block's type and name.
  Span span;
  std::vector<Node> children;
  bool used = false;  ///< Whether the import has an equivalent for it.

  /// Throws an InputError at it.
  [[noreturn]] void refuse(const std::string& cause) const;

  /// A setting of this block, which then counts as used; or null.
  Node* find(std::string_view setting);
  /// The same, for one that must be there.
  Node& at(std::string_view setting);

  // Each of these refuses a value of another kind.
  [[nodiscard]] double real() const;
  [[nodiscard]] std::uint64_t count(std::uint64_t most = std::uint64_t{1} << 53U) const;
  [[nodiscard]] bool flag() const { return count() != 0; }
  [[nodiscard]] const std::string& word() const;
  std::vector<Node>& items();
  Node& block_of_type(std::string_view type);

  [[nodiscard]] std::string block_type() const { return text.substr(0, text.find_first_of(" \t")); }
  /// The file that the word names, starting from the folder of the file that it is in.
  [[nodiscard]] std::string path() const;
};

/// What stands at the top of a file, and of the files that it sources.
struct ParameterFile {
  std::vector<Node> blocks;
  /// Each is the list of names in `instantiate [ disk0 ] as TYPE`, with TYPE as its text.
  std::vector<Node> instantiations;
};

ParameterFile read_parameter_file(const std::string& path);

}  // namespace nearside::disksim
