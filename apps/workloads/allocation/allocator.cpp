#include "apps/workloads/allocation/allocator.hpp"

#include "platform/api/in_flight.hpp"

namespace nearside::allocation {

void Allocator::charge_question(Context& context) const {
  // A step of a binary search loads, compares, branches and halves.
  constexpr double step = 4;
  double operations = 0;
  for (std::size_t left = directory_.map().ranges().size(); left > 0; left /= 2) operations += step;
  context.compute(software({{overhead_key, overhead_}, {nullptr, operations}}));
}

void Allocator::connect(Context& context) {
  for_each_in_flight(context, directory_.keys().size(), clients_,
                     [this](Context& client, std::uint64_t drive) {
                       drives_.connect(client, static_cast<Drive>(drive));
                     });
}

std::vector<Prefix> Allocator::load(Context& context, const std::vector<Prefix>& prefixes,
                                    Bytes value_size) {
  std::vector<Prefix> stored;
  for_each_in_flight(context, prefixes.size(), clients_, [&](Context& client, std::uint64_t index) {
    charge_question(client);
    const std::optional<Drive> drive = find_room(client, prefixes[index]);
    if (!drive) return;
    stored.push_back(prefixes[index]);
    drives_.put(client, *drive, prefixes[index], value_size);
  });
  return stored;
}

std::optional<Drive> Allocator::find_room(Context& context, Prefix prefix) {
  while (true) {
    const Drive drive = directory_.map().find(prefix).drive;
    if (!directory_.is_held(drive)) {
      if (!directory_.is_full(drive)) {
        directory_.add_key(drive);
        return drive;
      }
      if (const std::optional<Relief> relief = directory_.begin_relief(drive)) {
        relieve(context, *relief);
        continue;
      }
      if (!directory_.is_relieving()) return std::nullopt;
    }
    relief_ended_.wait_until(context, "a migration to end",
                             [this, ended = ended_reliefs_] { return ended_reliefs_ > ended; });
  }
}

void Allocator::relieve(Context& context, const Relief& relief) {
  if (relief.merge) drives_.migrate(context, *relief.merge);
  const Prefix cut = relief.split ? drives_.migrate(context, *relief.split) : 0;
  directory_.end_relief(relief, cut);
  ++ended_reliefs_;
  relief_ended_.notify();
}

LookupCounts Allocator::look_up(Context& context, const std::vector<Prefix>& prefixes) {
  LookupCounts counts;
  counts.lookups = prefixes.size();
  for_each_in_flight(context, prefixes.size(), clients_, [&](Context& client, std::uint64_t index) {
    const auto search = [&](Drive drive) {
      ++counts.drives_searched;
      return drives_.has(client, drive, prefixes[index]);
    };
    charge_question(client);
    const PrefixRange& range = directory_.map().find(prefixes[index]);
    if (search(range.drive) || (range.older && search(*range.older))) ++counts.found;
  });
  return counts;
}

}  // namespace nearside::allocation
