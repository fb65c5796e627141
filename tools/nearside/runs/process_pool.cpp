#include "tools/nearside/runs/process_pool.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <list>
#include <system_error>
#include <thread>
#include <utility>

#include "apps/runner/child_process.hpp"
#include "platform/core/error.hpp"
#include "platform/core/numbers.hpp"

namespace nearside {
namespace {

constexpr std::uint64_t most_jobs = 500;  // Each takes two of the usual 1024 descriptors.

[[noreturn]] void fail(const char* what) {
  throw std::system_error(errno, std::generic_category(), what);
}

/// A pipe from a child, and what has come through it.
class Capture {
 public:
  Capture() {
    if (::pipe2(ends_.data(), O_CLOEXEC) != 0) fail("cannot start a simulation");
  }
  ~Capture() {
    for (int& end : ends_) close(end);
  }
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;

  void become(int descriptor) const { ::dup2(ends_[1], descriptor); }
  void start_listening() {
    close(ends_[1]);
    ::fcntl(ends_[0], F_SETFL, O_NONBLOCK);
  }
  [[nodiscard]] pollfd request() const { return {ends_[0], POLLIN, 0}; }

  /// Takes what there is. False once the child has closed its end.
  bool read() {
    std::array<char, 1U << 16U> block{};
    while (ends_[0] >= 0) {
      const ssize_t size = ::read(ends_[0], block.data(), block.size());
      if (size < 0 && (errno == EAGAIN || errno == EINTR)) return true;
      if (size < 0) fail("cannot read a result");
      if (size == 0) close(ends_[0]);
      text.append(block.data(), static_cast<std::size_t>(size));
    }
    return false;
  }

  std::string text;

 private:
  static void close(int& end) {
    if (end >= 0) ::close(end);
    end = -1;
  }

  std::array<int, 2> ends_{-1, -1};
};

class Child {
 public:
  Child(std::size_t number, Launch launch) : number_(number) {
    launch.arguments.insert(launch.arguments.begin(), {launch.program, "--json=-"});
    std::vector<char*> words;
    words.reserve(launch.arguments.size() + 1);
    for (std::string& word : launch.arguments) words.push_back(word.data());
    words.push_back(nullptr);
    process_ = fork_dependent();
    if (process_ == 0) {
      out_.become(STDOUT_FILENO);
      err_.become(STDERR_FILENO);
      if (launch.folder.empty() || ::chdir(launch.folder.c_str()) == 0)
        ::execvp(words[0], words.data());
      std::perror(words[0]);
      ::_exit(1);
    }
    out_.start_listening();
    err_.start_listening();
  }
  ~Child() {
    if (process_ <= 0) return;
    ::kill(process_, SIGTERM);
    ::waitpid(process_, nullptr, 0);
  }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  [[nodiscard]] std::size_t number() const { return number_; }
  void add_requests(std::vector<pollfd>& requests) const {
    requests.insert(requests.end(), {out_.request(), err_.request()});
  }

  /// Takes its output, and once it has ended, says how.
  std::optional<Outcome> poll() {
    const bool prints = out_.read();
    if (err_.read() || prints) return std::nullopt;
    const int status = wait_for(std::exchange(process_, 0));
    if (WIFEXITED(status))
      return Outcome{WEXITSTATUS(status), std::move(out_.text), std::move(err_.text)};
    return Outcome{
        1, "",
        err_.text + fmt::format("the simulation was ended by signal {}\n", WTERMSIG(status))};
  }

 private:
  std::size_t number_;
  Capture out_, err_;
  pid_t process_ = 0;
};

/// One line that is rewritten on a terminal, and elsewhere a line a second at most.
class ProgressReport {
 public:
  ProgressReport(std::size_t count, Progress progress)
      : count_(count),
        on_terminal_(::isatty(STDERR_FILENO) != 0),
        wanted_(on_terminal_ || progress == Progress::always) {}
  ~ProgressReport() { wipe(); }
  ProgressReport(const ProgressReport&) = delete;
  ProgressReport& operator=(const ProgressReport&) = delete;

  void wipe() const {
    if (on_terminal_) std::fputs("\r\033[K", stderr);
  }

  void show(std::size_t done) {
    const double elapsed =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - started_).count();
    if (!wanted_ || done == count_ || (!on_terminal_ && (done == 0 || elapsed < next_line_at_)))
      return;
    next_line_at_ = elapsed + 1;
    std::string line = fmt::format("{} of {} done", done, count_);
    if (done > 0) {
      const double left = elapsed * static_cast<double>(count_ - done) / static_cast<double>(done);
      line += left < 120 ? fmt::format(", about {:.0f} s left", left)
                         : fmt::format(", about {:.0f} min left", left / 60);
    }
    wipe();
    std::fputs((line + (on_terminal_ ? "" : "\n")).c_str(), stderr);
  }

 private:
  std::size_t count_;
  bool on_terminal_;
  bool wanted_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  double next_line_at_ = 0;
};

}  // namespace

std::string scenario_program(const std::string& own_name, const std::string& scenario) {
  std::error_code error;
  std::filesystem::path self = std::filesystem::read_symlink("/proc/self/exe", error);
  if (error) self = own_name;
  return self.replace_filename("nearside-" + scenario).string();
}

std::size_t jobs_from(const std::optional<std::string>& option) {
  if (!option) return std::clamp<std::size_t>(std::thread::hardware_concurrency(), 1, most_jobs);
  const std::uint64_t jobs = parse_count(*option).value_or(0);
  if (jobs < 1 || jobs > most_jobs) {
    throw InputError(Location::named("--jobs " + *option),
                     fmt::format("expected a whole number from 1 to {}", most_jobs));
  }
  return jobs;
}

void run_simulations(std::size_t count, std::size_t jobs, Progress progress,
                     const std::function<Launch(std::size_t)>& launch,
                     const std::function<void(std::size_t, const Outcome&)>& finished) {
  ProgressReport report(count, progress);
  report.show(0);
  std::list<Child> running;
  for (std::size_t started = 0, done = 0; done < count;) {
    for (; started < count && running.size() < jobs; ++started)
      running.emplace_back(started, launch(started));
    std::vector<pollfd> requests;
    for (const Child& child : running) child.add_requests(requests);
    if (::poll(requests.data(), requests.size(), -1) < 0 && errno != EINTR)
      fail("cannot wait for a simulation");
    running.remove_if([&](Child& child) {
      const std::optional<Outcome> outcome = child.poll();
      if (!outcome) return false;
      report.wipe();
      finished(child.number(), *outcome);
      report.show(++done);
      return true;
    });
  }
}

}  // namespace nearside
