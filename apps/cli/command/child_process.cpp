#include "apps/cli/command/child_process.hpp"

#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include "apps/cli/command/exit_status.hpp"
#include "platform/core/error.hpp"
#include "platform/core/interruption.hpp"

namespace nearside {
namespace {

[[noreturn]] void fail(const char* what) {
  throw std::system_error(errno, std::generic_category(), what);
}

[[noreturn]] void be_the_child(const std::function<std::string()>& body, int pipe) {
  // _exit, because the open files are the parent's to commit or remove.
  ::_exit(exit_status_of([&body, pipe] {
    const std::string text = body();
    std::FILE* stream = ::fdopen(pipe, "w");
    if (stream == nullptr) fail("cannot return a result");
    const bool written = std::fwrite(text.data(), 1, text.size(), stream) == text.size();
    if (std::fclose(stream) != 0 || !written) fail("cannot return a result");
  }));
}

std::string read_all(int descriptor) {
  std::string text;
  std::array<char, 1U << 16U> block{};
  for (ssize_t size = 0; (size = ::read(descriptor, block.data(), block.size())) != 0;) {
    if (size > 0) text.append(block.data(), static_cast<std::size_t>(size));
    if (size < 0 && errno != EINTR) fail("cannot read a result");
  }
  return text;
}

}  // namespace

std::string run_in_child(const std::function<std::string()>& body) {
  std::array<int, 2> ends{};
  if (::pipe(ends.data()) != 0) fail("cannot start a simulation");
  const pid_t child = fork_dependent();
  if (child == 0) {
    ::close(ends[0]);
    be_the_child(body, ends[1]);
  }
  ::close(ends[1]);
  std::string text = read_all(ends[0]);
  ::close(ends[0]);
  const int status = wait_for(child);
  if (WIFSIGNALED(status)) {
    throw SimulationError(fmt::format("a simulation was ended by signal {}", WTERMSIG(status)));
  }
  if (WEXITSTATUS(status) != 0) throw ReportedFailure(WEXITSTATUS(status));
  return text;
}

}  // namespace nearside
