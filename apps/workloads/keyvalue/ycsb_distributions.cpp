#include "apps/workloads/keyvalue/ycsb_distributions.hpp"

#include <algorithm>
#include <cmath>

namespace nearside::ycsb {
namespace {

/// The scrambled distribution folds this many ranks onto the records, however many those are.
constexpr std::uint64_t scrambled_ranks = 10'000'000'001;

std::uint64_t whole_part(double number) {
  return static_cast<std::uint64_t>(number);
}

}  // namespace

std::uint64_t scattered(std::uint64_t number) {
  std::uint64_t hash = 0xcbf29ce484222325U;
  for (unsigned shift = 0; shift < 64; shift += 8)
    hash = (hash ^ ((number >> shift) & 0xffU)) * 0x100000001b3U;
  return std::min(hash, 0 - hash);
}

LengthChooser::LengthChooser(Lengths lengths, std::uint64_t least, std::uint64_t most)
    : lengths_(lengths),
      least_(lengths == Lengths::constant ? most : least),
      choices_(most - least_ + 1),
      zipfian_(choices_, skew) {}

std::uint64_t LengthChooser::at(double fraction) const {
  return least_ + (lengths_ == Lengths::zipfian
                       ? zipfian_.rank_at(fraction)
                       : whole_part(fraction * static_cast<double>(choices_)));
}

RecordChooser::RecordChooser(const Spec& spec, std::uint64_t seed)
    : spec_(spec),
      random_(seed),
      zipfian_(spec.popularity == Popularity::zipfian ? scrambled_ranks : spec.record_count, skew) {
}

std::uint64_t RecordChooser::next(std::uint64_t existing) {
  std::uint64_t drawn = existing;
  switch (spec_.popularity) {
    case Popularity::zipfian:
      while (drawn >= existing) drawn = spec_.insert_start + scrambled_zipfian();
      return drawn;
    case Popularity::latest:
      zipfian_.extend_to(existing);
      return existing - 1 - zipfian_.rank_at(random_.fraction());
    case Popularity::exponential:
      while (drawn >= existing) drawn = exponential_age();
      return existing - 1 - drawn;
    case Popularity::hotspot:
      return spec_.insert_start + hotspot();
    case Popularity::sequential:
      return spec_.insert_start + (turn_++ % spec_.loaded());
    case Popularity::uniform:
      break;
  }
  return spec_.insert_start + random_.below(spec_.loaded());
}

// Room is left for twice the expected inserts, so that the popular records stay the same ones.
std::uint64_t RecordChooser::scrambled_zipfian() {
  const std::uint64_t room =
      whole_part(2 * static_cast<double>(spec_.operation_count) * spec_.proportion(Kind::insert));
  return scattered(zipfian_.rank_at(random_.fraction())) % (spec_.loaded() + room + 1);
}

std::uint64_t RecordChooser::hotspot() {
  const std::uint64_t all = spec_.loaded();
  const std::uint64_t hot = whole_part(static_cast<double>(all) * spec_.hot_data_fraction);
  if (hot == 0 || hot == all) return random_.below(all);
  return random_.fraction() < spec_.hot_operation_fraction ? random_.below(hot)
                                                           : hot + random_.below(all - hot);
}

std::uint64_t RecordChooser::exponential_age() {
  const double newest = static_cast<double>(spec_.record_count) * spec_.exponential_fraction;
  return whole_part(newest * std::log(1 - random_.fraction()) /
                    std::log(1 - (spec_.exponential_percentile / 100)));
}

}  // namespace nearside::ycsb
