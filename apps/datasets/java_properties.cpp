#include "apps/datasets/java_properties.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>

#include "platform/text/text.hpp"

namespace nearside {
namespace {

constexpr std::size_t most_properties = 10000;

std::size_t after_blanks(std::string_view text, std::size_t from) {
  while (from < text.size() && is_blank(text[from])) ++from;
  return from;
}

bool is_continued(std::string_view line) {
  return (line.size() - (line.find_last_not_of('\\') + 1)) % 2 == 1;
}

/// The current line and those that continue it, without the blanks that they start with.
std::string joined_line(TextReader& reader) {
  std::string whole;
  do {
    const std::string_view line = reader.line().substr(after_blanks(reader.line(), 0));
    whole += line;
    if (!is_continued(line)) break;
    whole.pop_back();
  } while (reader.next());
  return whole;
}

std::size_t end_of_name(std::string_view line) {
  std::size_t end = 0;
  while (end < line.size() && line[end] != '=' && line[end] != ':' && !is_blank(line[end]))
    end += line[end] == '\\' ? 2 : 1;
  return std::min(end, line.size());
}

std::string unescaped(std::string_view text, const Location& where) {
  constexpr std::string_view letters = "tnrf";
  constexpr std::string_view controls = "\t\n\r\f";
  constexpr std::size_t hex_digits = 4;
  std::string plain;
  Decoder units("\xff\xfe");  // The mark of UTF-16, low byte first.
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '\\' || at + 1 == text.size()) {
      plain += text[at];
    } else if (text[++at] != 'u') {
      const std::size_t letter = letters.find(text[at]);
      plain += letter == std::string_view::npos ? text[at] : controls[letter];
    } else {
      const char* const digits = text.data() + at + 1;
      std::uint16_t unit = 0;
      if (at + hex_digits >= text.size() ||
          std::from_chars(digits, digits + hex_digits, unit, 16).ptr != digits + hex_digits)
        throw InputError(where, R"(\u needs four hexadecimal digits; a backslash itself is \\)");
      units.decode(std::string{static_cast<char>(unit), static_cast<char>(unit >> 8U)}, plain);
      at += hex_digits;
    }
  }
  return plain;
}

/// A part of the line that began at `first`. Of a part that starts further down, all that line.
Location part_of_line(Location first, std::size_t begin, std::size_t length) {
  begin += after_blanks(first.line_text(), 0);
  if (length > 0 && begin + length <= first.line_text().size()) {
    first.column = begin + 1;
    first.length = length;
  }
  return first;
}

}  // namespace

std::vector<JavaProperty> read_java_properties(TextReader& reader) {
  reader.limit_size(1, "a property file");
  std::vector<JavaProperty> properties;
  while (reader.next()) {
    const std::string_view start = trim(reader.plain_line());
    if (start.empty() || start.front() == '#' || start.front() == '!') continue;
    const Location first = reader.location();
    if (properties.size() == most_properties)
      throw InputError(first, "a file may have at most " + counted(most_properties, "setting"));
    const std::string line = joined_line(reader);
    if (line.empty()) continue;
    const std::size_t name_end = end_of_name(line);
    std::size_t value_begin = after_blanks(line, name_end);
    if (line[value_begin] == '=' || line[value_begin] == ':')
      value_begin = after_blanks(line, value_begin + 1);
    JavaProperty& property = properties.emplace_back();
    property.name_location = part_of_line(first, 0, name_end);
    property.value_location = part_of_line(first, value_begin, line.size() - value_begin);
    property.name = unescaped(line.substr(0, name_end), property.name_location);
    property.value = unescaped(line.substr(value_begin), property.value_location);
  }
  return properties;
}

}  // namespace nearside
