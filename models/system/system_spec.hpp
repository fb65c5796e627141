#pragma once

#include <cstdint>

#include "models/cpu/node_spec.hpp"
#include "models/flash/ssd_spec.hpp"
#include "models/link/link_spec.hpp"
#include "platform/api/machine.hpp"

namespace nearside {

/// The processor in each flash package.
struct CoprocessorSpec {
  bool enabled = false;
  ProcessorSpec processor;

  void declare(Parameters& keys) {
    keys.add("enabled", enabled, "Whether the packages have coprocessors at all")
        .or_default("true");
    processor.declare(keys);
  }
};

/// How programs treat data, whatever node they run on.
struct SoftwareSpec {
  Bytes word_size;
  std::uint32_t stripes_in_flight = 0;

  void declare(Parameters& keys) {
    keys.add("word_size", word_size, {"1B", "32B"}, "Bytes in a stored number or index");
    keys.add("stripes_in_flight", stripes_in_flight, {"1", "64"},
             "How far a stream runs ahead, in stripes of one page from every plane")
        .or_default("4");
  }
};

/// A host with one SSD.
struct SystemSpec {
  SoftwareSpec software;
  NodeSpec host;
  LinkSpec pcie;
  NodeSpec controller;
  SsdSpec ssd;
  CoprocessorSpec coproc;

  void declare(Parameters& keys);
  /// Throws InputError for values that cannot work together.
  void check(const Config& config) const;
  [[nodiscard]] Machine machine() const;
};

}  // namespace nearside
