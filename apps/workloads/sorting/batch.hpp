#pragma once

#include <algorithm>
#include <any>
#include <cstdint>
#include <deque>
#include <utility>
#include <vector>

#include "apps/workloads/random_deal.hpp"
#include "apps/workloads/share.hpp"
#include "platform/api/team.hpp"

namespace nearside {

/// What sorts and joins need of a row. Its other columns are charged for, but stay in the table,
/// where `row` finds them.
struct Tuple {
  std::uint64_t key = 0;
  std::uint64_t row = 0;

  /// Ties are broken by the row, so that a frequent key can be divided between buckets. Rows are
  /// scrambled for that, or else each node would send to just a few, and the others would wait.
  [[nodiscard]] std::uint64_t tie_breaker() const { return row * 0x9e3779b97f4a7c15U; }

  friend bool operator<(const Tuple& a, const Tuple& b) {
    return a.key != b.key ? a.key < b.key : a.tie_breaker() < b.tie_breaker();
  }
};

/// Some records or, in a size-only run, just their number.
template <class Record, class Records = std::vector<Record>>
struct Batch {
  std::uint64_t count = 0;
  Records real;

  [[nodiscard]] bool is_real() const { return real.size() == count; }

  void add(Record record) {
    real.push_back(record);
    ++count;
  }
  template <class Others>
  void add(const Batch<Record, Others>& more) {
    real.insert(real.end(), more.real.begin(), more.real.end());
    count += more.count;
  }
  template <class Part = Batch>
  [[nodiscard]] Part part(Share share) const {
    if (!is_real()) return {share.count, {}};
    return {share.count, {real.data() + share.first, real.data() + share.end()}};
  }

  /// Into the deal's parts, by what `choose` says, or by the deal if there is only their number.
  template <class Choose>
  [[nodiscard]] std::vector<Batch> split(RandomDeal& deal, const Choose& choose) const {
    std::vector<Batch> split;
    for (const std::uint64_t part : deal.counts(count - real.size())) split.push_back({part, {}});
    std::vector<std::uint32_t> chosen(real.size());
    std::vector<std::size_t> sizes(split.size());
    for (std::size_t index = 0; index < real.size(); ++index)
      ++sizes[chosen[index] = static_cast<std::uint32_t>(choose(real[index]))];
    for (std::size_t part = 0; part < split.size(); ++part) split[part].real.reserve(sizes[part]);
    for (std::size_t index = 0; index < real.size(); ++index) split[chosen[index]].add(real[index]);
    return split;
  }
};

/// A batch in small blocks of memory, so that it grows into what the batches added to it gave up.
template <class Record>
using Pile = Batch<Record, std::deque<Record>>;

/// The members of a team that take a share of redistributed records, in order of rank.
using Workers = std::vector<Team::Rank>;

/// One all-to-all, in which every member has a batch for each worker. `take` gets those that come.
template <class Record, class Take>
void send_to_workers(const Team& team, const Workers& workers, std::vector<Batch<Record>> batches,
                     Bytes record_size, const Take& take) {
  std::vector<Parcel> parcels(team.size());
  for (std::size_t index = 0; index < workers.size(); ++index) {
    Batch<Record>& batch = batches[index];
    if (batch.count > 0) parcels[workers[index]] = {record_size * batch.count, std::move(batch)};
  }
  team.exchange(std::move(parcels), [&take](Team::Rank, const Parcel& parcel) {
    const auto* batch = std::any_cast<Batch<Record>>(&parcel.content);
    if (batch != nullptr) take(*batch);
  });
}

/// The sum, or whatever `merge` makes, of a number that every member has.
template <class Merge>
std::uint64_t agree_on(const Team& team, std::uint64_t own, const Merge& merge) {
  Parcel number{Bytes(sizeof own), own};
  team.all_reduce(number, [&merge](Parcel& mine, const Parcel& other) {
    mine.content = merge(std::any_cast<std::uint64_t>(mine.content),
                         std::any_cast<std::uint64_t>(other.content));
    return work_on(1, {1, 0, 0}, {});
  });
  return std::any_cast<std::uint64_t>(number.content);
}

inline std::uint64_t most_of_any(const Team& team, std::uint64_t own) {
  return agree_on(team, own, [](std::uint64_t a, std::uint64_t b) { return std::max(a, b); });
}

}  // namespace nearside
