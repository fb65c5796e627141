#define CATCH_CONFIG_RUNNER
#include "tests/support/catch.hpp"

// SystemC elaborates once in a process, so CTest starts one for each test case.
extern "C" int sc_main(int argc, char** argv) {
  return Catch::Session().run(argc, argv);
}
