#include "platform/api/waiting.hpp"
#include "tests/apps/keyvalue/server_bench.hpp"

namespace nearside::test::servers {
namespace {

/// An operation of a drive takes a nanosecond, and a NIC needs none.
const Arguments plain_hardware{"drive.count=2",
                               "drive.cpu.clock=1GHz",
                               "drive.cpu.cpi.other=1",
                               "drive.dram.bandwidth=10TB/s",
                               "host.dram.bandwidth=10TB/s",
                               "network.model=divided",
                               "network.host_link.bandwidth=100MB/s",
                               "network.drive_link.bandwidth=100MB/s",
                               "network.latency=200us",
                               "network.header_size=1B",
                               "network.nic.cycles_per_message=0",
                               "network.nic.cycles_per_byte=0"};

/// Only the service computes.
const Arguments plain_costs{"store.operations.write=0",        "store.operations.search=0",
                            "store.operations.entry=0",        "store.operations.copied_byte=0",
                            "store.operations.checked_byte=0", "service.operations.request=1e6",
                            "service.operations.byte=10",      "service.operations.peer_byte=30",
                            "service.operations.hmac_block=0"};

/// Of a frame with these bytes besides its header of 9 and its envelope of 64.
double crossing(double bytes) {
  return ((1 + 9 + 64 + bytes) / 100e6) + 200e-6;
}

}  // namespace

TEST_CASE("server: a request takes two crossings of the network and its operations") {
  Bench bench(plain_hardware);
  bench.run([&](Context& host) {
    kv::Cluster& cluster = bench.new_cluster(host, plain_costs);
    const Client client(host, cluster);
    const double key = 4 + 3;
    const double work = 1e-3 + (50'000 * 10e-9);
    CHECK(seconds_taken(host, [&] { client.must(put("key", {Bytes(50'000)})); }) ==
          near(crossing(key + 50'000) + work + crossing(0), 1e-4));
    CHECK(seconds_taken(host, [&] { client.must(command(Command::get, "key")); }) ==
          near(crossing(key) + work + crossing(key + 50'000), 1e-4));
    CHECK(seconds_taken(host, [&] { client.must(command(Command::get_metadata, "key")); }) ==
          near(crossing(key) + 1e-3 + crossing(key), 1e-4));

    host.on({Placement::drive, 0}, [&](Context& drive) {
      const Client local(drive, cluster);
      CHECK(seconds_taken(drive, [&] { local.must(command(Command::get, "key")); }) ==
            near(work, 1e-4));
    });
  });
}

TEST_CASE("server: both ends pay for the HMAC of each message, but not of its value") {
  Bench bench(plain_hardware + Arguments{"host.clock=2GHz", "host.cpi.other=1"});
  bench.run([&](Context& host) {
    const auto put_seconds = [&](const char* cost, std::size_t key, std::uint64_t value) {
      const Client client(host, bench.new_cluster(host, plain_costs + Arguments{cost}));
      return seconds_taken(host, [&] { client.must(put(std::string(key, 'k'), {Bytes(value)})); });
    };
    // By RFC 2104 and SHA-1's padding: a message of 64 + 4 + 51 bytes fills two blocks, and its two
    // keys and the inner digest take three more. The reply of 64 bytes takes five in all.
    for (const auto& [key, blocks] : {std::pair{51U, 10}, {52U, 11}, {4096U, 74}}) {
      for (const std::uint64_t value : {10U, 50'000U}) {
        CHECK(put_seconds("service.operations.hmac_block=1e5", key, value) -
                  put_seconds("service.operations.hmac_block=0", key, value) ==
              near(blocks * 1e5 * (1e-9 + 0.5e-9), 1e-4));
      }
    }
  });
}

TEST_CASE("server: its workers set the rate of requests") {
  Bench bench(plain_hardware + Arguments{"drive.cpu.cores=4"});
  bench.run([&](Context& host) {
    for (const auto& [workers, at_once] : {std::pair{"1", 1}, {"2", 2}, {"auto", 4}, {"8", 4}}) {
      const Client client(
          host, bench.new_cluster(
                    host, plain_costs + Arguments{std::string("service.workers=") + workers}));
      int left = 1000;
      const double time = seconds_taken(host, [&] {
        keep_in_flight(host, 30, [&](Context& own) {
          return left-- > 0 &&
                 client.call(own, command(Command::get, "a")).status == Status::not_found;
        });
      });
      CHECK(time == near(1000 * 1e-3 / at_once, 0.01));
    }
  });
}

TEST_CASE("server: a P2P copy goes at the rate of its initiator's core") {
  Bench bench(plain_hardware);
  bench.run([&](Context& host) {
    for (const Command kind : {Command::p2p_get, Command::p2p_put}) {
      for (const std::uint64_t size : {1000, 100'000}) {
        kv::Cluster& cluster = bench.new_cluster(host, plain_costs);
        const Client initiator(host, cluster, 0);
        const Client source(host, cluster, kind == Command::p2p_get ? 1 : 0);
        Arguments keys;
        for (int i = 0; i < 200; ++i)
          source.must(put(keys.emplace_back(std::to_string(i)), {Bytes(size)}));
        CHECK(seconds_taken(host, [&] { initiator.must(p2p(kind, 1, keys)); }) ==
              near(200 * (2e-3 + (static_cast<double>(size) * 40e-9)), 0.03));
      }
    }
  });
}

TEST_CASE("server: with many workers, requests for one key keep their order") {
  Bench bench(plain_hardware + Arguments{"drive.cpu.cores=4"});
  bench.run([&](Context& host) {
    const Client client(host,
                        bench.new_cluster(host, plain_costs + Arguments{"service.workers=4"}));
    const std::vector<Reply> replies = client.all(
        {put("a", {Bytes(1'000'000)}), put("a", {Bytes(1)}), command(Command::get, "a")});
    CHECK(replies.back().item.value.size.value() == 1);
    CHECK(client(command(Command::get, "a")).item.value.size.value() == 1);

    const Request erase = command(Command::instant_erase);
    CHECK(count_of(client.all({put("b", {Bytes(1'000'000)}), erase, erase}), Status::success) == 3);
    CHECK(client.keys().empty());
  });
}

}  // namespace nearside::test::servers
