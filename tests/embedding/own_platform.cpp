// Someone else's virtual platform: a stock TLM-2.0 initiator on a disk, and another on an SSD.

#include <tlm_utils/simple_initiator_socket.h>

#include <iostream>
#include <vector>

#include "models/disk/disk.hpp"
#include "models/flash/ssd.hpp"
#include "models/system/system_config.hpp"

namespace {

struct Processor : sc_core::sc_module {
  tlm_utils::simple_initiator_socket<Processor> socket{"socket"};
  bool read_what_it_wrote = false;

  explicit Processor(const sc_core::sc_module_name& name) : sc_module(name) {
    sc_core::sc_spawn([this] {
      std::vector<unsigned char> written(4096, 42);
      std::vector<unsigned char> read(4096);
      read_what_it_wrote = transport(tlm::TLM_WRITE_COMMAND, written) &&
                           transport(tlm::TLM_READ_COMMAND, read) && read == written;
      std::cout << this->name() << " is done at " << sc_core::sc_time_stamp() << '\n';
    });
  }

  bool transport(tlm::tlm_command command, std::vector<unsigned char>& data) {
    tlm::tlm_generic_payload payload;
    payload.set_command(command);
    payload.set_address(0x100000);
    payload.set_data_ptr(data.data());
    payload.set_data_length(static_cast<unsigned>(data.size()));
    payload.set_streaming_width(payload.get_data_length());
    sc_core::sc_time delay;
    socket->b_transport(payload, delay);
    return payload.is_response_ok();
  }
};

}  // namespace

extern "C" int sc_main(int /*argc*/, char** /*argv*/) {
  const nearside::SystemSpec with_disk = nearside::load_system("nearline");
  const nearside::SystemSpec with_ssd = nearside::load_system("970pro", {"ssd.write_buffer=0B"});

  nearside::Simulation simulation;
  nearside::Disk disk("disk", simulation, with_disk.disk);
  nearside::Ssd ssd("ssd", simulation, with_ssd.ssd, with_ssd.controller, nullptr);
  Processor first("first");
  Processor second("second");
  first.socket.bind(disk.host_port.socket);
  second.socket.bind(ssd.host_port.socket);

  sc_core::sc_start();
  simulation.agenda().rethrow_failure();
  std::cout << "The drives took " << simulation.energy().value() << " J\n";
  return first.read_what_it_wrote && second.read_what_it_wrote ? 0 : 1;
}
