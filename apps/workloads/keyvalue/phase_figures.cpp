#include "apps/workloads/keyvalue/phase_figures.hpp"

#include <nlohmann/json.hpp>

#include "apps/workloads/latency_fields.hpp"

namespace nearside {
namespace {

/// The first of 1, 2, 5, 10, 20 ... microseconds that the time does not exceed.
Duration edge_at_or_above(Duration time) {
  for (Duration decade(1'000'000);; decade = decade * 10) {
    for (const std::uint64_t step : {1U, 2U, 5U}) {
      if (time <= decade * step) return decade * step;
    }
  }
}

double quotient(std::uint64_t amount, double whole) {
  return whole > 0 ? static_cast<double>(amount) / whole : 0;
}

}  // namespace

bool OperationOutcome::note(const kv::Reply& reply) {
  waited_for_storage |= reply.waited_for_storage;
  if (status == kv::Status::success) {
    status = reply.status;
    cause = reply.cause;
  }
  return reply.status == kv::Status::success;
}

void PhaseFigures::add(const OperationOutcome& outcome) {
  operations += outcome.operations;
  found += outcome.found;
  bytes += outcome.bytes;
  if (outcome.latency > slow_above) ++slow;
  if (outcome.waited_for_storage) ++waited_for_storage;
  if (outcome.status != kv::Status::success) ++failures[outcome.status];
  latencies.add(outcome.latency);
  ++histogram[edge_at_or_above(outcome.latency)];
}

nlohmann::ordered_json PhaseFigures::to_json() const {
  using Json = nlohmann::ordered_json;
  const double seconds = to_seconds(time);
  const auto samples = static_cast<double>(latencies.count());
  Json fields{{"name", name},
              {"operations", operations},
              {"found", found},
              {"bytes", bytes.value()},
              {"time_s", seconds},
              {"ops_per_s", quotient(operations, seconds)},
              {"bytes_per_s", quotient(bytes.value(), seconds)},
              {"statuses", Json::object()},
              {"storage_share", quotient(waited_for_storage, samples)},
              {"slow_share", quotient(slow, samples)}};
  for (const auto& [status, count] : failures)
    fields["statuses"][std::string(kv::name_of(status))] = count;
  add_latency_fields(fields, latencies);
  Json& buckets = fields["histogram"] = Json::array();
  if (histogram.empty()) return fields;
  for (Duration edge = histogram.begin()->first; edge <= histogram.rbegin()->first;
       edge = edge_at_or_above(edge + Duration(1))) {
    const auto bucket = histogram.find(edge);
    buckets.push_back(
        {{"up_to_s", to_seconds(edge)}, {"count", bucket == histogram.end() ? 0 : bucket->second}});
  }
  return fields;
}

}  // namespace nearside
