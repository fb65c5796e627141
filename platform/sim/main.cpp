#include <cstdlib>

#include "platform/sim/kernel.hpp"

// The same as SystemC's own main, but without the banner that it prints before sc_main.
int main(int argc, char** argv) {
  ::setenv("SC_COPYRIGHT_MESSAGE", "DISABLE", 0);
  return sc_core::sc_elab_and_sim(argc, argv);
}
