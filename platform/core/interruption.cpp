#include "platform/core/interruption.hpp"

#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <set>
#include <string_view>
#include <system_error>
#include <tuple>
#include <utility>

namespace nearside {
namespace {

struct StopSignal {
  int number;
  std::string_view name;
};

constexpr std::array<StopSignal, 5> stop_signals{{{SIGINT, "Ctrl-C (SIGINT)"},
                                                  {SIGQUIT, "SIGQUIT"},
                                                  {SIGTERM, "SIGTERM"},
                                                  {SIGHUP, "SIGHUP"},
                                                  {SIGXCPU, "its limit on CPU time (SIGXCPU)"}}};

/// It changes only while signals are deferred, so that the handler can read it.
struct Cleanup {
  std::set<pid_t> children;
  std::set<const TemporaryFile*> files;
  std::string_view advice;
  bool is_on_terminal = false;
};

/// Never destroyed, because a signal may come while the process exits.
Cleanup& cleanup() {
  static auto* const only = new Cleanup;
  return *only;
}

std::atomic<int> deferrals{0};
std::atomic<int> deferred_signal{0};

void ask_to_end(pid_t child) {
  ::kill(child, SIGTERM);
  ::kill(child, SIGCONT);  // A stopped process would not notice.
}

void reap(pid_t child, int* status = nullptr) {
  while (::waitpid(child, status, 0) < 0 && errno == EINTR) continue;
}

/// In one write, without allocating, and not at all if a full pipe would keep the process alive.
void say_what_stopped_it(int signal) {
  std::array<char, 512> line{};
  std::size_t size = 0;
  const auto add = [&](std::string_view text) {
    size += text.copy(line.data() + size, line.size() - size);
  };
  if (cleanup().is_on_terminal) add("\r\033[K");  // Wipes any line of progress.
  add("nearside: stopped by ");
  for (const StopSignal& known : stop_signals) {
    if (known.number == signal) add(known.name);
  }
  add(cleanup().advice.empty() ? "." : ". ");
  add(cleanup().advice);
  add("\n");
  pollfd messages{STDERR_FILENO, POLLOUT, 0};
  if (::poll(&messages, 1, 0) > 0) std::ignore = ::write(STDERR_FILENO, line.data(), size);
}

[[noreturn]] void clean_up_and_die(int signal) {
  ++deferrals;  // A second signal must not start this again.
  for (const pid_t child : cleanup().children) ask_to_end(child);
  for (const pid_t child : cleanup().children) reap(child);
  for (const TemporaryFile* file : cleanup().files) ::unlink(file->path().c_str());
  say_what_stopped_it(signal);
  // A shell leaves a loop only if the command died of the signal.
  std::signal(signal, SIG_DFL);
  sigset_t only_it{};
  ::sigemptyset(&only_it);
  ::sigaddset(&only_it, signal);
  ::sigprocmask(SIG_UNBLOCK, &only_it, nullptr);
  std::raise(signal);
  ::_exit(128 + signal);  // The first process of a container survives that.
}

extern "C" void on_stop_signal(int signal) {
  int none = 0;
  if (deferred_signal.compare_exchange_strong(none, signal) && deferrals == 0)
    clean_up_and_die(signal);
}

/// Unlike SIG_IGN, a handler is not passed on to the programs that this one starts.
extern "C" void let_the_write_fail(int /*signal*/) {}

/// A signal that the caller ignores, as nohup does, stays ignored.
void handle_unless_ignored(int signal, void (*handler)(int)) {
  struct sigaction earlier{};
  ::sigaction(signal, nullptr, &earlier);
  if (earlier.sa_handler != SIG_IGN) std::signal(signal, handler);
}

/// The files and the other children are the parent's to clean up, and it does the talking.
void become_dependent(pid_t parent) {
  for (const StopSignal& signal : stop_signals) handle_unless_ignored(signal.number, SIG_DFL);
  std::signal(SIGTERM, SIG_DFL);
#ifdef __linux__
  ::prctl(PR_SET_PDEATHSIG, SIGTERM);
#endif
  if (::getppid() != parent) ::_exit(1);  // It ended before it could be watched.
}

}  // namespace

void clean_up_on_signals() {
  cleanup().is_on_terminal = ::isatty(STDERR_FILENO) != 0;
  for (const StopSignal& signal : stop_signals)
    handle_unless_ignored(signal.number, on_stop_signal);
  for (const int signal : {SIGPIPE, SIGXFSZ}) handle_unless_ignored(signal, let_the_write_fail);
  std::signal(SIGCHLD, SIG_DFL);  // If it is ignored, children leave no status.
}

void advise_on_interruption(const char* advice) {
  const DeferredSignals deferred;
  cleanup().advice = advice;
}

DeferredSignals::DeferredSignals() {
  ++deferrals;
}

DeferredSignals::~DeferredSignals() {
  if (--deferrals == 0 && one_has_come()) clean_up_and_die(deferred_signal);
}

bool DeferredSignals::one_has_come() {
  return deferred_signal != 0;
}

void DeferredSignals::sleep(double seconds) {
  ::poll(nullptr, 0, static_cast<int>(seconds * 1000));
}

TemporaryFile::TemporaryFile(std::string path) : path_(std::move(path)) {
  const DeferredSignals deferred;
  cleanup().files.insert(this);
}

TemporaryFile::~TemporaryFile() {
  const DeferredSignals deferred;
  ::unlink(path_.c_str());
  cleanup().files.erase(this);
}

pid_t fork_dependent() {
  // Blocked and not deferred, so that one which is meant for the child waits for its own handlers.
  sigset_t all{};
  sigset_t earlier{};
  ::sigfillset(&all);
  ::sigprocmask(SIG_BLOCK, &all, &earlier);
  const pid_t parent = ::getpid();
  const pid_t child = ::fork();
  const int cause = errno;
  if (child == 0) become_dependent(parent);
  if (child > 0) cleanup().children.insert(child);
  ::sigprocmask(SIG_SETMASK, &earlier, nullptr);
  if (child < 0) throw std::system_error(cause, std::generic_category(), "cannot start a process");
  return child;
}

int wait_for(pid_t child) {
  // It is reaped only once it is off the list, as its number may then go to another process.
  siginfo_t ending{};
  while (::waitid(P_PID, static_cast<id_t>(child), &ending, WEXITED | WNOWAIT) < 0 &&
         errno == EINTR)
    continue;
  const DeferredSignals deferred;
  cleanup().children.erase(child);
  int status = -1;
  reap(child, &status);
  return status;
}

void end_child(pid_t child) {
  ask_to_end(child);
  wait_for(child);
}

}  // namespace nearside
