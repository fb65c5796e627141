#pragma once

#include <string>

#include "tests/support/smartdisk.hpp"

// For workloads that must give one answer however many nodes share the work.
namespace nearside::test {

/// The arguments that run a workload on smart disks, with each of the `settings` after a --set.
inline Arguments smart_disk_command(const std::string& workload, const Arguments& settings,
                                    Arguments more = {}) {
  more.insert(more.begin(), {"smartdisk", "--workload", workload});
  return with_settings(more, settings);
}

/// The JSON of that run, whose input and output are in the scratch folder.
inline Json smart_disk_result(const Scratch& scratch, const std::string& workload,
                              const Arguments& settings, Arguments more = {}) {
  for (std::size_t i = 1; i < more.size(); ++i) {
    if (more[i - 1] == "--input" || more[i - 1] == "--output") more[i] = scratch.path(more[i]);
  }
  return smartdisk(more + Arguments{"--workload", workload}, settings);
}

/// Runs it on 1, 3, 8 and 32 drives: on the host, and fully and partially distributed. All must
/// write the same output, which is left in the file "answer". Returns the last result.
inline Json result_in_every_mode(const Scratch& scratch, const std::string& workload,
                                 const Arguments& settings, const Arguments& more = {}) {
  std::optional<std::string> first;
  Json result;
  for (const std::string drives : {"1", "3", "8", "32"}) {
    for (const Arguments& mode : every_mode()) {
      CAPTURE(settings, drives, mode);
      result = smart_disk_result(scratch, workload, settings + Arguments{"drive.count=" + drives},
                                 more + mode + Arguments{"--output", "answer"});
      if (!first) first = scratch.read("answer");
      // Catch would print the whole of both.
      const bool is_the_same = scratch.read("answer") == *first;
      CHECK(is_the_same);
    }
  }
  return result;
}

/// Holds a size-only run to the executed one, on the host and on the drives.
inline void check_size_only_on_smart_disks(const std::string& workload, const Arguments& settings,
                                           double tolerance) {
  const Scratch scratch;
  const Json executed = smart_disk_result(scratch, workload, settings, {"--compare"}).at("runs");
  const Json sized =
      smart_disk_result(scratch, workload, settings + Arguments{"workload.mode=size-only"},
                        {"--compare"})
          .at("runs");
  for (std::size_t run = 0; run < 2; ++run) {
    const auto computing = [run](const Json& runs) {
      return runs.at(run).at("time_split").at("compute_s").get<double>();
    };
    CHECK(executed.at(run).contains("answer"));
    CHECK(!sized.at(run).contains("answer"));
    CHECK(seconds_of(sized.at(run)) == near(seconds_of(executed.at(run)), tolerance));
    CHECK(joules_of(sized.at(run)) == near(joules_of(executed.at(run)), tolerance));
    CHECK(computing(sized) == near(computing(executed), tolerance));
  }
}

inline double metric_of(const Json& result, const char* name) {
  return result.at("metrics").at(name).get<double>();
}

/// Read or written.
inline double pages_moved(const Json& result) {
  return result.at("requests").at("count").get<double>();
}

/// Over the links of all drives, with the network's framing.
inline double bytes_from_drives(const Json& result) {
  return class_total(result, "links from drives", "bytes");
}

}  // namespace nearside::test
