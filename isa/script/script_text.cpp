#include "isa/script/script_text.hpp"

#include <algorithm>

#include "platform/text/text.hpp"

namespace nearside::script {
namespace {

constexpr std::size_t largest_script_mib = 64;
constexpr std::size_t most_lines = 4'000'000;

}  // namespace

Text::Text(TextReader reader) : name(reader.name()) {
  reader.limit_size(largest_script_mib, "a script");
  while (reader.next()) {
    if (lines.size() == most_lines)
      throw InputError(reader.location(), "a script may have at most 4 million lines");
    if (lines.emplace_back(reader.plain_line()).size() > mebibyte)
      throw InputError(reader.location(), "a line of a script may be at most 1 MiB");
  }
}

bool Text::uses_key_values() const {
  return std::any_of(lines.begin(), lines.end(), [](const std::string& line) {
    return starts_with(to_lower(trim(line).substr(0, 3)), "kv_");
  });
}

}  // namespace nearside::script
