#include "tests/support/guests.hpp"

namespace nearside::test {

TEST_CASE("tools/benchmark: every group runs at a tiny size, and no time is judged") {
  if (!has_guest_compiler()) return;
  Scratch scratch;
  if (scratch.shell("type -P time").status != 0) {
    WARN("SKIPPED: GNU time is not installed");
    return;
  }
  const Outcome outcome = scratch.shell(fmt::format("'{}/tools/benchmark' --tiny --build '{}/..'",
                                                    source_folder().string(), NEARSIDE_BIN));
  INFO(outcome.out << outcome.err);
  CHECK(outcome.status == 0);
  for (const char* last_row :
       {"Replay of a trace file", "grep, fixed CPI", "filter.spu", "allocate on 1,024",
        "over Ethernet", "100 million", "File clients, ior", "nearside reproduce", "sort.c"})
    CHECK_THAT(outcome.out, Contains(last_row));
  CHECK_THAT(outcome.out, Contains("garbage collection") || Contains("ssd group is left out"));
  CHECK_THAT(outcome.out, Contains("Geometric mean") || Contains("fidelity group is left out"));
  CHECK_THAT(outcome.out, Contains("Targets judged: 0;"));
}

}  // namespace nearside::test
