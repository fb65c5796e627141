#pragma once

#include <array>
#include <cstring>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "platform/core/key_scope.hpp"
#include "platform/core/units.hpp"
#include "platform/sim/ledger.hpp"
#include "platform/sim/origin.hpp"

namespace nearside {

/// A reason why something takes time, such as a die's sensing. All components of a class share it.
class Cause {
 public:
  /// A configuration key, and the part of this cause's time that follows its value.
  struct Key {
    std::string name;
    double weight = 1;
    const char* literal = nullptr;  ///< By which `weigh` finds it again.
  };

  /// It is given the short keys of a part with this `scope`, and reports the full ones.
  Cause(std::string group, std::string name, const std::vector<std::string>& keys, KeyScope scope);

  /// The class of the components that it keeps busy. Empty for a pure delay.
  [[nodiscard]] const std::string& group() const { return group_; }
  /// For people: "flash read latency".
  [[nodiscard]] const std::string& name() const { return name_; }
  /// With weights from 0 to 1.
  [[nodiscard]] std::vector<Key> keys() const;
  [[nodiscard]] bool is_enrolled() const { return is_enrolled_; }

  /// For a cause whose keys depend on the work: adds some work, and says how much of it a key
  /// prices. Two keys can price the same work, as a count of operations and their cycles do.
  void add_work(double amount) { work_ += amount; }
  [[gnu::always_inline]] void weigh(std::string_view prefix, const char* literal, double amount) {
    if (amount == 0) return;
    for (Key& key : keys_) {
      if (key.literal != literal) continue;
      key.weight += amount;
      return;
    }
    add_key(prefix, literal, amount);
  }

 private:
  friend class CriticalPath;

  [[gnu::noinline]] void add_key(std::string_view prefix, const char* literal, double amount) {
    keys_.push_back({std::string(prefix) + literal, amount, literal});
  }

  std::string group_;
  std::string name_;
  std::vector<Key> keys_;
  KeyScope scope_;
  double work_ = 0;
  std::uint32_t slot_ = 0;  ///< In a Chain.
  bool is_enrolled_ = false;
};

/// Every callback was asked for by an earlier one: the last thing that it had to wait for. The
/// chain that leads back from a run's last callback is therefore its critical path, and the run
/// ends sooner if a delay on that path is shorter. Each pending callback carries the sum of its
/// chain's delays by cause, so nothing of the past is kept.
///
/// With several tenants, the path is the first one's. A wait behind a neighbour is part of it, but
/// not all that the neighbour did before; see `rejoin`.
class CriticalPath {
 public:
  /// Time by a cause's slot. Slot 0 is for delays that give no cause, and for any beyond the last.
  using Times = std::array<Duration, 64>;

  struct Chain {
    Times times{};
    const Cause* last = nullptr;  ///< Only with several tenants, as is the next.
    bool is_foreign = false;      ///< It has left the first tenant, and what that one waits for.
  };

  struct Share {
    const Cause* cause = nullptr;
    Duration time;

    /// The longest first, and equal ones by name.
    static bool comes_before(Share a, Share b) {
      return a.time != b.time ? a.time > b.time : a.cause->name() < b.cause->name();
    }
  };

  /// The one of that class and name, which is made if there is none.
  Cause& cause(const std::string& group, const std::string& name,
               const std::vector<std::string>& keys = {}, const KeyScope& scope = {});
  Cause& unknown_cause() { return causes_.front(); }

  /// That of the running callback. It lasts until time moves on.
  [[nodiscard]] const Chain& current() const { return *current_; }
  /// That of the running callback too, which goes down the chain unless a model changes it.
  [[nodiscard]] const Origin& origin() const { return origin_; }
  void set_origin(const Origin& origin) { origin_ = origin; }
  /// From its bytes. Written field by field, it would be slow to copy as a whole afterwards.
  void restore_origin(std::uint64_t bytes) {
    static_assert(sizeof bytes == sizeof origin_);
    std::memcpy(static_cast<void*>(&origin_), &bytes, sizeof bytes);
  }
  void resume(const Chain& chain, const Origin& origin) {
    current_ = &chain;
    origin_ = origin;
    if (is_shared_) remember();
  }

  void share_among_tenants() { is_shared_ = true; }
  [[nodiscard]] bool is_shared() const { return is_shared_; }
  /// If it is shared, before `extend`. A step of the first tenant that a neighbour's chain has set
  /// off goes on from the first's own latest chain, and the time since counts as a wait for
  /// whatever held it.
  void rejoin(const Cause& next);
  /// If it is shared, after `extend`.
  void mark(const Cause& cause, Chain& next) const;

  /// Makes `next` the current chain and a delay. Its slots that are not yet given must be 0.
  [[gnu::always_inline]] void extend(Duration delay, Cause& cause, Chain& next) {
    // In blocks, which the compiler moves without a loop.
    const Duration* before = current_->times.data();
    const std::size_t own = cause.slot_;
    const Duration sum = before[own] + delay;
    std::memcpy(next.times.data(), before, block * sizeof(Duration));
    for (std::size_t slot = block; slot < slots_used_; slot += block)
      std::memcpy(&next.times[slot], before + slot, block * sizeof(Duration));
    next.times[own] = sum;
  }
  /// For before a cause first extends a chain.
  void enrol(Cause& cause);

  /// The current chain with what a fast-forward has skipped.
  [[nodiscard]] Times so_far() const;
  void count(Ledger& ledger);

  /// The causes that have time in a chain, with the longest first.
  [[nodiscard]] std::vector<Share> shares(const Times& times) const;

 private:
  static constexpr std::size_t block = 8;

  void remember();
  /// The first tenant's latest times, with the rest of the current chain's length for this cause.
  [[nodiscard]] Times own_times(const Cause& waited_for) const;

  std::deque<Cause> causes_{Cause("", "other delays", {}, {})};
  std::array<const Cause*, std::tuple_size_v<Times>> slots_{&causes_.front()};
  std::size_t slots_used_ = 1;
  Chain own_;  ///< The first tenant's latest, and the start of all.
  const Chain* current_ = &own_;
  Origin origin_;
  bool is_shared_ = false;
  Times skipped_{};
};

}  // namespace nearside
