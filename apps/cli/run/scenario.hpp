#pragma once

#include <string_view>
#include <vector>

namespace nearside {

/// A scenario only sets defaults. Each has an sc_main in apps/scenarios.
struct Scenario {
  std::string_view name;
  std::string_view summary;
  std::string_view system;                 ///< A preset, or empty.
  std::string_view workload;               ///< Or empty.
  std::vector<std::string_view> examples;  ///< Options, for --help.
};

inline const std::vector<Scenario>& scenarios() {
  static const std::vector<Scenario> table{
      {"spu",
       "Simulate a host and an SSD with a coprocessor in each flash package",
       "spu",
       "spmv",
       {"--workload spmv --input matrix.mtx --compare",
        "--workload spmv --on controller --set controller.cores=8 --json -",
        "--script kernel.spu --set script.size=4GiB --set ssd.read_time=25us",
        "--script kernel.spu --vcd run.vcd --vcd-filter channel0 --vcd-window ..1ms"}},
      {"midas",
       "Simulate a host and active disks that run compiled programs",
       "midas",
       "nearest",
       {"--workload nearest --input hurdat2.txt --set 'workload.query=[25.8,-80.2]' --compare",
        "--workload edges --input photos --set files.layout=random --output edges.pgm",
        "--set drive.cpu.width=2 --program grep.elf --input server.log -- ERROR",
        "--set drive.count=4 --set drive.cpu.clock=200MHz --json -"}},
      {"smartdisk",
       "Simulate a client and smart disks on a switched network",
       "smartdisk",
       "tpch",
       {"--workload tpch --input tables --set workload.query=6 --compare",
        "--set workload.query=12 --set 'drive.groups=[8,4]' --set system.distribution=partial",
        "--workload itemsets --input baskets.dat --set workload.support=0.01 --output rules.csv",
        "--config ethernet-10g --set drive.count=64 --script kernel.spu --json -"}},
      {"kinetic",
       "Simulate a client and Kinetic key-value drives on Ethernet",
       "kinetic",
       "kvbench",
       {"--set workload.phases=fillseq,readrandom --set workload.value_size=1MB --set "
        "workload.num=1000",
        "--workload ycsb --input workloada --latency requests.csv",
        "--config server-sas --set drive.count=4 --set workload.phases=fillrandom,readmissing",
        "--workload allocate --set drive.count=64 --set workload.scheme=prefix-half --json -"}},
      {"oed",
       "Simulate clients and Open Ethernet Drives, with a parallel file system on them",
       "oed",
       "ior",
       {"--set workload.block_size=256MiB --set workload.direct=true",
        "--workload sort --input numbers.txt --set drive.count=1 --output sorted.txt",
        "--config oed-server --workload ycsb --input workloada --json -",
        "--workload sort --on host --set buffer.count=4 --set workload.mode=size-only --set "
        "workload.size=8GB"}},
      {"run",
       "Simulate any system, named by --config",
       "",
       "",
       {"--config 970pro --workload io --set workload.rw=randread --set workload.iodepth=32",
        "--config nearline --trace volume.csv.gz --set trace.speed=2 --latency requests.csv",
        "--config system.toml --workload kmeans --compare"}},
  };
  return table;
}

inline const Scenario* find_scenario(std::string_view name) {
  for (const Scenario& scenario : scenarios()) {
    if (scenario.name == name) return &scenario;
  }
  return nullptr;
}

/// All that the sc_main of one of these does. Returns the exit status.
int run_scenario(std::string_view name, int argc, char** argv);

}  // namespace nearside
