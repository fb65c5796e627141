#include "apps/cli/report/page/warning_list.hpp"

#include <fmt/format.h>

#include "platform/text/text.hpp"

namespace nearside::report {

void WarningList::add_run(const std::string& name, const std::vector<std::string>& warnings) {
  ++runs_;
  for (const std::string& text : warnings) {
    Entry& entry = entry_for(text);
    if (entry.runs++ == 0) entry.first_run = name;
  }
}

void WarningList::add_general(const std::vector<std::string>& warnings) {
  for (const std::string& text : warnings) entry_for(text);
}

WarningList::Entry& WarningList::entry_for(const std::string& text) {
  const auto [place, is_new] = places_.try_emplace(text, entries_.size());
  if (is_new) entries_.push_back({text, "", 0});
  return entries_[place->second];
}

std::string WarningList::in_words(const Entry& entry) const {
  if (entry.runs == 0 || entry.runs == runs_) return entry.text;
  return fmt::format("{} (only {}{})", entry.text, entry.first_run,
                     entry.runs > 1 ? " and " + counted(entry.runs - 1, "other run") : "");
}

void WarningList::show(Page& page) const {
  // More would push the results off the first screen.
  constexpr std::size_t most_unfolded = 5;
  PageTable rest{"n", {"Warning"}};
  for (std::size_t place = 0; place < entries_.size(); ++place) {
    if (place < most_unfolded) {
      page.warning(in_words(entries_[place]));
    } else {
      rest.rows.push_back({in_words(entries_[place])});
    }
  }
  if (!rest.rows.empty()) page.folded_table(counted(rest.rows.size(), "more warning"), rest);
}

}  // namespace nearside::report
