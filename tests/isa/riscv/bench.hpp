#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "platform/text/text.hpp"
#include "tests/isa/riscv/surroundings.hpp"
#include "tests/support/guests.hpp"

// A process on its own, with files in memory and no SystemC.
namespace nearside::test {

inline std::shared_ptr<const riscv::Executable> executable_at(const std::string& path) {
  return std::make_shared<riscv::Executable>(riscv::Executable::read(path));
}

inline std::shared_ptr<const riscv::Executable> assembled(const std::string& text) {
  Scratch scratch;
  return executable_at(build_guest(scratch, "guest.s", ".globl _start\n_start:\n" + text + "\n",
                                   "-static -nostdlib -mno-relax"));
}

struct GuestSetup {
  Arguments arguments = {"guest"};
  bool follows = false;
  riscv::PageWatcher* watcher = nullptr;
  riscv::Limits limits = {};  // NOLINT(readability-redundant-member-init): it may be left out
};

struct GuestBench {
  explicit GuestBench(std::shared_ptr<const riscv::Executable> executable,
                      const GuestSetup& setup = {})
      : timing(setup.follows),
        process(std::move(executable), setup.arguments, environment, timing, setup.watcher,
                setup.limits) {}
  GuestBench(const GuestBench& original, riscv::PageWatcher* watcher)
      : process(original.process, environment, timing, watcher) {}

  Stop run() { return process.run(500'000'000); }
  /// Gives what it printed.
  std::string run_to_exit() {
    REQUIRE(run() == Stop::exited);
    return environment.console->content;
  }

  MemoryEnvironment environment;
  RecordingTiming timing;
  riscv::Process process;
};

}  // namespace nearside::test
