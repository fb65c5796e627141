#include <algorithm>
#include <deque>

#include "models/builder/system_config.hpp"
#include "models/disk/disk.hpp"
#include "models/drive/ssd_drive.hpp"
#include "models/volume/block_protocol.hpp"
#include "models/volume/raid0.hpp"
#include "platform/core/random.hpp"
#include "tests/support/support.hpp"

namespace nearside::test {
namespace {

constexpr std::uint64_t raid_chunk = 64;
constexpr std::uint64_t member_size = 1000;
constexpr std::uint32_t raid_members = 3;
constexpr std::uint64_t array_size = 15 * raid_chunk * raid_members;

/// A device that keeps its bytes in the open. Member i takes i + 1 nanoseconds over a request.
struct PlainMember {
  PlainMember(Simulation& simulation, std::uint32_t index)
      : port(simulation, ("member" + std::to_string(index)).c_str(),
             [this, &simulation, index](Request& request) {
               if (is_broken) {
                 request.refuse(tlm::TLM_GENERIC_ERROR_RESPONSE);
                 return;
               }
               serve(request.payload());
               simulation.agenda().after(Duration(1000) * (index + 1),
                                         then<&Request::complete>(&request));
             }) {}

  void serve(const Payload& payload) {
    const BlockRequest request = block_request_in(payload);
    REQUIRE(request.address + request.size.value() <= member_size);
    unsigned char* const place = &bytes.at(request.address);
    const std::uint64_t length = request.size.value();
    if (request.access == Access::read) std::copy_n(place, length, payload.get_data_ptr());
    if (request.access == Access::write) std::copy_n(payload.get_data_ptr(), length, place);
    if (request.access == Access::trim) std::fill_n(place, length, 0);
    if (request.access == Access::flush) ++flushes;
  }

  TargetPort port;
  std::vector<unsigned char> bytes = std::vector<unsigned char>(member_size);
  int flushes = 0;
  bool is_broken = false;
};

struct RaidBench : sc_core::sc_module {
  RaidBench(const sc_core::sc_module_name& name, Simulation& shared)
      : sc_module(name),
        simulation(shared),
        host(simulation, "host"),
        array("array", simulation, {raid_members, Bytes(raid_chunk)}, Bytes(member_size)) {
    host.socket.bind(array.host_port.socket);
    for (std::uint32_t index = 0; index < raid_members; ++index) {
      array.member_socket(index).bind(members.emplace_back(simulation, index).port.socket);
    }
  }

  /// Runs one request to its end.
  tlm::tlm_response_status send(Access access, std::uint64_t address,
                                std::vector<unsigned char>& data) {
    tlm::tlm_command command =
        access == Access::read ? tlm::TLM_READ_COMMAND : tlm::TLM_IGNORE_COMMAND;
    if (access == Access::write) command = tlm::TLM_WRITE_COMMAND;
    Payload& payload = payloads.take(command, address, Bytes(data.size()));
    payload.set_data_ptr(data.data());
    extension<BlockFields>(payload).access = access;
    extension<BlockFields>(payload).only_drive = only_drive;
    host.send(payload, then<&RaidBench::answered>(this));
    simulation.run();
    const tlm::tlm_response_status status = payload.get_response_status();
    payload.release();
    return status;
  }

  void answered() { ++answers; }

  Simulation& simulation;
  PayloadPool payloads;
  InitiatorPort host;
  Raid0 array;
  std::deque<PlainMember> members;
  std::optional<std::uint32_t> only_drive;
  int answers = 0;
};

}  // namespace

TEST_CASE("raid: after any writes and trims, each byte reads back and lies where RAID-0 puts it") {
  Simulation simulation;
  RaidBench bench("bench", simulation);
  REQUIRE(bench.array.capacity() == Bytes(array_size));
  std::vector<unsigned char> expected(array_size);
  Random random(4);
  for (int turn = 0; turn < 2000; ++turn) {
    const std::uint64_t address = random.below(array_size);
    std::vector<unsigned char> data(
        1 + random.below(std::min<std::uint64_t>(array_size - address, 500)));
    const Access access =
        std::array{Access::read, Access::write, Access::write, Access::trim}.at(random.below(4));
    if (access == Access::write) {
      for (unsigned char& byte : data) byte = static_cast<unsigned char>(random.below(256));
    }
    REQUIRE(bench.send(access, address, data) == tlm::TLM_OK_RESPONSE);
    if (access == Access::read) REQUIRE(std::equal(data.begin(), data.end(), &expected[address]));
    std::copy(data.begin(), data.end(), &expected[address]);
  }
  for (std::uint64_t address = 0; address < array_size; ++address) {
    const std::uint64_t chunk = address / raid_chunk;
    const std::uint64_t place = (chunk / raid_members * raid_chunk) + (address % raid_chunk);
    REQUIRE(bench.members[chunk % raid_members].bytes[place] == expected[address]);
  }
  CHECK(bench.answers == 2000);
  simulation.check_books();
}

TEST_CASE("raid: a request ends with its slowest member, and fails if one does") {
  Simulation simulation;
  RaidBench bench("bench", simulation);
  std::vector<unsigned char> data(2 * raid_chunk);
  std::vector<unsigned char> none;
  bench.send(Access::read, 0, data);
  CHECK(simulation.now() == Duration(2000));
  bench.send(Access::flush, 0, none);
  CHECK(simulation.now() == Duration(5000));
  for (const PlainMember& member : bench.members) CHECK(member.flushes == 1);
  bench.only_drive = raid_members;
  CHECK(bench.send(Access::flush, 0, none) == tlm::TLM_ADDRESS_ERROR_RESPONSE);
  bench.only_drive.reset();
  CHECK(bench.send(Access::read, array_size - 1, data) == tlm::TLM_ADDRESS_ERROR_RESPONSE);
  bench.members[1].is_broken = true;
  CHECK(bench.send(Access::read, 0, data) == tlm::TLM_GENERIC_ERROR_RESPONSE);
}

TEST_CASE("as a library: a drive or an array that cannot be built says why") {
  const SystemSpec with_disk = load_system("nearline");
  const SystemSpec with_ssd = load_system("970pro");
  Simulation simulation;
  CHECK_THROWS_WITH(Ssd("first", simulation, with_disk.ssd, with_disk.controller),
                    Contains("first: error: the system has no SSD"));
  CHECK_THROWS_WITH(Disk("second", simulation, with_ssd.disk), Contains("has no disk"));
  CHECK_THROWS_WITH(Raid0("third", simulation, {2, Bytes(0)}, Bytes(100)), Contains("a chunk"));
  CHECK_THROWS_WITH(Raid0("fourth", simulation, {2, Bytes(1)}, Bytes(100)).member_socket(2),
                    Contains("fourth: error: there is no member 2"));
  CHECK_THROWS_WITH(load_system("nearlin"),
                    Contains("load_system: error: there is no preset") && Contains("'nearline'?"));
  CHECK(load_system("smartssd", {"drive.like=970PRO"}).ssd.capacity() == with_ssd.ssd.capacity());
  CHECK(SsdDrive(simulation, with_ssd, "0").ssd().name() == std::string("ssd0"));
}

}  // namespace nearside::test
