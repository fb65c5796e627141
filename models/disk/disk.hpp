#pragma once

#include <list>
#include <string>

#include "models/disk/controller.hpp"
#include "models/volume/content_store.hpp"

namespace nearside {

/// A hard disk drive. Either of its ports may be left unbound.
class Disk : public sc_core::sc_module {
 public:
  /// The spec must have been checked, and must outlive it. `label` names its classes in tables.
  Disk(const sc_core::sc_module_name& name, Simulation& simulation, const DiskSpec& spec,
       const std::string& label = "disk");

  /// Block requests, whose data crosses the drive's bus. A payload with MessageFields only
  /// crosses the bus.
  TargetPort host_port;
  /// Block requests of a processor in the drive, which do not use the bus.
  TargetPort local_port;

  [[nodiscard]] Bytes capacity() const { return controller_.capacity(); }
  [[nodiscard]] Bytes bus_bytes() const { return controller_.bus_bytes(); }
  [[nodiscard]] const DiskCounts& counts() const { return controller_.counts(); }

 private:
  void before_end_of_elaboration() override;
  void accept(Request& request, bool crosses_bus);

  Simulation& simulation_;
  disk::Controller controller_;
  ContentStore contents_;
  std::list<InitiatorPort> plugs_;
};

}  // namespace nearside
