#include "tests/support/io_run.hpp"

namespace nearside::test {
namespace {

/// One setting a line, from line 3 on.
std::string device_file(const std::vector<std::pair<std::string, std::string>>& settings) {
  std::string text = "<Execution_Parameter_Set>\n<Device_Parameter_Set>\n";
  for (const auto& [name, value] : settings) text += fmt::format("<{0}>{1}</{0}>\n", name, value);
  return text + "</Device_Parameter_Set>\n</Execution_Parameter_Set>\n";
}

std::string imported_ssd(Scratch& scratch, const std::string& path) {
  const Outcome outcome = scratch.nearside({"import", "mqsim", path});
  INFO(outcome.err);
  REQUIRE(outcome.status == 0);
  return scratch.write("device.toml", outcome.out);
}

}  // namespace

TEST_CASE("import mqsim: the large device gives MQSim's figures") {
  const auto data = data_folder();
  if (!data) return;
  Scratch scratch;
  const std::string device = imported_ssd(scratch, *data / "ssd/mqsim-512g.xml");
  const auto iops = [&](Arguments settings) {
    settings.insert(settings.begin(), {"iodepth=32", "number_ios=20000"});
    return request_figure(run_io(scratch, device, settings), "iops");
  };
  CHECK(request_figure(run_io(scratch, device, {"rw=randread"}), "mean_s") == near(88.9e-6, 0.05));
  CHECK(iops({"rw=randread"}) == near(191942, 0.15));
  CHECK(iops({"rw=randwrite", "ssd.fill=0"}) == near(39984, 0.15));
  CHECK(iops({"rw=read", "bs=128k", "number_ios=3000"}) == near(14675, 0.15));
}

TEST_CASE("import mqsim: the small device settles at MQSim's write amplification") {
  const auto data = data_folder();
  if (!data) return;
  Scratch scratch;
  const Json result = run_io(scratch, imported_ssd(scratch, *data / "ssd/mqsim-small.xml"),
                             {"rw=randwrite", "number_ios=500000", "ssd.write_buffer=0B"});
  CHECK(flash_figure(result, "write_amplification") == near(2.5, 0.1));
}

TEST_CASE("import mqsim: what is left out takes MQSim's default, and the unknown is listed") {
  Scratch scratch;
  scratch.write("a \"b\".xml", device_file({{"Flash_Technology", " tlc "},
                                            {"Page_Read_Latency_MSB", "150000"},
                                            {"Ideal_Mapping_Table", "TRUE"},
                                            {"Channel_Transfer_Rate", "500"},
                                            {"Plane_Allocation_Scheme", "PDWC"},
                                            {"Of_A_Fork", "x\n[ssd]"}}));
  const std::string device = imported_ssd(scratch, "a \"b\".xml");
  CHECK_THAT(read_file(device),
             Contains("Of_A_Fork = x [ssd]") && Contains("PDWC  (CWDP is used)"));
  // The pages take 75, 75 and 150 us, and the link carries 1.6 GB/s with its framing.
  CHECK(request_figure(run_io(scratch, device, {"rw=randread"}), "mean_s") ==
        near(100e-6 + 0.29e-6 + (4096 / 500e6) + ((4096 + 80) * 156.0 / 128 / 1.6e9), 0.02));
}

TEST_CASE("import mqsim: bad files are refused with the place and the cause") {
  Scratch scratch;
  const auto refusal = [&scratch](const std::string& text) {
    return scratch.refusal({"import", "mqsim", scratch.write("d.xml", text)});
  };
  CHECK_THAT(refusal(device_file({{"Seed", "1"}, {"Die_No_Per_Chip", "two"}})),
             Contains("d.xml:4:18") && Contains("expected a number from 1 to 256, not 'two'"));
  CHECK_THAT(refusal(device_file({{"Overprovisioning_Ratio", "0.03"}})),
             Contains("d.xml:3:") && Contains("too little spare"));
  CHECK_THAT(refusal("<a><Device_Parameter_Set>\n<Die_No_Per_Chip>2</Die_No_Per_Chip>\n"
                     "<Die_No_Per_Chip>0</Die_No_Per_Chip></Device_Parameter_Set></a>"),
             Contains("d.xml:3:18") && Contains("not '0'"));
  CHECK_THAT(refusal(device_file({{"Flash_Technology", "QLC"}})), Contains("MLC, SLC or TLC"));
  CHECK_THAT(refusal(device_file({{"Page_Capacity", "1000"}})), Contains("multiple of 512"));
  CHECK_THAT(refusal("<a>\n<b></c>\n</a>"), Contains("d.xml:2:") && Contains("not well-formed"));
  CHECK_THAT(refusal("<MQSim_IO_Scenarios><IO_Scenario/></MQSim_IO_Scenarios>"),
             Contains("this is a workload"));
  CHECK_THAT(refusal(""), Contains("no XML"));
}

}  // namespace nearside::test
