// Several hosts, their switch, the fabric of the drives' switches, and buffer nodes.

#include "models/net/topology.hpp"
#include "platform/sim/bottleneck.hpp"
#include "tests/models/net/bench.hpp"

namespace nearside::test {
namespace {

constexpr double goodput_of_a_gigabit = NetworkBench::goodput;

/// The bytes a second that arrive while each of 60 drives sends 4 MB to one of 12 hosts at 10 Gb/s.
double rate_out_of_enclosure(NetworkBench& bench) {
  constexpr std::uint64_t size = 4'000'000;
  for (int drive = 0; drive < 60; ++drive) bench.send(drive_at(drive), host_at(drive % 12), size);
  return 60 * size / bench.run();
}

Arguments enclosure_with(Arguments settings) {
  settings.insert(settings.end(),
                  {"drive.count=60", "host.count=12", "network.switch.ports=60",
                   "network.uplink.bandwidth=10Gb/s", "network.host_link.bandwidth=10Gb/s"});
  return settings;
}

/// Eight drives, in that `layout`, and eight hosts all send at once.
void check_gateway_is_shared(const std::string& layout) {
  NetworkBench bench({"drive.count=8", "host.count=8", layout, "network.uplink.bandwidth=10Gb/s",
                      "network.gateway=true", "network.router.bandwidth=1.5Gb/s"});
  for (int node = 0; node < 8; ++node) {
    bench.send(drive_at(node), host_at(node), 4'000'000);
    bench.send(host_at(node), drive_at(node), 4'000'000);
  }
  CHECK(16 * 4e6 / bench.run() == near(1.5 * goodput_of_a_gigabit, 0.01));
  CHECK(find_bottleneck(bench.simulation, Interval::so_far(bench.simulation))
            .component->component()
            .name == "network.router.fabric");
}

}  // namespace

TEST_CASE("testbed: a frame takes its links and switches between any two kinds of node") {
  NetworkBench bench({"host.count=3", "buffer.count=2", "network.switch.ports=4"});
  const auto over = [](int links) {
    return near((links * (NetworkBench::frame_on_wire / NetworkBench::link_rate +
                          NetworkBench::link_latency)) +
                ((links - 1) * NetworkBench::switch_latency));
  };
  const NodeId buffer = Machine::buffer_node(1);
  CHECK(bench.latency(host_at(2), host_at(1), 1460) == over(2));
  CHECK(bench.latency(host_at(1), buffer, 1460) == over(2));
  CHECK(bench.latency(buffer, drive_at(0), 1460) == over(3));
  CHECK(bench.latency(drive_at(7), buffer, 1460) == over(3));
  CHECK(bench.latency(drive_at(5), host_at(2), 1460) == over(3));
  CHECK(bench.latency(drive_at(5), drive_at(0), 1460) == over(4));
  CHECK(bench.bytes("network.host_switch.to_host0") == 0);
  CHECK(bench.bytes("network.host_switch.to_host1") == 1538);
  CHECK(bench.bytes("network.host_switch.to_host2") == 1538);
  CHECK(bench.bytes("network.host_switch.to_buffer0") == 0);
  CHECK(bench.bytes("network.host_switch.to_buffer1") == 1538 + 1538);
  CHECK(bench.system.host_link_bytes() == Bytes(1460) * 4);
}

TEST_CASE("testbed: with groups of drives, the hosts and buffer nodes are at the router") {
  NetworkBench bench({"host.count=2", "buffer.count=1", "drive.groups=[4,4]"});
  bench.send(drive_at(1), host_at(1), 1460);
  bench.send(drive_at(6), Machine::buffer_node(0), 1460);
  bench.run();
  CHECK(bench.bytes("network.router.to_host1") == 1538);
  CHECK(bench.bytes("network.router.to_buffer0") == 1538);
}

TEST_CASE("testbed: the host switch joins the enclosures, or the last level that is asked for") {
  SwitchedSpec spec;
  spec.switch_ports = 4;
  spec.has_host_switch = true;
  CHECK(net::plan_topology(spec, {3}).size() == 1 + 1);
  CHECK(net::plan_topology(spec, {40}).back().children.size() == 10);
  spec.tree = {4, 2};
  CHECK(net::plan_topology(spec, {16}).size() == 4 + 2 + 1);
}

TEST_CASE("testbed: each host has a link of its own") {
  NetworkBench bench({"host.count=4", "network.uplink.bandwidth=10Gb/s"});
  for (int drive = 0; drive < 8; ++drive)
    bench.send(drive_at(drive), host_at(drive % 4), 4'000'000);
  CHECK(8 * 4e6 / bench.run() == near(4 * goodput_of_a_gigabit, 0.01));
}

TEST_CASE("testbed: four uplinks side by side carry four times as much as one, upward") {
  NetworkBench bench(enclosure_with({"network.uplink.count=4"}));
  CHECK(rate_out_of_enclosure(bench) == near(40 * goodput_of_a_gigabit, 0.01));
}

TEST_CASE("testbed: four uplinks side by side carry four times as much as one, downward") {
  NetworkBench bench(enclosure_with({"network.uplink.count=4"}));
  for (int drive = 0; drive < 60; ++drive)
    bench.send(host_at(drive % 12), drive_at(drive), 4'000'000);
  CHECK(60 * 4e6 / bench.run() == near(40 * goodput_of_a_gigabit, 0.01));
}

TEST_CASE("testbed: with uplinks to spare, the drives' links are the bound") {
  NetworkBench bench(enclosure_with({"network.uplink.count=8"}));
  CHECK(rate_out_of_enclosure(bench) == near(60 * goodput_of_a_gigabit, 0.01));
  CHECK_THROWS(bench.monitor("network.switch0.fabric"));
}

TEST_CASE("testbed: a fabric is the bound if it is slower than the uplinks") {
  NetworkBench bench(enclosure_with({"network.uplink.count=4", "network.switch.bandwidth=25Gb/s"}));
  CHECK(rate_out_of_enclosure(bench) == near(25 * goodput_of_a_gigabit, 0.01));
  CHECK(find_bottleneck(bench.simulation, Interval::so_far(bench.simulation))
            .component->component()
            .name == "network.switch0.fabric");
  CHECK_THROWS(bench.monitor("network.host_switch.fabric"));
}

TEST_CASE("gateway: a frame to a drive crosses the router, and one to a buffer node does not") {
  NetworkBench bench({"buffer.count=1", "network.gateway=true"});
  const double link =
      (NetworkBench::frame_on_wire / NetworkBench::link_rate) + NetworkBench::link_latency;
  CHECK(bench.latency(host_at(0), drive_at(0), 1460) ==
        near((4 * link) + (2 * NetworkBench::switch_latency) + NetworkBench::router_latency));
  CHECK(bench.latency(host_at(0), Machine::buffer_node(0), 1460) ==
        near((2 * link) + NetworkBench::switch_latency));
}

TEST_CASE("gateway: both directions and all switches share the router's bandwidth") {
  check_gateway_is_shared("network.switch.ports=4");
}

TEST_CASE("gateway: it is the router of several groups") {
  check_gateway_is_shared("drive.groups=[5, 3]");
}

TEST_CASE("testbed: traffic between drives shares the fabric, which a frame crosses as a link") {
  NetworkBench bench({"network.switch.bandwidth=2Gb/s"});
  CHECK(bench.latency(drive_at(0), drive_at(1), 1460) ==
        near((2.5 * 1538 / NetworkBench::link_rate) + (2 * NetworkBench::link_latency) +
             NetworkBench::switch_latency));
  for (int drive = 0; drive < 8; ++drive)
    bench.send(drive_at(drive), drive_at(drive ^ 1), 4'000'000);
  CHECK(8 * 4e6 / bench.run() == near(2 * goodput_of_a_gigabit, 0.01));
}

TEST_CASE("testbed: a program reaches every host, and the tier is the first alone") {
  NetworkBench bench({"host.count=3"});
  int in_tier = 0;
  bench.run([&](Context& host) {
    host.on_each(Placement::host, [&](Context&) { ++in_tier; });
    host.on(host_at(2), [](Context& third) {
      issue(third, {Access::read, 0, Bytes(4096)});
      third.send(client, {7, Bytes(1000), {}, {}});
    });
    CHECK(host.receive(7).sender == host_at(2));
  });
  CHECK(in_tier == 1);
  CHECK(bench.bytes("network.host_switch.to_host2") == 4096 + 64 + (3 * 78));
  CHECK(bench.bytes("network.host_switch.to_host0") == 1000 + 78);
  CHECK(bench.bytes("network.host1.link") == 0);
}

TEST_CASE("buffer nodes: their requests go to their own disk, and they are in no tier") {
  NetworkBench bench({"buffer.count=2", "system.distribution=partial"});
  const Machine& machine = bench.system.machine();
  constexpr Bytes size{1 << 20};
  int drives = 0;
  bench.run([&](Context& host) {
    host.on_each(Placement::drive, [&](Context&) { ++drives; });
    host.on(Machine::buffer_node(1), [&](Context& buffer) {
      issue(buffer, {Access::write, 0, size, true});
      issue(buffer, {Access::write, (machine.buffers.capacity - size).value(), size, true});
      buffer.write({100, size});
      issue(buffer, {Access::flush, 0, {}});
      buffer.transfer(drive_at(3), Bytes(1460));
    });
  });
  CHECK(drives == 8);
  CHECK(bench.bytes("buffer1.disk.mechanism") == 3 * size.value());
  CHECK(bench.system.disk_counts().value_or(DiskCounts()).bytes_written == size * 3);
  CHECK(bench.bytes("network.buffer1.link") == 1538);
  CHECK(bench.system.host_link_bytes() == Bytes());
  CHECK(bench.monitor("buffer1.disk.mechanism").component().group == "buffer disk mechanisms");
}

TEST_CASE(
    "buffer nodes: they are like the drives, or like a preset or file, but for their own keys") {
  const auto buffers = [](Arguments settings) {
    settings.insert(settings.end(),
                    {"buffer.count=2", "drive.cpu.clock=123MHz", "drive.base_power=7W"});
    return load_system("smartdisk", settings).buffers;
  };
  CHECK(buffers({}).node.processor.clock.value() == 123e6);
  CHECK(buffers({}).base_power == Power(7));
  CHECK(buffers({}).disk.capacity() == load_system("smartdisk").disk.capacity());
  const BufferSpec kinetic = buffers({"buffer.like=kinetic", "buffer.cpu.cores=3"});
  CHECK(kinetic.node.processor.clock.value() == 1e9);
  CHECK(kinetic.node.processor.cores == 3);
  CHECK(kinetic.base_power == Power());
  CHECK(kinetic.disk.capacity() == load_system("kinetic").disk.capacity());

  Scratch scratch;
  scratch.write("node.toml", "drive.dram.capacity = {value = '3GiB', source = 'datasheet'}\n");
  const Json result = scratch.workload("knn", {"buffer.count=1", "buffer.like=node.toml"},
                                       {"--config", "smartdisk", "--files-read", "read.txt"});
  CHECK_THAT(scratch.read("read.txt"), Contains("node.toml"));
  CHECK(result.at("config").at("buffer").at("dram").at("capacity") == "3GiB");
  CHECK(result.at("sources").at("buffer.dram.capacity") == "datasheet");
  CHECK(result.at("config").at("network").at("host_switch") == true);
}

TEST_CASE("testbed: programs have the memory that the system does not keep") {
  const Machine machine =
      load_system("smartdisk", {"host.dram.capacity=4GiB", "host.dram.reserved=1GiB",
                                "drive.dram.capacity=64MiB", "drive.dram.reserved=24MiB",
                                "buffer.count=1", "buffer.dram.capacity=100MiB"})
          .machine();
  CHECK(machine.memory_of(client) == Bytes(3ULL << 30U));
  CHECK(machine.find(Placement::drive)->program_memory == Bytes(40 << 20));
  CHECK(machine.memory_of(Machine::buffer_node(0)) == Bytes(76 << 20));
}

TEST_CASE("testbed: what cannot be built is refused with the place and the cause") {
  struct Case {
    std::string system;
    Arguments settings;
    std::string cause;
  };
  for (const Case& each : std::vector<Case>{
           {"spu",
            {"host.count=2"},
            "--set host.count=2: error: several hosts need network.model=switched"},
           {"midas", {"buffer.count=1"}, "buffer nodes need network.model=switched"},
           {"midas", {"network.host_switch=true"}, "a divided network has no frames, switches"},
           {"smartdisk", {"host.count=0"}, "host.count: '0' is out of range"},
           {"spu", {"buffer.count=-1"}, "buffer.count: '-1'"},
           {"smartdisk",
            {"host.count=2", "network.host_switch=false"},
            "need a switch of their own"},
           {"smartdisk", {"buffer.cpu.cores=2"}, "this system has no buffer nodes"},
           {"smartdisk", {"buffer.count=1", "buffer.like=kinetik"}, "did you mean 'kinetic'"},
           {"smartdisk",
            {"buffer.count=1", "buffer.like=970pro"},
            "describes no drive with a disk"},
           {"smartdisk",
            {"buffer.count=1", "buffer.disk.capacity=1PB"},
            "--set buffer.disk.capacity=1PB: error: the zones hold"},
           {"smartdisk",
            {"buffer.count=1", "buffer.dram.reserved=1TiB"},
            "leaves programs nothing"},
           {"spu",
            {"host.dram.reserved=16GiB"},
            "--set host.dram.reserved=16GiB: error: host.dram.reserved is 16 GiB, which leaves "
            "programs nothing"},
           {"spu-ethernet", {"buffer.count=1"}, "name a drive of disks with buffer.like"}}) {
    CHECK_THAT(refusal_of_system(each.system, each.settings), Contains(each.cause));
  }
}

}  // namespace nearside::test
