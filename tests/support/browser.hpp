#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "tests/support/support.hpp"

namespace nearside::test {

/// Headless Chromium, driven through the DevTools protocol over a pair of pipes.
class Browser {
 public:
  /// Without it, this marks the test as skipped.
  static bool is_installed();

  Browser();
  ~Browser();
  Browser(const Browser&) = delete;
  Browser& operator=(const Browser&) = delete;

  /// Returns when the page has loaded.
  void open(const std::string& file, int width);
  /// As the Back button does, to this file.
  void go_back(const std::string& file);
  /// Returns the size of the PDF, in Base64.
  std::size_t print_on_a4();
  void use_print_styles();

  /// The value of a JavaScript expression, or of the promise that it gives.
  Json evaluate(const std::string& expression);
  /// What pages have written to the console, thrown, or asked for besides their own file.
  [[nodiscard]] const std::vector<std::string>& complaints() const { return complaints_; }

 private:
  Json call(const std::string& method, Json parameters = Json::object());
  void wait_until_loaded();
  /// Notes the events among them.
  Json next_message();

  Scratch home_;
  pid_t process_ = -1;
  int commands_ = -1;
  int replies_ = -1;
  std::string received_;
  int calls_ = 0;
  std::string tab_;
  std::string address_;
  bool has_loaded_ = false;
  std::vector<std::string> complaints_;
};

}  // namespace nearside::test
