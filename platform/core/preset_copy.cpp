#include "platform/core/preset_copy.hpp"

#include <algorithm>

#include "platform/text/text.hpp"

namespace nearside {

const Preset* find_original(const std::set<std::string_view>& trimmed_lines) {
  const Preset* original = nullptr;
  std::size_t most_shared = 0;
  for (const Preset& preset : presets()) {
    std::size_t assignments = 0;
    std::size_t shared = 0;
    for (std::size_t begin = 0, end = 0; begin < preset.text.size(); begin = end + 1) {
      end = std::min(preset.text.find('\n', begin), preset.text.size());
      const std::string_view line = trim(preset.text.substr(begin, end - begin));
      if (starts_with(line, "#") || line.find('=') == std::string_view::npos) continue;
      ++assignments;
      shared += trimmed_lines.count(line);
    }
    if (2 * shared <= assignments || shared <= most_shared) continue;
    original = &preset;
    most_shared = shared;
  }
  return original;
}

}  // namespace nearside
