// Scripts with blocks on nodes and messages between them.

#include "tests/support/smartdisk.hpp"

namespace nearside::test {
namespace {

/// Only the links take time worth counting: 250 MB/s, less 26 bytes for each 2,048.
Json on_fast_nodes(const std::string& script, const Arguments& settings = {}) {
  Scratch scratch;
  return smartdisk({"--script", scratch.write("s.spu", script)},
                   Arguments{"network.nic.cycles_per_byte=0", "drive.dram.bandwidth=1PB/s",
                             "host.dram.bandwidth=1PB/s"} +
                       settings);
}

constexpr double ten_megabytes_s = 10e6 * 2074 / 2048 / 250e6;

std::string on_all(const std::string& lines) {
  return "on every drive\n" + lines + "\nend\n";
}

double spent_on(const Json& result, const char* field) {
  return result.at("time_split").at(field).get<double>();
}

}  // namespace

TEST_CASE("distributed scripts: collectives take the time of their messages") {
  const auto transfers = [](const std::string& line) {
    return seconds_of(on_fast_nodes(on_all(line), {"drive.cpu.clock=1THz"})) / ten_megabytes_s;
  };
  CHECK(transfers("net_broadcast loops 1 instructions 10MB from drive 5") == near(3, 0.01));
  CHECK(transfers("net_reduce loops 2 instructions 10MB") == near(6, 0.01));
  CHECK(transfers("net_all_reduce loops 1 instructions 10MB") == near(6, 0.01));
  CHECK(transfers("net_all_to_all loops 1 instructions 10MB") == near(7, 0.01));
  CHECK(transfers(
            "net_send loops 1 instructions 10MB to next 3\nnet_receive loops 1 from previous 3") ==
        near(1, 0.01));
  CHECK(seconds_of(on_fast_nodes(on_all("net_barrier"))) > 0);
}

TEST_CASE("distributed scripts: the host hands out work and collects it") {
  const Json result = on_fast_nodes("net_send loops 1 instructions 10MB to every drive tag 4\n" +
                                    on_all("net_receive loops 1 from host tag 4\n"
                                           "net_send loops 1 instructions 10MB to host") +
                                    "net_receive loops system.nodes from any");
  CHECK(seconds_of(result) == near(16 * ten_megabytes_s, 0.01));
}

TEST_CASE("distributed scripts: each drive works on its own data, and the time is split") {
  const Json result =
      on_fast_nodes(on_all("node_read loops 1 instructions 1MiB\n"
                           "kernel_add loops 100 instructions 1MiB\n"
                           "on drive 2\nnode_mult loops 800 instructions 1MiB\nend\n"
                           "node_write loops 1 instructions 64KiB"),
                    {"system.stripes_in_flight=1"});
  CHECK(result.at("placement") == "drive");
  CHECK(class_total(result, "links from drives", "bytes") == 0);
  CHECK(result.at("requests").at("bytes") == 8 * ((2 << 20) + (64 << 10)));
  const double hundred_a_word_s = 100 * (1 << 18) / 500e6;
  CHECK(figure(result, "drive2.processor.cpu", "busy_s") == near(9 * hundred_a_word_s, 1e-6));
  CHECK(spent_on(result, "compute_s") == near(2 * hundred_a_word_s, 1e-6));
  const Json& requests = result.at("requests");
  CHECK(spent_on(result, "io_s") ==
        near(requests.at("mean_s").get<double>() * requests.at("count").get<double>() / 8, 1e-6));
  CHECK(spent_on(result, "communication_s") == 0);
  CHECK(spent_on(result, "compute_s") + spent_on(result, "io_s") + spent_on(result, "idle_s") ==
        near(seconds_of(result)));
}

TEST_CASE(
    "distributed scripts: a message counts as communication at both ends, and waiting does not") {
  const Json result = on_fast_nodes(on_all("on drive 0\nnode_add loops 500 instructions "
                                           "4MB\nnet_send loops 1 instructions 10MB to next\nend\n"
                                           "on drive 1\nnet_receive loops 1 from drive 0\nend"),
                                    {"drive.count=2"});
  CHECK(spent_on(result, "communication_s") == near(ten_megabytes_s, 0.01));
  CHECK(spent_on(result, "idle_s") == near(0.5, 1e-6));
}

TEST_CASE(
    "distributed scripts: an unanswered receive or an unreceived message ends with status 1") {
  Scratch scratch;
  const auto failure = [&scratch](const std::string& script) {
    const Outcome outcome =
        scratch.nearside({"smartdisk", "--script", scratch.write("s.spu", script)});
    CHECK(outcome.status == 1);
    return outcome.err;
  };
  CHECK_THAT(failure(on_all("net_receive loops 1 from next tag 9")),
             Contains("drive7.processor waits for a message from drive0.processor with tag 9"));
  CHECK_THAT(failure("net_send loops 1 instructions 8 to drive 3"),
             Contains("drive3.processor did not receive what host sent it with tag 0"));
}

TEST_CASE("distributed scripts: mistakes are refused with their place") {
  Scratch scratch;
  const auto refusal = [&scratch](const std::string& script) {
    return scratch.refusal({"smartdisk", "--script", scratch.write("s.spu", script)});
  };
  CHECK_THAT(refusal("net_barrier"), Contains("s.spu:1:1: error: every node must take part"));
  CHECK_THAT(refusal(on_all("on drive 1\nnet_barrier\nend")),
             Contains("s.spu:3:1: error: every node must"));
  CHECK_THAT(refusal(on_all("net_send loops 1 instructions 1 to drive 8")),
             Contains("there is no drive 8"));
  CHECK_THAT(refusal(on_all("net_send loops 1 instructions 1 to drive")),
             Contains("the node's number"));
  CHECK_THAT(refusal(on_all("net_reduce loops 1 instructions 1 to host")),
             Contains("the root must be"));
  CHECK_THAT(refusal(on_all("host_dram_add loops 1 instructions 1")),
             Contains("has its own place"));
  CHECK_THAT(refusal(on_all(on_all("net_barrier"))), Contains("can only pick one"));
  CHECK_THAT(refusal("on every coproc\nnet_barrier\nend"), Contains("node, host or drive"));
  CHECK_THAT(refusal("on every drive\nnet_barrier"),
             Contains("the 'on' block from line 1 is never closed"));
}

}  // namespace nearside::test
