#pragma once

#include <nearside/workload.hpp>

#include <memory>
#include <optional>

#include "engine.hpp"
#include "master.hpp"

namespace example {

/// The engine, and the host's way to it.
struct HostEngine {
  HostEngine(nearside::Simulation& simulation, const EngineSpec& spec)
      : engine("engine", simulation, spec) {
    master.socket.bind(engine.port.socket);
  }

  Engine engine;
  Master master{"to_engine"};
};

/// The `engine` is built after the workload is planned, and before it runs.
std::unique_ptr<nearside::Workload> make_checksum(std::optional<HostEngine>& engine);

}  // namespace example
