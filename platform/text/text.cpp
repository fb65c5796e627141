#include "platform/text/text.hpp"

#include <algorithm>
#include <cstddef>
#include <numeric>

namespace nearside {
namespace {

/// Insertions, deletions, replacements and swaps of neighbours that turn `a` into `b`.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> two_back(b.size() + 1);
  std::vector<std::size_t> previous(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    two_back.swap(previous);
    previous.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replace = previous[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
      row[j] = std::min({previous[j] + 1, row[j - 1] + 1, replace});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], two_back[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string harmless(std::string_view text) {
  std::string result(text);
  for (char& c : result) {
    if ((static_cast<unsigned char>(c) < ' ' && c != '\n' && c != '\t') || c == '\x7f') c = '?';
  }
  return result;
}

std::string to_lower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

void split_fields(std::string_view line, std::vector<std::string_view>& fields) {
  fields.clear();
  std::size_t end = 0;
  while (true) {
    std::size_t begin = end;
    while (begin < line.size() && is_blank(line[begin])) ++begin;
    if (begin == line.size()) return;
    end = begin;
    while (end < line.size() && !is_blank(line[end])) ++end;
    fields.push_back(line.substr(begin, end - begin));
  }
}

std::vector<std::string_view> split_list(std::string_view text) {
  std::vector<std::string_view> items;
  std::size_t begin = 0;
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    // An apostrophe inside a word is just that.
    const bool may_quote = depth > 0 || trim(text.substr(begin, at - begin)).empty();
    if ((c == '"' || c == '\'') && may_quote) {
      at = std::min(text.find(c, at + 1), text.size());
    } else if (c == '[' || c == '(') {
      ++depth;
    } else if (c == ']' || c == ')') {
      depth = std::max(depth - 1, 0);
    } else if (c == ',' && depth == 0) {
      items.push_back(trim(text.substr(begin, at - begin)));
      begin = at + 1;
    }
  }
  items.push_back(trim(text.substr(begin)));
  return items;
}

std::string_view without_quotes(std::string_view text) {
  const bool quoted =
      text.size() >= 2 && (text[0] == '"' || text[0] == '\'') && text.back() == text[0];
  return quoted ? text.substr(1, text.size() - 2) : text;
}

std::string list_in_words(const std::vector<std::string>& items, std::string_view last) {
  std::string text;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (i > 0) text += i + 1 == items.size() ? " " + std::string(last) + " " : ", ";
    text += items[i];
  }
  return text;
}

std::string a_few_of(std::vector<std::string> names) {
  constexpr std::size_t most_named = 4;
  if (names.size() > most_named + 1) {
    const std::size_t more = names.size() - most_named;
    names.resize(most_named);
    names.push_back(std::to_string(more) + " more");
  }
  return list_in_words(names, "and");
}

std::string suggestion(std::string_view name, const std::vector<std::string>& candidates,
                       const std::string& otherwise) {
  constexpr std::size_t longest_name = 200;
  const std::string lower = to_lower(name.substr(0, longest_name));
  const std::string* best = nullptr;
  std::size_t best_distance = std::max<std::size_t>(lower.size() / 3, 1) + 1;
  for (const std::string& candidate : candidates) {
    const auto [shorter, longer] =
        std::minmax({lower.size(), std::min(candidate.size(), longest_name)});
    if (longer - shorter >= best_distance) continue;
    const std::size_t distance = edit_distance(lower, to_lower(candidate.substr(0, longest_name)));
    if (distance < best_distance) {
      best = &candidate;
      best_distance = distance;
    }
  }
  return best == nullptr ? otherwise : "; did you mean '" + *best + "'?";
}

}  // namespace nearside
