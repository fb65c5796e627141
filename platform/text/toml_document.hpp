#pragma once

#include <toml++/toml.h>

#include <string>
#include <utility>
#include <vector>

#include "platform/text/text_reader.hpp"

namespace nearside {

/// A parsed TOML file that can say where each of its parts stands.
class TomlDocument {
 public:
  using Entry = std::pair<const toml::key*, const toml::node*>;

  /// Throws InputError unless it is TOML of a known `schema`. That key is then taken out.
  explicit TomlDocument(TextReader reader);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::vector<std::shared_ptr<const std::string>>& lines() const {
    return lines_;
  }
  toml::table& root() { return root_; }
  [[nodiscard]] const toml::table& root() const { return root_; }

  [[nodiscard]] Location locate(const toml::source_region& region) const;
  [[noreturn]] void fail(const toml::node& node, const std::string& cause) const;

  /// These throw InputError for a node of another kind, which they call `what`.
  [[nodiscard]] const toml::table& table(const toml::node& node, const std::string& what) const;
  [[nodiscard]] const std::string& string(const toml::node& node, const std::string& what) const;
  /// Throws InputError for any other key.
  void check_keys(const toml::table& table, const std::vector<std::string>& known) const;

  /// In the order of the file. A table itself keeps them in that of the alphabet.
  static std::vector<Entry> entries(const toml::table& table);

 private:
  std::string name_;
  std::vector<std::shared_ptr<const std::string>> lines_;
  toml::table root_;
};

/// A string without its quotes, and anything else as TOML writes it.
std::string text_of(const toml::node& node);

}  // namespace nearside
