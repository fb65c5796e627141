#pragma once

#include <cstdint>

#include "apps/workloads/keyvalue/ycsb_spec.hpp"
#include "platform/core/random.hpp"
#include "platform/core/zipfian.hpp"

// The random choices of YCSB's core workload.
namespace nearside::ycsb {

/// The 64-bit FNV-1a hash of the number's bytes, lowest first, as a signed number without its sign.
std::uint64_t scattered(std::uint64_t number);

inline constexpr double skew = 0.99;

/// Lengths of scans or fields. A zipfian one favours the shortest.
class LengthChooser {
 public:
  LengthChooser(Lengths lengths, std::uint64_t least, std::uint64_t most);

  [[nodiscard]] std::uint64_t at(double fraction) const;

 private:
  Lengths lengths_;
  std::uint64_t least_;
  std::uint64_t choices_;
  Zipfian zipfian_;
};

/// Which record an operation goes to.
class RecordChooser {
 public:
  /// The spec must outlive it.
  RecordChooser(const Spec& spec, std::uint64_t seed);

  /// A record below `existing`, which never falls from call to call.
  std::uint64_t next(std::uint64_t existing);

 private:
  std::uint64_t scrambled_zipfian();
  std::uint64_t hotspot();
  std::uint64_t exponential_age();

  const Spec& spec_;
  Random random_;
  Zipfian zipfian_;
  std::uint64_t turn_ = 0;
};

}  // namespace nearside::ycsb
