#include "apps/datasets/name_numbers.hpp"

#include <functional>

namespace nearside {

std::uint32_t NameNumbers::number_of(std::string_view name) {
  if (2 * count() == slots_.size()) double_slots();
  const auto hash = static_cast<std::uint32_t>(std::hash<std::string_view>()(name));
  std::size_t place = wrapped(hash);
  for (; slots_[place].number != vacant; place = wrapped(place + 1)) {
    const Slot& slot = slots_[place];
    if (slot.hash == hash && names_[slot.number] == name) return slot.number;
  }
  slots_[place] = {hash, static_cast<std::uint32_t>(count())};
  names_.emplace_back(name);
  return slots_[place].number;
}

void NameNumbers::double_slots() {
  for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
    if (slot.number == vacant) continue;
    std::size_t place = wrapped(slot.hash);
    while (slots_[place].number != vacant) place = wrapped(place + 1);
    slots_[place] = slot;
  }
}

}  // namespace nearside
