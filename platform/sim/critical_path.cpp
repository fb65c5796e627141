#include "platform/sim/critical_path.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

namespace nearside {

Cause::Cause(std::string group, std::string name, const std::vector<std::string>& keys,
             KeyScope scope)
    : group_(std::move(group)), name_(std::move(name)), scope_(std::move(scope)) {
  for (const std::string& key : keys) keys_.push_back({key, 1, nullptr});
}

std::vector<Cause::Key> Cause::keys() const {
  std::vector<Key> keys = keys_;
  for (Key& key : keys) {
    if (key.literal != nullptr) key.weight /= work_;
    key.name = scope_.full(key.name);
  }
  return keys;
}

Cause& CriticalPath::cause(const std::string& group, const std::string& name,
                           const std::vector<std::string>& keys, const KeyScope& scope) {
  for (Cause& known : causes_) {
    if (known.name() == name && known.group() == group) return known;
  }
  return causes_.emplace_back(group, name, keys, scope);
}

void CriticalPath::enrol(Cause& cause) {
  cause.is_enrolled_ = true;
  if (&cause == &unknown_cause() || slots_used_ == slots_.size()) return;
  cause.slot_ = static_cast<std::uint32_t>(slots_used_);
  slots_.at(slots_used_++) = &cause;
}

void CriticalPath::remember() {
  if (origin_.tenant == 0 && !current_->is_foreign) own_ = *current_;
}

CriticalPath::Times CriticalPath::own_times(const Cause& waited_for) const {
  const auto length = [](const Chain& chain) {
    return std::accumulate(chain.times.begin(), chain.times.end(), Duration());
  };
  Times times = own_.times;
  times.at(waited_for.slot_) += length(*current_) - std::min(length(own_), length(*current_));
  return times;
}

void CriticalPath::rejoin(const Cause& next) {
  if (origin_.tenant != 0 || !current_->is_foreign) return;
  // A neighbour's pace or pause holds no component.
  own_.times = own_times(current_->last->group().empty() ? next : *current_->last);
  current_ = &own_;
}

// Neighbours that take their turns at a component between two of the first tenant's stay on its
// chain, so that a saturated component has all of that time.
void CriticalPath::mark(const Cause& cause, Chain& next) const {
  next.is_foreign = origin_.tenant != 0 && (current_->is_foreign || current_->last != &cause);
  next.last = &cause;
}

CriticalPath::Times CriticalPath::so_far() const {
  Times whole =
      origin_.tenant == 0 && current_->is_foreign ? own_times(*current_->last) : current_->times;
  std::transform(skipped_.begin(), skipped_.end(), whole.begin(), whole.begin(), std::plus());
  return whole;
}

// The later chain may have come another way, and have less of some causes.
void CriticalPath::count(Ledger& ledger) {
  for (Cause& cause : causes_) {
    ledger.count(cause.work_);
    for (Cause::Key& key : cause.keys_) ledger.count(key.weight);
  }
  std::vector<double> gains;
  for (const Duration time : so_far())
    gains.push_back(std::max(ledger.gain(to_seconds(time)), 0.0));
  double gains_left = std::accumulate(gains.begin(), gains.end(), 0.0);
  if (gains_left == 0) return;
  const auto longest = std::max_element(gains.begin(), gains.end()) - gains.begin();
  Duration left = ledger.skip().length;
  for (std::size_t slot = 0; slot < gains.size() && gains_left > 0; ++slot) {
    const Duration part = std::min(from_seconds(to_seconds(left) * gains[slot] / gains_left), left);
    skipped_.at(slot) += part;
    left -= part;
    gains_left -= gains[slot];
  }
  skipped_.at(static_cast<std::size_t>(longest)) += left;
}

std::vector<CriticalPath::Share> CriticalPath::shares(const Times& times) const {
  std::vector<Share> all;
  for (std::size_t slot = 0; slot < slots_used_; ++slot) {
    if (times.at(slot) > Duration()) all.push_back({slots_[slot], times.at(slot)});
  }
  std::sort(all.begin(), all.end(), Share::comes_before);
  return all;
}

}  // namespace nearside
