#pragma once

#include <sys/types.h>

#include <string>

namespace nearside {

/// From now on, a signal that asks this process to stop first ends its dependent children, removes
/// its TemporaryFiles and says so. A write to a closed pipe, or past the limit on the size of
/// files, fails like any other and ends nothing.
void clean_up_on_signals();
/// A sentence for the end of that message. It is not copied, so it must be a literal.
void advise_on_interruption(const char* advice);

/// Puts off those signals. One that came takes its course when the outermost of these is destroyed.
class DeferredSignals {
 public:
  DeferredSignals();
  ~DeferredSignals();
  DeferredSignals(const DeferredSignals&) = delete;
  DeferredSignals& operator=(const DeferredSignals&) = delete;

  static bool one_has_come();
  /// A signal cuts it short.
  static void sleep(double seconds);
};

/// Removes the file of that name, if there is one, when this is destroyed or a signal comes.
class TemporaryFile {
 public:
  explicit TemporaryFile(std::string path);
  ~TemporaryFile();
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
};

/// Like fork, but the child ends if this process does. Throws if there can be no child.
pid_t fork_dependent();
/// Waits for the end of such a child, and gives its status as waitpid does.
int wait_for(pid_t child);
/// Ends it, and waits until it has gone.
void end_child(pid_t child);

}  // namespace nearside
