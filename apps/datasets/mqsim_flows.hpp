#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "apps/datasets/fio_file.hpp"
#include "apps/datasets/mqsim_file.hpp"

namespace nearside {

/// A scenario of MQSim's workload file.
struct MqsimScenario {
  struct TraceFlow {
    Location location;
    std::string path;
    std::uint64_t repeats = 1;
  };

  /// Its synthetic flows, as the jobs of fio that issue the same requests.
  std::vector<FioSection> jobs;
  std::vector<TraceFlow> traces;
  /// The share of the drive that is written before the run, if the flows say.
  std::optional<double> occupancy;
};

/// The one with that number from 1, or else the first. `chooser` is the key or option that gives
/// the number. Warns of what is approximated, and throws InputError for what is wrong.
MqsimScenario read_mqsim_scenario(MqsimFile& file, std::optional<std::uint64_t> number,
                                  const std::string& chooser);

}  // namespace nearside
