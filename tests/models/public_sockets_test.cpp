// Each public socket, with a monitor of the base protocol between it and a stock TLM-2.0 module.

#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <cstring>
#include <numeric>

#include "models/builder/system_config.hpp"
#include "models/disk/disk.hpp"
#include "models/drive/ssd_drive.hpp"
#include "models/volume/raid0.hpp"
#include "tests/support/protocol_monitor.hpp"
#include "tests/support/support.hpp"

namespace nearside::test {
namespace {

using Data = std::vector<unsigned char>;
constexpr unsigned char untouched = 0xee;

Data counting(std::size_t size, unsigned first) {
  Data data(size);
  for (std::size_t i = 0; i < size; ++i) data[i] = static_cast<unsigned char>((first + i) % 251);
  return data;
}

/// As in a textbook, on a bus of 64 bits and behind a monitor.
struct StockMemory : sc_core::sc_module {
  explicit StockMemory(const sc_core::sc_module_name& name) : sc_module(name) {
    socket.register_b_transport(this, &StockMemory::serve);
    socket.register_transport_dbg(this, &StockMemory::copy);
    monitor.out.bind(socket);
  }

  unsigned copy(Payload& payload) {
    unsigned char* const place = &bytes.at(payload.get_address());
    if (payload.is_read()) std::memcpy(payload.get_data_ptr(), place, payload.get_data_length());
    if (payload.is_write()) std::memcpy(place, payload.get_data_ptr(), payload.get_data_length());
    return payload.get_data_length();
  }

  void serve(Payload& payload, sc_core::sc_time& delay) {
    delay += sc_core::sc_time(1, sc_core::SC_US);
    timed += payload.get_data_length();
    const bool fits = payload.get_address() + payload.get_data_length() <= bytes.size();
    if (fits) copy(payload);
    payload.set_dmi_allowed(true);
    payload.set_response_status(fits ? tlm::TLM_OK_RESPONSE : tlm::TLM_ADDRESS_ERROR_RESPONSE);
  }

  [[nodiscard]] Data at(std::ptrdiff_t address, std::ptrdiff_t size) const {
    return {bytes.begin() + address, bytes.begin() + address + size};
  }

  ProtocolMonitor<64> monitor{"monitor"};
  tlm_utils::simple_target_socket<StockMemory, 64> socket{"socket"};
  Data bytes = Data(1 << 20, untouched);
  std::uint64_t timed = 0;
};

/// Blocking calls with no memory manager, on a bus of 64 bits and through a monitor.
struct StockMaster : sc_core::sc_module {
  explicit StockMaster(const sc_core::sc_module_name& name) : sc_module(name) {
    socket.bind(monitor.in);
  }

  static void fill(Payload& payload, tlm::tlm_command command, std::uint64_t address, Data& data) {
    payload.set_command(command);
    payload.set_address(address);
    payload.set_data_ptr(data.data());
    payload.set_data_length(static_cast<unsigned>(data.size()));
    payload.set_streaming_width(static_cast<unsigned>(data.size()));
  }

  tlm::tlm_response_status send(tlm::tlm_command command, std::uint64_t address, Data& data,
                                std::optional<std::uint64_t> host_address = std::nullopt) {
    Payload payload;
    fill(payload, command, address, data);
    if (host_address) extension<BlockFields>(payload).host_address = host_address;
    sc_core::sc_time delay;
    socket->b_transport(payload, delay);
    CHECK(!payload.has_mm());
    CHECK(!payload.is_dmi_allowed());
    return payload.get_response_status();
  }

  unsigned debug(tlm::tlm_command command, std::uint64_t address, Data& data) {
    Payload payload;
    fill(payload, command, address, data);
    return socket->transport_dbg(payload);
  }

  /// What is written comes back, by either transport.
  void check_round_trips(std::uint64_t address, std::size_t size) {
    Data data = counting(size, 1);
    Data back(size);
    CHECK(send(tlm::TLM_WRITE_COMMAND, address, data) == tlm::TLM_OK_RESPONSE);
    CHECK(debug(tlm::TLM_READ_COMMAND, address, back) == size);
    CHECK(back == data);
    data = counting(size, 2);
    CHECK(debug(tlm::TLM_WRITE_COMMAND, address, data) == size);
    CHECK(send(tlm::TLM_READ_COMMAND, address, back) == tlm::TLM_OK_RESPONSE);
    CHECK(back == data);
  }

  tlm_utils::simple_initiator_socket<StockMaster, 64> socket{"socket"};
  ProtocolMonitor<64> monitor{"monitor"};
};

template <unsigned Width>
void check_obeyed(const ProtocolMonitor<Width>& monitor) {
  CHECK(monitor.faults == Arguments());
  CHECK(monitor.finished > 0);
  CHECK(monitor.is_idle());
}

void run_thread(Simulation& simulation, const std::function<void()>& thread) {
  bool has_ended = false;
  sc_core::sc_spawn([&] {
    thread();
    has_ended = true;
    simulation.agenda().wind_down();
  });
  simulation.run();
  simulation.check_books();
  CHECK(has_ended);
}

}  // namespace

TEST_CASE("public sockets: a drive's DMA moves real data, and only where its caller says") {
  const SystemSpec spec = load_system("970pro");
  Simulation simulation;
  SsdDrive drive(simulation, spec, "0");
  StockMaster master("master");
  StockMemory memory("memory");
  master.monitor.out.bind(drive.host_socket());
  drive.dma_socket().bind(memory.monitor.in);
  constexpr std::ptrdiff_t size = 100'000;
  run_thread(simulation, [&] {
    master.check_round_trips(12345, size);
    CHECK(memory.timed >= 2 * size);
    CHECK(memory.bytes == Data(memory.bytes.size(), untouched));

    Data back(size);
    CHECK(master.send(tlm::TLM_READ_COMMAND, 12345, back, 777) == tlm::TLM_OK_RESPONSE);
    CHECK(memory.at(777, size) == counting(size, 2));
    CHECK(memory.at(0, 777) == Data(777, untouched));
    CHECK(memory.at(777 + size, 50'000) == Data(50'000, untouched));

    Data ignored(size);
    CHECK(master.send(tlm::TLM_WRITE_COMMAND, 1 << 24, ignored, 777) == tlm::TLM_OK_RESPONSE);
    master.send(tlm::TLM_READ_COMMAND, 1 << 24, back);
    CHECK(back == counting(size, 2));
    CHECK(master.send(tlm::TLM_READ_COMMAND, 0, back, 1 << 30) == tlm::TLM_ADDRESS_ERROR_RESPONSE);
  });
  check_obeyed(master.monitor);
  check_obeyed(memory.monitor);
}

TEST_CASE("public sockets: an array of a disk, an SSD and a stock memory obeys the base protocol") {
  const SystemSpec with_disk = load_system("nearline");
  const SystemSpec with_ssd = load_system("970pro");
  Simulation simulation;
  Disk disk("disk", simulation, with_disk.disk);
  Ssd ssd("ssd", simulation, with_ssd.ssd, with_ssd.controller);
  Raid0 array("array", simulation, {3, Bytes(4096)}, Bytes(1 << 20));
  StockMaster master("master");
  StockMemory member("member");
  StockMemory host_memory("host_memory");
  ProtocolMonitor<> before_disk("before_disk");
  ProtocolMonitor<128> before_ssd("before_ssd");
  array.host_port.socket.bind(master.monitor.out);
  array.member_socket(0).bind(before_disk.in);
  before_disk.out.bind(disk.host_port.socket);
  before_ssd.in.bind(array.member_socket(1));
  before_ssd.out(ssd.host_port.socket);
  array.member_socket(2)(member.monitor.in);
  ssd.dma_socket().bind(host_memory.monitor.in);
  run_thread(simulation, [&] {
    master.check_round_trips(1000, 200'000);
    Data tail(100);
    CHECK(master.debug(tlm::TLM_READ_COMMAND, (3 << 20) - 40, tail) == 40);
  });
  // Chunk 2 of the array is the member's first.
  CHECK(member.at(0, 4096) == counting(4096, 2 + 8192 - 1000));
  CHECK(host_memory.bytes == Data(host_memory.bytes.size(), untouched));
  for (const ProtocolMonitor<64>* monitor :
       {&master.monitor, &member.monitor, &host_memory.monitor})
    check_obeyed(*monitor);
  check_obeyed(before_disk);
  check_obeyed(before_ssd);
}

TEST_CASE("public sockets: a blocking payload that a component passes on gets a memory manager") {
  struct Relay : sc_core::sc_module {
    Relay(const sc_core::sc_module_name& name, Simulation& simulation)
        : sc_module(name),
          in(simulation, "in",
             [this](Request& request) {
               out.send(request.payload(), then<&Request::complete>(&request));
             }),
          out(simulation, "out") {
      in.on_debug = [this](Payload& payload) { return out.debug(payload); };
    }
    TargetPort in;
    InitiatorPort out;
  };
  Simulation simulation;
  StockMaster master("master");
  Relay first("first", simulation);
  Relay second("second", simulation);
  StockMemory memory("memory");
  master.monitor.out.bind(first.in.socket);
  first.out.socket.bind(second.in.socket);
  second.out.socket.bind(memory.monitor.in);
  run_thread(simulation, [&] { master.check_round_trips(64, 4096); });
  check_obeyed(master.monitor);
  check_obeyed(memory.monitor);
}

TEST_CASE("public sockets: the monitor finds a payload with no data, or a stale hint") {
  Simulation simulation;
  StockMaster master("master");
  StockMemory memory("memory");
  master.monitor.out.bind(memory.monitor.in);
  run_thread(simulation, [&] {
    Payload payload;
    payload.set_read();
    payload.set_address(1 << 30);
    payload.set_dmi_allowed(true);
    sc_core::sc_time delay;
    master.socket->b_transport(payload, delay);
  });
  CHECK(master.monitor.faults == Arguments{"dmi_allowed is stale", "a read or a write has no data",
                                           "the streaming width is 0"});
}

}  // namespace nearside::test
