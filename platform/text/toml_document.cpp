#include "platform/text/toml_document.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "platform/core/format_version.hpp"
#include "platform/text/nesting.hpp"
#include "platform/text/numbers.hpp"
#include "platform/text/text.hpp"

namespace nearside {
namespace {

constexpr std::size_t largest_toml_mib = 4;

/// The commonest slip is `read_time = 25us`, which --set accepts and TOML does not.
std::string missing_quotes_hint(const Location& where) {
  const std::string_view line = where.line_text().substr(0, where.line_text().find('#'));
  const std::size_t equals = line.find('=');
  if (equals == std::string_view::npos) return "";
  const std::string_view value = trim(line.substr(equals + 1));
  if (starts_with(value, "\u201c") || starts_with(value, "\u2018"))
    return "; TOML needs straight quotes, not curly ones";
  if (starts_with(value, "\"") && value.find('\\') != std::string_view::npos)
    return "; a backslash in double quotes starts an escape, so write a path with / or in 'single "
           "quotes'";
  if (read_numeral(value).value_or(Numeral()).could_be_grouped) return "; " + two_readings(value);
  const std::size_t comma = value.find(',');
  if (comma != std::string_view::npos && parse_real(value.substr(0, comma)) &&
      parse_count(value.substr(comma + 1))) {
    return fmt::format("; {0} can mean the number {1}.{2} or the list [{1}, {2}]", in_quotes(value),
                       value.substr(0, comma), value.substr(comma + 1));
  }
  if (std::none_of(value.begin(), value.end(), is_letter) ||
      value.find_first_of("\"'[{") != std::string_view::npos) {
    return "";
  }
  return fmt::format("; in a TOML file, text and quantities need quotes: \"{}\"", value);
}

/// Undoes what a word processor or a web page does. Curly quotes beside straight ones may be text.
std::string as_typed(std::string line) {
  plain_punctuation(line);
  if (line.find_first_of("\"'") != std::string::npos) return line;
  const std::size_t equals = line.find('=');
  if (equals != std::string::npos) {
    const std::string value =
        to_lower(trim(line.substr(equals + 1, line.find('#', equals) - equals - 1)));
    if (value == "true" || value == "false") return line.substr(0, equals) + "= " + value;
  }
  for (const char* curly : {"\u201c", "\u201d", "\u201e", "\u2018", "\u2019"})
    replace_all(line, curly, "\"");
  return line;
}

/// The names at the top of a file are all Nearside's own, while some further down are the user's.
void lower_top_names(toml::table& root) {
  std::vector<toml::key> names;
  for (const auto& [name, node] : root) {
    const std::string lower = to_lower(name.str());
    if (lower.find('.') == std::string::npos && !root.contains(lower)) names.push_back(name);
  }
  for (const toml::key& name : names) {
    const toml::key lower(to_lower(name.str()), name.source());
    if (root.insert(lower, std::move(*root.get(name))).second) root.erase(name);
  }
}

}  // namespace

TomlDocument::TomlDocument(TextReader reader) : name_(reader.name()) {
  reader.limit_size(largest_toml_mib, "a TOML file");
  while (reader.next()) lines_.push_back(std::make_shared<const std::string>(reader.line()));
  const auto parse_lines = [this] {
    std::string text;
    for (const auto& line : lines_) text.append(*line).push_back('\n');
    check_nesting(text, Location::named(name_));
    root_ = toml::parse(text);
  };
  try {
    try {
      parse_lines();
    } catch (const toml::parse_error&) {
      // Only now, because in the strings of a valid file every character is meant.
      for (auto& line : lines_) line = std::make_shared<const std::string>(as_typed(*line));
      parse_lines();
    }
  } catch (const toml::parse_error& error) {
    const Location where = locate(error.source());
    throw InputError(where, std::string(error.description()) + missing_quotes_hint(where));
  }
  lower_top_names(root_);
  if (const toml::node* schema = root_.get("schema")) {
    try {
      check_format_version(text_of(*schema));
    } catch (const ValueError& error) {
      fail(*schema, error.what());
    }
    root_.erase("schema");
  }
}

Location TomlDocument::locate(const toml::source_region& region) const {
  Location where = Location::named(name_);
  where.line =
      std::clamp<std::size_t>(region.begin.line, 1, std::max<std::size_t>(lines_.size(), 1));
  if (where.line <= lines_.size()) where.quoted_line = lines_[where.line - 1];
  where.column = region.begin.column;
  if (region.end.line == region.begin.line && region.end.column > region.begin.column) {
    where.length = region.end.column - region.begin.column;
  }
  return where;
}

void TomlDocument::fail(const toml::node& node, const std::string& cause) const {
  throw InputError(&node == &root_ ? Location::named(name_) : locate(node.source()), cause);
}

const toml::table& TomlDocument::table(const toml::node& node, const std::string& what) const {
  if (!node.is_table()) fail(node, what + " must be a table");
  return *node.as_table();
}

const std::string& TomlDocument::string(const toml::node& node, const std::string& what) const {
  if (!node.is_string()) fail(node, what + " must be text in quotes");
  return node.as_string()->get();
}

void TomlDocument::check_keys(const toml::table& table,
                              const std::vector<std::string>& known) const {
  for (const auto& [key, node] : table) {
    if (std::find(known.begin(), known.end(), key.str()) != known.end()) continue;
    throw InputError(locate(key.source()),
                     "unknown key " + in_quotes(key.str()) +
                         suggestion(key.str(), known, "; expected " + list_in_words(known)));
  }
}

std::vector<TomlDocument::Entry> TomlDocument::entries(const toml::table& table) {
  std::vector<Entry> all;
  for (const auto& [key, node] : table) all.emplace_back(&key, &node);
  std::sort(all.begin(), all.end(), [](const Entry& a, const Entry& b) {
    return a.first->source().begin < b.first->source().begin;
  });
  return all;
}

std::string text_of(const toml::node& node) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* real = node.as_floating_point()) return fmt::format("{}", real->get());
  if (const auto* whole = node.as_integer()) return fmt::format("{}", whole->get());
  std::ostringstream stream;
  stream << toml::toml_formatter(node);
  return stream.str();
}

}  // namespace nearside
