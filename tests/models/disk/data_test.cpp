// The bytes on a disk, and other people's initiators.

#include <tlm_utils/simple_initiator_socket.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "platform/core/random.hpp"
#include "tests/models/disk/bench.hpp"

namespace nearside::test {
namespace {

using DiskBytes = std::vector<unsigned char>;

/// Uses nothing of Nearside's: no extension, no memory manager and no port.
struct StockDiskInitiator : sc_core::sc_module {
  explicit StockDiskInitiator(const sc_core::sc_module_name& name) : sc_module(name) {
    socket.register_nb_transport_bw(this, &StockDiskInitiator::respond);
  }

  tlm::tlm_sync_enum respond(tlm::tlm_generic_payload& /*payload*/, tlm::tlm_phase& phase,
                             sc_core::sc_time& delay) {
    if (phase != tlm::BEGIN_RESP) return tlm::TLM_ACCEPTED;
    response.notify(delay);
    return tlm::TLM_COMPLETED;
  }

  tlm::tlm_response_status transport(tlm::tlm_command command, std::uint64_t address,
                                     DiskBytes& data, bool blocking) {
    tlm::tlm_generic_payload payload;
    payload.set_command(command);
    payload.set_address(address);
    payload.set_data_ptr(data.data());
    payload.set_data_length(static_cast<unsigned>(data.size()));
    payload.set_streaming_width(static_cast<unsigned>(data.size()));
    sc_core::sc_time delay;
    if (blocking) {
      socket->b_transport(payload, delay);
      sc_core::wait(delay);
    } else {
      tlm::tlm_phase phase = tlm::BEGIN_REQ;
      socket->nb_transport_fw(payload, phase, delay);
      sc_core::wait(response);
    }
    return payload.get_response_status();
  }

  tlm_utils::simple_initiator_socket<StockDiskInitiator> socket{"socket"};
  sc_core::sc_event response;
};

Arguments random_disk_settings(Random& random) {
  const auto any = [&random](const std::string& key, const Arguments& values) {
    return key + "=" + values[random.below(values.size())];
  };
  const Arguments flag{"true", "false"};
  return {"cylinders=10",
          "zones.sectors_per_track=[20, 11]",
          "zones.spares=5",
          "sparing.slipped=[7, 8, 230]",
          "sparing.remapped=[50, 199]",
          any("scheduler", {"fcfs", "sstf", "clook", "sptf"}),
          any("queue_depth", {"1", "3", "32"}),
          any("zero_latency_read", flag),
          any("zero_latency_write", flag),
          any("bus.bandwidth", {"100KB/s", "100MB/s"}),
          any("bus.read_threshold", {"0", "0.6", "1"}),
          any("overhead.read_hit", {"0s", "0.3ms"}),
          any("cache.segments", {"0", "1", "4"}),
          any("cache.segment_size", {"1KiB", "1536B", "16KiB"}),
          any("cache.read_ahead", {"none", "track", "next_track", "cylinder", "segment", "stream"}),
          any("cache.read_ahead_on_hit", flag),
          any("cache.read_ahead_minimum", {"0B", "1KiB", "1MiB"}),
          any("cache.keeps_passing_sectors", flag),
          any("cache.keeps_writes", flag),
          any("cache.write_back", flag),
          any("cache.write_segments", {"1", "3"}),
          any("spin_down_after", {"0s", "5ms"}),
          any("spin_up_time", {"0s", "30ms"})};
}

/// Issues a random mix, many at a time. Returns how many reads gave other bytes than a plain array.
int wrong_reads_in_a_mix(DrivenDisk& drive, Random& random) {
  constexpr std::array accesses{Access::read,  Access::read,  Access::read, Access::write,
                                Access::write, Access::flush, Access::trim, Access::sense};
  DiskBytes contents(drive.disk.capacity().value());
  std::list<std::pair<DiskBytes, DiskBytes>> actual_and_expected;
  std::uint64_t end = 0;
  for (int step = 0; step < 300; ++step) {
    const std::uint64_t grain = random.below(2) == 0 ? 1 : disk_sector;
    const std::uint64_t size = (1 + random.below(12'000 / grain)) * grain;
    const bool follows = random.below(2) == 0 && end + size <= contents.size();
    const std::uint64_t address =
        follows ? end : random.below(((contents.size() - size) / grain) + 1) * grain;
    const Access access = accesses.at(random.below(accesses.size()));
    end = address + size;

    unsigned char* const stored = contents.data() + address;
    if (access == Access::write) std::iota(stored, stored + size, static_cast<unsigned char>(step));
    if (access == Access::trim) std::fill_n(stored, size, 0);
    auto& [actual, expected] = actual_and_expected.emplace_back();
    expected.assign(stored, stored + size);
    actual = access == Access::read ? DiskBytes(size, 0xEE) : expected;
    drive.issue({access, address, Bytes(size), random.below(8) == 0}, actual.data());
    drive.wait_until_outstanding(random.below(6));
    if (random.below(4) == 0) DiskBench::pause(random.fraction() * 20);
  }
  drive.wait_until_outstanding(0);
  return static_cast<int>(
      std::count_if(actual_and_expected.begin(), actual_and_expected.end(),
                    [](const auto& pair) { return pair.first != pair.second; }));
}

}  // namespace

TEST_CASE("disk: in any mix on any disk, reads give the last data written and all complete") {
  DiskBench bench;
  Random random(2024);
  std::vector<DrivenDisk*> drives(150);
  for (DrivenDisk*& drive : drives) {
    const DiskSpec spec = round_disk(random_disk_settings(random));
    drive = &bench.add(spec, random.below(4) == 0);
  }
  bench.run([&] {
    for (DrivenDisk* drive : drives) {
      INFO(drive->name());
      CHECK(wrong_reads_in_a_mix(*drive, random) == 0);
      CHECK(drive->completed == 300);
    }
  });
}

TEST_CASE("disk: a stock initiator writes bytes and reads them back, blocking or not") {
  DiskBench bench;
  const DiskSpec spec = round_disk();
  Disk disk("disk", bench.simulation, spec);
  StockDiskInitiator initiator("initiator");
  initiator.socket.bind(disk.host_port.socket);
  bench.run([&] {
    for (const bool blocking : {true, false}) {
      bench.align();
      const double start = to_seconds(bench.simulation.now());
      DiskBytes written(2048);
      std::iota(written.begin(), written.end(), static_cast<unsigned char>(blocking ? 1 : 99));
      CHECK(initiator.transport(tlm::TLM_WRITE_COMMAND, 40 * disk_sector, written, blocking) ==
            tlm::TLM_OK_RESPONSE);
      CHECK(to_seconds(bench.simulation.now()) - start == near(2.2e-3));
      DiskBytes read(2048);
      CHECK(initiator.transport(tlm::TLM_READ_COMMAND, 40 * disk_sector, read, blocking) ==
            tlm::TLM_OK_RESPONSE);
      CHECK(to_seconds(bench.simulation.now()) - start == near(12.21e-3));
      CHECK(read == written);
      CHECK(initiator.transport(tlm::TLM_READ_COMMAND, disk.capacity().value() - 1, read,
                                blocking) == tlm::TLM_ADDRESS_ERROR_RESPONSE);
    }
  });
}

TEST_CASE("disk: addresses past 2 TiB have their own bytes and their own cylinders") {
  DiskBench bench;
  DrivenDisk& drive = bench.add(disk_preset("nearline", {"cache.segments=0"}));
  const std::uint64_t last = drive.disk.capacity().value() - 4096;
  bench.run([&] {
    DiskBytes data(4096, 7);
    drive.issue({Access::write, last, Bytes(4096), true}, data.data());
    drive.wait_until_outstanding(0);
    CHECK(to_seconds(bench.simulation.now()) > 14.5e-3);
    for (const std::uint64_t address : {last % (1ULL << 32U), last % (1ULL << 41U), 0ULL + last}) {
      drive.issue({Access::read, address, Bytes(4096), false}, data.data());
      drive.wait_until_outstanding(0);
      CHECK(data == DiskBytes(4096, address == last ? 7 : 0));
    }
  });
  CHECK(disk::Layout(drive.spec).locate(last / 4096).cylinder > 520'000);
}

}  // namespace nearside::test
