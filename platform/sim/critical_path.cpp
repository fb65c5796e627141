#include "platform/sim/critical_path.hpp"

#include <algorithm>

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

void CriticalPath::give_slot(Cause& cause) {
  if (&cause == &unknown_cause() || slots_.size() == start.size()) return;
  cause.slot_ = slots_.size();
  slots_.push_back(&cause);
}

std::vector<CriticalPath::Share> CriticalPath::shares(const Chain& chain) const {
  std::vector<Share> all;
  for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
    if (chain.at(slot) > Duration()) all.push_back({slots_[slot], chain.at(slot)});
  }
  std::sort(all.begin(), all.end(), Share::comes_before);
  return all;
}

}  // namespace nearside
