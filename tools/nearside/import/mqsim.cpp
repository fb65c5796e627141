#include "tools/nearside/import/mqsim.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <utility>

#include "models/ftl/ftl_layout.hpp"
#include "tools/nearside/import/mqsim_settings.hpp"

// What a setting means, and its default, are as MQSim's source has them.
namespace nearside {
namespace {

constexpr std::uint64_t mqsim_sector = 512;
constexpr std::uint64_t longest_ns = 10'000'000'000;
constexpr std::uint64_t largest_cache = std::uint64_t{1} << 40U;

std::string quantity(double value, const char* unit) {
  return toml_string(fmt::format("{:.12g}{}", value, unit));
}

std::string bytes_text(std::uint64_t size) {
  return toml_string(size > 0 && size % 1024 == 0 ? fmt::format("{}KiB", size / 1024)
                                                  : fmt::format("{}B", size));
}

class MqsimImport {
 public:
  explicit MqsimImport(const std::string& path) : file_(path) {
    result_.description =
        "Imported from MQSim's " + std::filesystem::path(path).filename().string();
    result_.extends = {"host-ssd"};
    host_interface();
    flash_shape();
    flash_times();
    suspension();
    write_buffer();
    mapping();
    collection();
    wear();
    result_.leftovers = file_.leftovers();
  }

  Imported take() { return std::move(result_); }

 private:
  template <class Value>
  void set(const std::string& key, const Value& toml, const std::string& note) {
    result_.values.push_back({key, fmt::format("{}", toml), Source::datasheet, note});
  }

  /// For what MQSim does whatever its file says.
  void assume(const std::string& key, const std::string& toml, const std::string& note) {
    result_.values.push_back({key, toml, Source::assumed, note});
  }

  std::uint32_t copy_count(const std::string& key, const std::string& name, std::uint64_t fallback,
                           std::uint64_t most) {
    const std::uint64_t value = file_.count(name, fallback, 1, most);
    set(key, value, name);
    return static_cast<std::uint32_t>(value);
  }

  std::string time_of(const std::string& name, std::uint64_t fallback) {
    return quantity(static_cast<double>(file_.count(name, fallback, 0, longest_ns)) / 1e3, "us");
  }

  void host_interface() {
    constexpr double payload_share = 128.0 / (128 + 28);
    const double lane = file_.number("PCIe_Lane_Bandwidth", 0.4, 1e-3, 1e3);
    const auto lanes = static_cast<double>(file_.count("PCIe_Lane_Count", 4, 1, 256));
    set("pcie.bandwidth", quantity(lane * lanes * payload_share, "GB/s"),
        "PCIe_Lane_Bandwidth and PCIe_Lane_Count, in packets of 128 bytes with 28 of framing");
    if (file_.word("HostInterface_Type", {"NVME", "SATA"}) == "SATA") {
      file_.leave_out("HostInterface_Type", "taken as NVMe with one queue");
      assume("ssd.queues.count", "1", "SATA");
      copy_count("ssd.queues.depth", "IO_Queue_Depth", 1024, 65536);
    } else {
      set("ssd.queues.depth",
          std::min(file_.count("IO_Queue_Depth", 1024, 1, 65536),
                   file_.count("Queue_Fetch_Size", 512, 1, 65536)),
          "the lesser of IO_Queue_Depth and Queue_Fetch_Size");
    }
    assume("ssd.queues.command_size", bytes_text(64), "NVM Express");
    assume("ssd.queues.completion_size", bytes_text(16), "NVM Express");
  }

  void flash_shape() {
    file_.word("Memory_Type", {"FLASH"});
    geometry_.channels = copy_count("ssd.channels", "Flash_Channel_Count", 8, 1024);
    geometry_.packages = copy_count("ssd.packages", "Chip_No_Per_Channel", 4, 64);
    geometry_.dies = copy_count("ssd.dies", "Die_No_Per_Chip", 2, 256);
    geometry_.planes = copy_count("ssd.planes", "Plane_No_Per_Die", 2, 16);
    geometry_.blocks = copy_count("ssd.blocks", "Block_No_Per_Plane", 2048, 1U << 24U);
    geometry_.pages = copy_count("ssd.pages", "Page_No_Per_Block", 256, 65536);
    const std::uint64_t page = file_.count("Page_Capacity", 8192, mqsim_sector, 1U << 20U);
    if (page % mqsim_sector != 0) file_.refuse("Page_Capacity", "not a multiple of 512 bytes");
    geometry_.page_size = Bytes(page);
    set("ssd.page_size", bytes_text(page), "Page_Capacity");
    assume("ssd.transfer_unit", bytes_text(mqsim_sector), "MQSim reads out single sectors");
    assume("ssd.one_operation_per_package", "true", "MQSim gives a chip one command at a time");
    assume("ssd.superblocks", "false", "MQSim manages each plane on its own");
    const std::string scheme =
        file_.word("Plane_Allocation_Scheme",
                   {"CWDP", "CWPD", "CDWP", "CDPW", "CPWD", "CPDW", "WCDP", "WCPD",
                    "WDCP", "WDPC", "WPCD", "WPDC", "DCWP", "DCPW", "DWCP", "DWPC",
                    "DPCW", "DPWC", "PCWD", "PCDW", "PWCD", "PWDC", "PDCW", "PDWC"});
    if (scheme != "CWDP") file_.leave_out("Plane_Allocation_Scheme", "CWDP is used");
  }

  void flash_times() {
    file_.word("Flash_Comm_Protocol", {"NVDDR2"});
    const double transfer_ns =
        std::floor(1000 / file_.number("Channel_Transfer_Rate", 300, 1, 1e5));
    const auto width = static_cast<double>(file_.count("Flash_Channel_Width", 1, 1, 1024));
    // Above 1000 MT/s MQSim's transfers take no time, which nobody can have meant.
    const double rate =
        transfer_ns > 0 ? 1000 / transfer_ns : file_.number("Channel_Transfer_Rate", 300, 1, 1e5);
    set("ssd.bus_bandwidth", quantity(rate * width, "MB/s"),
        "Channel_Transfer_Rate and Flash_Channel_Width; MQSim times a transfer in whole "
        "nanoseconds");
    assume("ssd.command_time", quantity(290, "ns"), "MQSim's NV-DDR2 read command");

    const std::string cell = file_.word("Flash_Technology", {"MLC", "SLC", "TLC"});
    std::vector<std::string> bits{"LSB"};
    if (cell == "TLC") bits.emplace_back("CSB");
    if (cell != "SLC") bits.emplace_back("MSB");
    const auto page_times = [&](const std::string& key, const std::string& name,
                                std::uint64_t fallback) {
      // Those of bits that the cells lack are read too, so that they are not listed as leftovers.
      for (const char* bit : {"_CSB", "_MSB"}) time_of(name + bit, fallback);
      std::vector<std::string> times;
      times.reserve(bits.size());
      for (const std::string& bit : bits)
        times.push_back(time_of(fmt::format("{}_{}", name, bit), fallback));
      set(key, fmt::format("[{}]", fmt::join(times, ", ")),
          fmt::format("{} of {}", name, fmt::join(bits, ", ")));
    };
    page_times("ssd.read_time", "Page_Read_Latency", 75'000);
    page_times("ssd.program_time", "Page_Program_Latency", 750'000);
    set("ssd.erase_time", time_of("Block_Erase_Latency", 3'800'000), "Block_Erase_Latency");
  }

  void suspension() {
    const char* scheduling = "Transaction_Scheduling_Policy";
    if (file_.word(scheduling, {"OUT_OF_ORDER", "PRIORITY_OUT_OF_ORDER", "FLIN"}) !=
        "OUT_OF_ORDER") {
      file_.leave_out(scheduling, "reads go first, and all queues are equal");
    }
    set("ssd.reads_first", true, scheduling);
    assume("ssd.most_overtakes", "1000000000", "MQSim sets no limit");
    const char* support = "CMD_Suspension_Support";
    const std::string what = file_.word(support, {"ERASE", "NONE", "PROGRAM", "PROGRAM_ERASE"});
    set("ssd.suspend_programs", what.find("PROGRAM") != std::string::npos, support);
    set("ssd.suspend_erases", what.find("ERASE") != std::string::npos, support);
    set("ssd.program_suspend_time", time_of("Suspend_Program_Time", 100'000),
        "Suspend_Program_Time");
    set("ssd.erase_suspend_time", time_of("Suspend_Erase_Time", 700'000), "Suspend_Erase_Time");
  }

  void write_buffer() {
    file_.word("Caching_Mechanism", {"ADVANCED", "SIMPLE"});
    const std::uint64_t page = geometry_.page_size.value();
    const std::uint64_t cache = file_.count("Data_Cache_Capacity", 512U << 20U, 0, largest_cache);
    const std::uint64_t backlog = page * geometry_.stripe_pages();
    set("ssd.write_buffer", bytes_text(cache < page ? 0 : std::min(cache, backlog)),
        "Data_Cache_Capacity, up to the page for each plane at which MQSim holds writes back");
    if (cache > backlog) {
      file_.leave_out("Data_Cache_Capacity",
                      "the rest of it, in which MQSim keeps pages that are rewritten often");
    }
    const double rate = file_.number("Data_Cache_DRAM_Data_Rate", 800, 1, 1e6);
    const auto burst =
        static_cast<double>(file_.count("Data_Cache_DRAM_Data_Busrt_Size", 4, 1, 4096));
    set("ssd.write_buffer_bandwidth", quantity(2 * rate * burst, "MB/s"),
        "Data_Cache_DRAM_Data_Rate and Data_Cache_DRAM_Data_Busrt_Size, at two bursts a transfer");
  }

  void mapping() {
    if (file_.word("Address_Mapping", {"PAGE_LEVEL", "HYBRID"}) == "HYBRID") {
      file_.leave_out("Address_Mapping", "pages are mapped singly");
    }
    const std::uint64_t cache = file_.count("CMT_Capacity", 2U << 20U, 0, largest_cache);
    if (file_.flag("Ideal_Mapping_Table", false)) {
      set("ssd.mapping_cache", toml_string("auto"), "Ideal_Mapping_Table");
    } else {
      ftl_.mapping_cache = std::max(Bytes(cache), geometry_.page_size);
      set("ssd.mapping_cache", bytes_text(ftl_.mapping_cache->value()), "CMT_Capacity");
    }
    assume("ssd.fill", "1", "so that every read reaches flash, as in MQSim");
    set("ssd.precondition",
        toml_string(file_.flag("Enabled_Preconditioning", true) ? "steady" : "sequential"),
        "Enabled_Preconditioning");
  }

  [[nodiscard]] bool has_spare_for(double threshold) const {
    FtlSpec ftl = ftl_;
    ftl.collection.threshold = threshold;
    return FtlLayout(geometry_, ftl).has_spare_enough();
  }

  void collection() {
    const char* spare = "Overprovisioning_Ratio";
    ftl_.spare = file_.number(spare, 0.07, 0, 0.99);
    set("ssd.spare", ftl_.spare, spare);
    const double threshold = file_.number("GC_Exec_Threshold", 0.05, 0, 0.5);
    if (!has_spare_for(threshold)) {
      file_.refuse(spare,
                   fmt::format("{} is too little spare for garbage collection, which keeps {} "
                               "of a plane's {} blocks erased (GC_Exec_Threshold, and at "
                               "least two) and needs one more to move data",
                               ftl_.spare, threshold, geometry_.blocks));
    }
    const double ten_blocks = std::min(0.5, 10.0 / geometry_.blocks);
    if (threshold < ten_blocks && has_spare_for(ten_blocks)) {
      set("ssd.gc.threshold", ten_blocks, "GC_Exec_Threshold, which MQSim raises to 10 blocks");
    } else {
      set("ssd.gc.threshold", threshold, "GC_Exec_Threshold");
    }

    const char* name = "GC_Block_Selection_Policy";
    const std::string policy =
        file_.word(name, {"RGA", "GREEDY", "RANDOM", "RANDOM_P", "RANDOM_PP", "FIFO"});
    const bool draws = policy != "GREEDY" && policy != "FIFO";
    set("ssd.gc.policy", toml_string(draws ? "d-choice" : "greedy"), name);
    if (draws) {
      const int choices = policy == "RGA" ? std::max(1, std::ilogb(geometry_.blocks)) : 1;
      set("ssd.gc.choices", choices, policy == "RGA" ? "RGA draws log2 of the blocks" : policy);
    }
    if (policy == "FIFO") file_.leave_out(name, "greedy is used");
    if (policy == "RANDOM_PP") file_.leave_out(name, "any block with garbage may be drawn");
    file_.leave_out("Preemptible_GC_Enabled", "writes go on as fast as space is freed");
    if (file_.flag("Use_Copyback_for_GC", false)) {
      file_.leave_out("Use_Copyback_for_GC", "data moves through the controller");
    }
  }

  void wear() {
    copy_count("ssd.endurance", "Block_PE_Cycles_Limit", 10'000, 1'000'000'000);
    const char* dynamic = file_.flag("Dynamic_Wearleveling_Enabled", true) ? "dynamic" : "none";
    set("ssd.wear.levelling",
        toml_string(file_.flag("Static_Wearleveling_Enabled", true) ? "static" : dynamic),
        "Dynamic_Wearleveling_Enabled and Static_Wearleveling_Enabled");
    copy_count("ssd.wear.spread", "Static_Wearleveling_Threshold", 100, 1'000'000'000);
  }

  MqsimSettings file_;
  Imported result_;
  Geometry geometry_;
  FtlSpec ftl_;
};

}  // namespace

Imported import_mqsim(const std::string& path) {
  return MqsimImport(path).take();
}

}  // namespace nearside
