#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "platform/core/units.hpp"

namespace nearside {

/// The components of one class, added up.
struct ClassTotals {
  std::string name;
  std::uint64_t components = 0;
  std::uint64_t units = 0;
  double busy_seconds = 0;
  double held_seconds = 0;
  double active_joules = 0;
  double idle_joules = 0;
  Bytes bytes;

  [[nodiscard]] double joules() const { return active_joules + idle_joules; }
  /// What share of a run that lasted `elapsed` seconds one of the sums of seconds is, on average.
  [[nodiscard]] double share(double seconds, double elapsed) const {
    return elapsed > 0 ? seconds / (elapsed * static_cast<double>(components)) : 0;
  }
};

/// Of the `components` of a result, in the order in which the classes first come.
template <class AnyJson>
std::vector<ClassTotals> total_by_class(const AnyJson& components) {
  std::vector<ClassTotals> classes;
  for (const AnyJson& component : components) {
    const auto& name = component.at("class").template get_ref<const std::string&>();
    const auto found =
        std::find_if(classes.begin(), classes.end(),
                     [&name](const ClassTotals& known) { return known.name == name; });
    ClassTotals& totals = found == classes.end() ? classes.emplace_back() : *found;
    const auto number = [&component](const char* field) {
      return component.at(field).template get<double>();
    };
    totals.name = name;
    ++totals.components;
    totals.units += component.at("units").template get<std::uint64_t>();
    totals.busy_seconds += number("busy_s");
    totals.held_seconds += number("held_s");
    totals.active_joules += number("active_j");
    totals.idle_joules += number("idle_j");
    totals.bytes += Bytes(component.at("bytes").template get<std::uint64_t>());
  }
  return classes;
}

}  // namespace nearside
