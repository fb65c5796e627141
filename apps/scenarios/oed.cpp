#include "apps/cli/run/scenario.hpp"

extern "C" int sc_main(int argc, char** argv) {
  return nearside::run_scenario("oed", argc, argv);
}
