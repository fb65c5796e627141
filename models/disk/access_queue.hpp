#pragma once

#include <boost/intrusive/list.hpp>
#include <boost/intrusive/set.hpp>

#include <cstdint>
#include <utility>
#include <vector>

#include "models/disk/pass_planner.hpp"

namespace nearside::disk {

/// An access that can wait in an AccessQueue.
class QueuedAccess : public MediaAccess {
  friend class AccessQueue;

  using Mode = boost::intrusive::link_mode<boost::intrusive::normal_link>;

  boost::intrusive::list_member_hook<Mode> by_age_;
  boost::intrusive::set_member_hook<Mode> by_sector_;
  boost::intrusive::set_member_hook<Mode> by_cylinder_;
  std::uint64_t number_ = 0;  ///< In order of arrival.
};

/// The accesses that wait for the arm, and its schedulers. They are kept in order of age, sector
/// and cylinder, so that a choice looks at few of them.
class AccessQueue {
 public:
  [[nodiscard]] bool empty() const { return by_age_.empty(); }
  [[nodiscard]] QueuedAccess& oldest() { return by_age_.front(); }

  void add(QueuedAccess& access);
  void remove(QueuedAccess& access);
  /// For one that now starts at another place. It keeps its age.
  void note_move(QueuedAccess& access);

  /// The reads that start within the sectors, oldest first.
  [[nodiscard]] std::vector<QueuedAccess*> reads_from(Sectors sectors);
  /// Which the arm serves next. Of equals it is the oldest. `next_sector` is the one after the last
  /// that the arm transferred.
  QueuedAccess& choose(Scheduler scheduler, const PassPlanner& planner, std::uint64_t next_sector,
                       Instant now);

 private:
  using Key = std::pair<std::uint64_t, std::uint64_t>;
  struct SectorKey {
    using type = Key;  // NOLINT(readability-identifier-naming): Boost's name.
    Key operator()(const QueuedAccess& each) const { return {each.sectors.begin, each.number_}; }
  };
  struct CylinderKey {
    using type = Key;  // NOLINT(readability-identifier-naming)
    Key operator()(const QueuedAccess& each) const { return {each.place.cylinder, each.number_}; }
  };
  template <auto Member, class Hook>
  using HookAt = boost::intrusive::member_hook<QueuedAccess, Hook, Member>;
  template <auto Member, class KeyOf>
  using Index =
      boost::intrusive::set<QueuedAccess,
                            HookAt<Member, boost::intrusive::set_member_hook<QueuedAccess::Mode>>,
                            boost::intrusive::key_of_value<KeyOf>>;

  void index(QueuedAccess& access);
  void unindex(QueuedAccess& access);
  /// `least_cost` gives a bound for all that are so many cylinders away, or more.
  template <class Cost, class Bound>
  QueuedAccess& cheapest(const PassPlanner& planner, Cost cost_of, Bound least_cost);

  boost::intrusive::list<
      QueuedAccess,
      HookAt<&QueuedAccess::by_age_, boost::intrusive::list_member_hook<QueuedAccess::Mode>>>
      by_age_;
  // One that waits alone is in neither of these.
  Index<&QueuedAccess::by_sector_, SectorKey> by_sector_;
  Index<&QueuedAccess::by_cylinder_, CylinderKey> by_cylinder_;
  std::uint64_t arrivals_ = 0;
};

}  // namespace nearside::disk
