#pragma once

#include <string>

namespace nearside {

/// A line on standard error that is rewritten in its place if that is a terminal, and wiped at the
/// end. Elsewhere each text is a line of its own.
class StatusLine {
 public:
  StatusLine() = default;
  ~StatusLine() { wipe(); }
  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;

  [[nodiscard]] static bool is_on_terminal();

  void show(const std::string& text);
  /// Makes way for a message.
  void wipe();

 private:
  bool needs_wiping_ = false;
};

/// "about 5 s left", if so much of the whole has taken so long.
std::string time_left(double seconds, double done, double whole);

}  // namespace nearside
