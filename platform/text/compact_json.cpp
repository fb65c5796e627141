#include "platform/text/compact_json.hpp"

#include <algorithm>
#include <utility>

namespace nearside {
namespace {

/// Just past the string that starts at `at`.
std::size_t past_string(std::string_view text, std::size_t at) {
  for (++at; at < text.size() && text[at] != '"'; ++at) {
    if (text[at] == '\\') ++at;
  }
  return std::min(at + 1, text.size());
}

/// The comma or the bracket that follows the value which starts at `at`.
std::size_t past_value(std::string_view text, std::size_t at) {
  for (std::size_t depth = 0; at < text.size();) {
    const char letter = text[at];
    if (letter == '{' || letter == '[') {
      ++depth;
    } else if (letter == '}' || letter == ']') {
      if (depth-- == 0) break;
    } else if (letter == ',' && depth == 0) {
      break;
    }
    at = letter == '"' ? past_string(text, at) : at + 1;
  }
  return at;
}

/// Takes back the name of a member whose value starts at `at`, and returns where to go on.
std::size_t drop_member(std::string_view text, std::size_t at, std::size_t name_size,
                        std::string& kept) {
  kept.resize(kept.size() - name_size);
  at = past_value(text, at);
  // One of the commas on either side goes with it.
  if (kept.empty() || kept.back() != ',') return text.substr(at, 1) == "," ? at + 1 : at;
  kept.pop_back();
  return at;
}

}  // namespace

std::string compact_json(std::string_view text,
                         const std::function<bool(const JsonPath&)>& leaves_out) {
  std::string kept;
  JsonPath path;
  std::string_view last_string;
  for (std::size_t at = 0; at < text.size();) {
    const char letter = text[at];
    if (letter == '"') {
      last_string = text.substr(at, past_string(text, at) - at);
      kept += last_string;
      at += last_string.size();
      continue;
    }
    ++at;
    if (letter == ' ' || letter == '\n' || letter == '\r' || letter == '\t') continue;
    if (letter == '{' || letter == '[') path.emplace_back();
    if ((letter == '}' || letter == ']') && !path.empty()) path.pop_back();
    if (letter == ':' && leaves_out && !path.empty() && !last_string.empty()) {
      path.back() = last_string.substr(1, last_string.size() - 2);
      if (leaves_out(path)) {
        at = drop_member(text, at, std::exchange(last_string, {}).size(), kept);
        continue;
      }
    }
    kept += letter;
  }
  return kept;
}

}  // namespace nearside
