#include "apps/cli/run/answer_lines.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "apps/cli/run/file_tables.hpp"
#include "apps/cli/run/table_cells.hpp"

namespace nearside {
namespace {

std::string value_in_words(const Json& value) {
  constexpr std::size_t most_items = 12;
  if (value.is_null()) return "null";
  if (!value.is_array()) return value.dump(-1, ' ', false, Json::error_handler_t::replace);
  std::string items;
  for (std::size_t i = 0; i < std::min(value.size(), most_items); ++i) {
    items += (i == 0 ? "" : ", ") + value_in_words(value[i]);
  }
  if (value.size() > most_items) items += fmt::format(" and {} more", value.size() - most_items);
  return "[" + items + "]";
}

}  // namespace

std::string answer_in_words(const Json& answer) {
  std::string words;
  for (const auto& field : answer.items()) {
    const std::string& name = field.key();
    if (name == "stdout" || name == "files" || name == "phases" || name == "run_operations" ||
        is_file_phase(field.value()))
      continue;  // They get lines of their own.
    words +=
        fmt::format("{}{} = {}", words.empty() ? "" : ", ", name, value_in_words(field.value()));
  }
  return words;
}

Json add_answers(Table& facts, const Json& result) {
  Json answer = result.value("answer", Json::object());
  if (result.value("answer_kind", "") != "answers") {
    if (const std::string words = answer_in_words(answer); !words.empty())
      facts.add({"Answer", words});
    return answer;
  }
  Json together = Json::object();
  for (const auto& part : answer.items()) {
    Json& own = part.value();
    const std::string time =
        fmt::format("{} on {}", in_unit(own, "time_s", "s"), text(own, "placement"));
    own.erase("time_s");
    own.erase("placement");
    const std::string words = answer_in_words(own);
    facts.add({part.key(), fmt::format("{}{}{}", time, words.empty() ? "" : "; ", words)});
    // Only objects and lists make tables, and a count of the same name must not hide one.
    for (const auto& field : own.items()) {
      if (field.value().is_structured()) together[field.key()] = field.value();
    }
  }
  return together;
}

}  // namespace nearside
