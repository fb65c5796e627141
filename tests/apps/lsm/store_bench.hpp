#pragma once

#include "apps/software/kv/lsm/store.hpp"
#include "models/builder/system_config.hpp"
#include "platform/runtime/runtime.hpp"
#include "tests/support/support.hpp"

namespace nearside::test {

/// Stock LevelDB's keys, with each of the `settings` changed: "memtable_size=8KiB".
inline lsm::StoreSpec store_spec(const Arguments& settings = {}) {
  Config config;
  config.load("leveldb");
  for (const std::string& setting : settings) config.set("store." + setting);

  lsm::StoreSpec spec;
  Parameters keys;
  keys.group("store", spec);
  static_cast<void>(keys.bind(config, {"store.engine"}));
  return spec;
}

/// A system on whose host tests make stores and files.
struct StoreBench {
  explicit StoreBench(const Arguments& settings = {}, const std::string& preset = "server-sata")
      : spec(load_system(preset, settings)),
        machine(spec.machine()),
        system(simulation, spec),
        runtime(simulation, system, {}) {}

  SystemSpec spec;
  Machine machine;
  Simulation simulation;
  System system;
  Runtime runtime;
};

inline kv::Key numbered_key(std::uint64_t number) {
  return kv::Key(fmt::format("{:016}", number));
}

}  // namespace nearside::test
