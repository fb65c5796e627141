// A platform of its own. A processor writes a block to a disk, copies it to an SSD, reads it back,
// and has the engine sum it.

#include <nearside/drives.hpp>

#include <iostream>
#include <vector>

#include "engine.hpp"
#include "master.hpp"

extern "C" int sc_main(int /*argc*/, char** /*argv*/) {
  const nearside::SystemSpec with_disk = nearside::load_system("nearline");
  const nearside::SystemSpec with_ssd = nearside::load_system("970pro", {"ssd.write_buffer=0B"});

  nearside::Simulation simulation;
  nearside::Disk disk("disk", simulation, with_disk.disk);
  nearside::Ssd ssd("ssd", simulation, with_ssd.ssd, with_ssd.controller);
  example::Engine engine("engine", simulation, {});
  example::Master to_disk("to_disk");
  example::Master to_ssd("to_ssd");
  example::Master to_engine("to_engine");
  to_disk.socket.bind(disk.host_port.socket);
  to_ssd.socket.bind(ssd.host_port.socket);
  to_engine.socket.bind(engine.port.socket);

  sc_core::sc_spawn([&] {
    constexpr unsigned size = 4096;
    std::vector<unsigned char> block(size, 42);
    for (example::Master* drive : {&to_disk, &to_ssd}) {
      drive->transport(tlm::TLM_WRITE_COMMAND, 0x100000, block.data(), size);
      block.assign(size, 0);
      drive->transport(tlm::TLM_READ_COMMAND, 0x100000, block.data(), size);
      std::cout << drive->name() << " is done at " << sc_core::sc_time_stamp() << '\n';
    }
    to_engine.transport(tlm::TLM_WRITE_COMMAND, 0, block.data(), size);
  });
  sc_core::sc_start();
  simulation.agenda().rethrow_failure();
  std::cout << "The sum is " << engine.sum() << ", and all took " << simulation.energy().value()
            << " J\n";
  return 0;
}
