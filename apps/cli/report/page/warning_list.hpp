#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "apps/cli/report/page/page.hpp"

namespace nearside::report {

/// The warnings of the runs on a page. Each is shown once, and says which runs gave it unless all
/// of them did.
class WarningList {
 public:
  /// For every run, even one that has none.
  void add_run(const std::string& name, const std::vector<std::string>& warnings);
  /// Those that may be of no run on the page.
  void add_general(const std::vector<std::string>& warnings);

  void show(Page& page) const;

 private:
  struct Entry {
    std::string text;
    std::string first_run;
    std::size_t runs = 0;
  };

  Entry& entry_for(const std::string& text);
  [[nodiscard]] std::string in_words(const Entry& entry) const;

  std::vector<Entry> entries_;
  std::map<std::string, std::size_t> places_;  ///< In `entries_`, by text.
  std::size_t runs_ = 0;
};

}  // namespace nearside::report
