// What libFuzzer calls. It leaves options that start with two dashes to us.

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "tests/fuzz/targets/targets.hpp"

namespace {

const nearside::fuzz::Target* chosen = nullptr;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter): libFuzzer's
// interface
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  for (const nearside::fuzz::Target& target : nearside::fuzz::targets()) {
    for (int i = 1; i < *argc; ++i) {
      if ((*argv)[i] == std::string("--target=") + target.name) chosen = &target;
    }
  }
  if (chosen != nullptr) return 0;
  std::fputs("Give --target=NAME, with the name of a folder in tests/fuzz/seeds.\n", stderr);
  std::exit(2);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static_cast<void>(chosen->run(std::string(data, data + size)));
  return 0;
}
// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)
