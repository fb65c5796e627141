#include <deque>

#include "models/builder/system_config.hpp"
#include "models/ssd/ssd.hpp"
#include "tests/support/support.hpp"

namespace nearside::test {
namespace {

/// Sends reads straight to a package, and notes the order in which they end.
struct Commander : sc_core::sc_module {
  struct Read {
    Commander* commander;
    std::uint32_t die;

    void send() {
      Payload& payload = commander->pool.take(tlm::TLM_READ_COMMAND, 0, Bytes(4096));
      extension<NandFields>(payload) = {NandCommand::read, die, false};
      commander->port.send_and_release(payload, then<&Read::done>(this));
    }
    void done() const { commander->ends.emplace_back(die, sc_core::sc_time_stamp().value()); }
  };

  Commander(const sc_core::sc_module_name& name, Simulation& simulation)
      : sc_module(name), port(simulation, "port") {}

  InitiatorPort port;
  PayloadPool pool;
  std::vector<std::pair<std::uint32_t, std::uint64_t>> ends;
};

}  // namespace

TEST_CASE("geometry: pages go to channels first, then packages, dies and planes") {
  const Geometry geometry{3, 2, 4, 2, 5, 7, Bytes(4096)};
  const FtlLayout layout(geometry, {});
  std::uint64_t page = 0;
  for (std::uint32_t row = 0; row < 2; ++row) {
    for (std::uint32_t plane = 0; plane < 2; ++plane) {
      for (std::uint32_t die = 0; die < 4; ++die) {
        for (const auto& [position, channel] :
             {std::pair{0U, 0U}, {0, 1}, {0, 2}, {1, 0}, {1, 1}, {1, 2}}) {
          const PageAddress address = layout.address(layout.host_page(page++).region, row);
          const bool right = address.package == geometry.package_index(channel, position) &&
                             address.die == die && address.plane == plane && address.row == row;
          CHECK(right);
        }
      }
    }
  }
}

TEST_CASE("allocation: a remainder spreads over the channels before a second die") {
  const Json result = Scratch().script("ssd_nand_read loops 1 instructions (32 + 10) * 4KiB",
                                       {"ssd.channels=4", "ssd.packages=2", "ssd.dies=2"});
  const auto pages = [&result](const char* die) { return figure(result, die, "bytes") / 4096; };
  CHECK(pages("ssd.channel3.package1.die0") == 3);
  CHECK(pages("ssd.channel1.package0.die1") == 3);
  CHECK(pages("ssd.channel2.package0.die1") == 2);
  CHECK(pages("ssd.channel0.package1.die1") == 2);
}

TEST_CASE("die queue: a batch has one row, one route and different planes") {
  const Route to_host{{Place::Kind::flash, 0}, {Place::Kind::host, 0}, false};
  const Route to_controller{{Place::Kind::flash, 0}, {Place::Kind::controller, 0}, false};
  DieQueue queue;
  std::deque<Piece> pieces;
  const auto push = [&](const Route& route, std::uint32_t plane, std::uint32_t row) {
    queue.push(
        pieces.emplace_back(Piece{nullptr, route, Bytes(pieces.size()), {0, 0, plane, row}, {}}));
  };
  push(to_host, 0, 5);
  push(to_host, 1, 6);
  push(to_host, 0, 5);
  push(to_controller, 1, 5);
  push(to_host, 1, 5);
  std::string batches;
  for (std::vector<Piece*> batch; !queue.empty(); batches += ' ') {
    queue.take_batch(4, false, batch);
    for (const Piece* piece : batch) batches += std::to_string(piece->size.value());
  }
  CHECK(batches == "04 1 2 3 ");
}

TEST_CASE("package: a contended NAND bus serves dies in the order they asked") {
  const SystemSpec spec = load_system("spu", {"ssd.channels=1", "ssd.dies=6"});
  Simulation simulation;
  Channel channel("channel", simulation, spec.ssd, nullptr, 0);
  Commander commander("commander", simulation);
  commander.port.socket.bind(channel.packages().front().port.socket);
  // They finish sensing 1 us apart, so all but the first find the bus taken.
  std::deque<Commander::Read> reads;
  std::vector<std::pair<std::uint32_t, std::uint64_t>> expected;
  for (const std::uint32_t die : {4U, 0U, 5U, 2U, 1U, 3U}) {
    const Duration start = Duration(1'000'000) * reads.size();
    reads.push_back({&commander, die});
    simulation.agenda().after(start, then<&Commander::Read::send>(&reads.back()));
    expected.emplace_back(die, 35'000'000 + (10'240'000 * reads.size()));
  }
  simulation.run();
  simulation.check_books();
  CHECK(commander.ends == expected);
}

}  // namespace nearside::test
