#pragma once

#include <nlohmann/json.hpp>

#include "platform/core/statistics.hpp"

namespace nearside {

/// The mean and the percentiles, as every part of a result gives them.
inline void add_latency_fields(nlohmann::ordered_json& fields, const DurationHistogram& latencies) {
  fields["mean_s"] = latencies.mean_seconds();
  for (const Percentile& percentile : reported_percentiles)
    fields[percentile.field] = to_seconds(latencies.percentile(percentile.fraction));
}

}  // namespace nearside
