#pragma once

#include <nlohmann/json_fwd.hpp>

#include <cstdint>
#include <map>
#include <string>

#include "platform/api/key_value.hpp"
#include "platform/core/statistics.hpp"

namespace nearside {

/// What became of one operation of a benchmark, which may take several requests.
struct OperationOutcome {
  Duration latency;
  std::uint64_t operations = 1;  ///< A P2P command counts as one for each key.
  std::uint64_t found = 0;
  Bytes bytes;  ///< Of the keys and values that were stored or found.
  bool waited_for_storage = false;
  kv::Status status = kv::Status::success;  ///< The first that was not success.
  std::string cause;

  /// Takes the status of one of its requests. Returns whether that succeeded.
  bool note(const kv::Reply& reply);
};

/// The operations of one phase of a benchmark, or those of one kind.
struct PhaseFigures {
  PhaseFigures(std::string own_name, Duration slow_limit)
      : name(std::move(own_name)), slow_above(slow_limit) {}

  void add(const OperationOutcome& outcome);
  [[nodiscard]] nlohmann::ordered_json to_json() const;

  std::string name;
  Duration slow_above;
  Duration time;
  std::uint64_t operations = 0;
  std::uint64_t found = 0;
  std::uint64_t slow = 0;
  std::uint64_t waited_for_storage = 0;
  Bytes bytes;
  DurationHistogram latencies;
  std::map<Duration, std::uint64_t> histogram;  ///< By the upper edges of its buckets.
  std::map<kv::Status, std::uint64_t> failures;
};

}  // namespace nearside
