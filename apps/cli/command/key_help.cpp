#include "apps/cli/command/key_help.hpp"

#include <fmt/format.h>

namespace nearside {

std::string describe_keys(const Parameters& keys, const Config& config,
                          const std::function<bool(const std::string& key)>& wanted) {
  std::string text;
  for (const Parameter& parameter : keys.all()) {
    const std::optional<Setting> setting = parameter.setting_in(config);
    if (!setting || (wanted && !wanted(parameter.key))) continue;
    text += fmt::format("{} = {}  [{}{}{}]\n    {}. Takes {}.\n", parameter.key,
                        setting->text.empty() ? "\"\"" : setting->text, to_text(setting->source),
                        setting->note.empty() ? "" : ": ", setting->note, parameter.help,
                        parameter.accepts);
  }
  return text;
}

}  // namespace nearside
