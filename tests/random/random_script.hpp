#pragma once

#include <map>
#include <string>

#include "tests/random/random_system.hpp"

namespace nearside::test {

/// The requests of one operation that a script asks for. How many a pipeline writes depends on how
/// its output falls on the nodes, so their number is a range.
struct Asked {
  Count fewest = 0;
  Count most = 0;
  Count bytes = 0;
};

/// A valid script that cannot deadlock, and what it asks for according to
/// docs/reference/scripts.md.
struct RandomScript {
  std::string text;
  std::map<std::string, Asked> blocks;      ///< By operation.
  std::map<std::string, Count> key_values;  ///< Requests, by command.
  std::map<std::string, Count> phase_runs;  ///< By name.
  Count host_bytes = 0;                     ///< At least so many cross the host's link.

  /// Adds a line of these words.
  void add(std::initializer_list<std::string> words);
};

/// Where a statement stands in its script.
struct Setting {
  Count runs = 1;               ///< How often it is run, on all nodes together.
  Count depth = 0;              ///< Blocks around it.
  const Place* on = nullptr;    ///< That of the `on` block around it.
  bool on_every = false;        ///< Whether all the nodes of that place run it.
  bool has_neighbours = false;  ///< Whether other branches run beside it.
};

/// For a run with `--on` the `chosen` place.
RandomScript draw_script(Dice& dice, const RandomSystem& system, const Place& chosen,
                         bool uses_stores);

/// Adds one statement of `kv_` commands, for so many `servers`.
void draw_key_values(Dice& dice, Count servers, const Setting& setting, RandomScript& script);

}  // namespace nearside::test
