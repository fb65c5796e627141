#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "platform/core/parameters.hpp"

namespace nearside {

enum class VictimPolicy : std::uint8_t { greedy, cost_benefit, d_choice };

struct CollectionSpec {
  VictimPolicy policy = VictimPolicy::greedy;
  std::uint32_t choices = 0;
  double threshold = 0;

  void declare(Parameters& keys);
};

enum class Levelling : std::uint8_t { none, dynamic, dynamic_and_static };

struct WearSpec {
  Levelling levelling = Levelling::none;
  std::uint32_t spread = 0;

  void declare(Parameters& keys);
};

enum class Precondition : std::uint8_t { sequential, steady };

/// The flash translation layer, and the state in which a run finds it.
struct FtlSpec {
  double spare = 0;
  std::optional<Bytes> mapping_unit;
  std::optional<Bytes> mapping_cache;
  bool caches_entries = false;
  /// A letter for each of channel, package (way), die and plane, from the one that changes fastest.
  std::string allocation = "CWDP";
  bool superblocks = false;
  bool reads_unwritten = false;
  double fill = 0;
  Precondition precondition = Precondition::sequential;
  CollectionSpec collection;
  WearSpec wear;

  void declare(Parameters& keys);
};

}  // namespace nearside
