#include "apps/software/kv/server/engine_spec.hpp"

#include <set>
#include <string>
#include <vector>

#include "apps/software/kv/hash/store.hpp"
#include "apps/software/kv/lsm/store.hpp"
#include "platform/core/absent_part.hpp"

namespace nearside::kv {
namespace {

constexpr const char* engine_key = "store.engine";

void declare_engine(Parameters& keys, const char* name, Engine& engine) {
  keys.add_choice(name, engine, {"lsm", "hash"},
                  "A log-structured merge tree, or a hash table in memory that spills to storage")
      .or_default("lsm");
}

std::set<std::string> keys_of_engine(Engine engine) {
  EngineSpec spec{};
  spec.engine = engine;
  Parameters keys;
  keys.group("store", spec);
  std::set<std::string> names;
  for (const Parameter& parameter : keys.all()) names.insert(parameter.key);
  return names;
}

}  // namespace

void EngineSpec::choose(Config& config) {
  Parameters choice;
  declare_engine(choice, engine_key, engine);
  static_cast<void>(choice.bind(config, {""}));
  const bool is_tree = engine == Engine::lsm;

  const std::set<std::string> own = keys_of_engine(engine);
  std::vector<std::string> absent;
  for (const std::string& key : keys_of_engine(is_tree ? Engine::hash : Engine::lsm)) {
    if (own.count(key) == 0) absent.push_back(key);
  }
  remove_absent_part(config, absent, engine_key,
                     is_tree ? "the store is a tree" : "the store is a hash table");
  Config stock;
  stock.load(is_tree ? "leveldb" : "redis");
  for (const auto& [key, setting] : stock.settings()) {
    if (own.count(key) > 0) config.add_default(key, setting);
  }
}

void EngineSpec::declare(Parameters& keys) {
  declare_engine(keys, "engine", engine);
  if (engine == Engine::lsm) {
    tree.declare(keys);
  } else {
    table.declare(keys);
  }
}

void EngineSpec::check(const Config& config, const Machine& machine, Placement placement) const {
  if (!machine.find(placement)->has_dram) {
    throw InputError(Location::named("--on " + to_text(placement)),
                     "a key-value store needs a node with a DRAM");
  }
  if (engine == Engine::lsm) {
    tree.check(config, machine, placement);
  } else {
    table.check(config, machine, placement);
  }
}

Bytes EngineSpec::capacity(const Machine& machine, Placement placement) const {
  return engine == Engine::lsm ? lsm::capacity_of(tree, machine, placement)
                               : hashtable::capacity_of(table, machine, placement);
}

std::unique_ptr<Store> EngineSpec::make_store(const Machine& machine, NodeId node) const {
  if (engine == Engine::lsm) return std::make_unique<lsm::Store>(tree, machine, node);
  return hashtable::make_store(table, machine, node);
}

}  // namespace nearside::kv
