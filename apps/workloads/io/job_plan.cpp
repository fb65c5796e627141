#include "apps/workloads/io/job_plan.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace nearside {
namespace {

std::uint64_t capped_product(std::uint64_t a, std::uint64_t b) {
  return static_cast<std::uint64_t>(std::min(__uint128_t{a} * b, __uint128_t{1} << 62U));
}

}  // namespace

JobPlan::JobPlan(const IoJob& planned, std::uint64_t clone, Bytes file_start, Bytes capacity)
    : job(planned) {
  Bytes smallest(UINT64_MAX);
  Bytes largest;
  for (const Direction& direction : job.directions) {
    if (!job.issues(direction.access)) continue;
    smallest = std::min(smallest, direction.smallest());
    largest = std::max(largest, direction.largest());
  }
  begin = (file_start + job.offset.of(capacity, smallest)).value() +
          capped_product(job.offset_increment.of(capacity, smallest).value(), clone);
  if (Bytes(begin) >= capacity) {
    throw InputError(job.location, fmt::format("the offset is {}, but the storage ends at {}",
                                               to_text(Bytes(begin)), to_text(capacity)));
  }
  const Bytes rest = capacity - Bytes(begin);
  const Bytes file_size(job.file_size);
  const bool has_size = job.size.size > Bytes() || job.size.share > 0;
  const Bytes given = job.size.of(file_size > Bytes() ? file_size : capacity, smallest);
  Bytes region = has_size ? given : rest;
  // In a file of a given size, only a share narrows the region.
  if (file_size > Bytes() && job.size.share == 0)
    region = file_size - std::min(file_size, Bytes(begin) - file_start);
  const Bytes size = has_size ? std::min(given, region) : region;
  length = std::min(region, rest);
  is_cut_short = region > rest;
  if (length < largest) {
    throw InputError(job.location, fmt::format("a request of {} does not fit in a region of {}",
                                               to_text(largest), to_text(length)));
  }

  const Bytes io_size = job.io_size.of(size, smallest);
  const bool has_amount = has_size || file_size > Bytes() || io_size > Bytes();
  std::uint64_t requests = job.number_ios;
  // A job file's job goes over the whole storage, as in fio.
  if (requests == 0 && !has_amount && job.runtime == Duration() && !job.file)
    requests = default_requests;
  covers_blocks =
      !job.repeats_blocks.value_or(!has_size && file_size == Bytes() && job.number_ios > 0);
  needs_time_to_end =
      job.runtime > Duration() && (job.time_based || (!has_amount && requests == 0));
  if (job.time_based && job.runtime > Duration()) return;
  most_requests = capped_product(requests, job.loops);
  if (!has_amount && requests > 0) return;
  const Bytes whole_blocks = smallest * (size.value() / smallest.value());
  most_bytes =
      Bytes(capped_product((io_size > Bytes() ? io_size : whole_blocks).value(), job.loops));
}

double JobPlan::expected_requests() const {
  if (job.runtime > Duration()) return 0;
  const Direction& first = job.first_direction();
  const std::uint64_t by_bytes = units_to_hold(most_bytes * 2, first.smallest() + first.largest());
  return static_cast<double>(by_bytes == 0 || most_requests == 0
                                 ? by_bytes + most_requests
                                 : std::min(by_bytes, most_requests));
}

}  // namespace nearside
