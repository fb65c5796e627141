#include "apps/cli/sweep/runs/messages.hpp"

#include <fmt/format.h>

#include <sstream>

#include "platform/text/encoding.hpp"
#include "platform/text/text.hpp"

namespace nearside {

std::string in_one_line(const std::string& messages) {
  std::istringstream in(messages);
  std::string joined;
  for (std::string line; std::getline(in, line);) {
    const std::size_t after_number = line.find_first_not_of(" 0123456789");
    if (after_number == std::string::npos || line[after_number] == '|') continue;
    joined.append(joined.empty() ? "" : " / ").append(trim(line));
  }
  return joined;
}

void attribute_to(const Location& where, const Coordinate& varied, std::string& messages) {
  const std::string assignment = to_text(std::vector{varied});
  replace_all(messages, "--set " + assignment + ": ",
              where.line == 0 ? "--vary " + assignment + ": "
                              : fmt::format("{}:{}: ", harmless(where.source), where.line));
}

}  // namespace nearside
