#include "apps/workloads/files/ior.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <utility>

#include "apps/software/pfs/file_system.hpp"
#include "apps/workloads/files/file_system_user.hpp"
#include "apps/workloads/files/processes.hpp"
#include "apps/workloads/latency_fields.hpp"
#include "platform/text/text.hpp"

namespace nearside {
namespace {

struct IorSpec {
  Bytes block_size;
  Bytes transfer_size;
  std::uint64_t segments = 0;
  std::optional<std::uint64_t> processes;
  bool has_file_per_process = false;
  bool is_in_step = false;
  bool is_direct = false;
  bool syncs = false;
  bool uses_burst_buffer = false;
  bool writes = false;
  bool reads = false;

  void declare(Parameters& keys) {
    keys.add("block_size", block_size, {"1B", "1PiB"},
             "The bytes in a row that belong to one process (-b)")
        .or_default("64MiB");
    keys.add("transfer_size", transfer_size, {"1B", "1TiB"}, "The bytes of one read or write (-t)")
        .or_default("1MiB");
    keys.add("segments", segments, {"1", "1e9"}, "How many blocks each process has (-s)")
        .or_default("1");
    keys.add("processes", processes, {"1", "8192"},
             "On all the clients together (-N); auto is one for each core of the hosts, wherever "
             "they run")
        .or_default("auto");
    keys.add("file_per_process", has_file_per_process,
             "Whether each has a file of its own (-F), or their blocks take turns in one")
        .or_default("false");
    keys.add("in_step", is_in_step,
             "Whether the processes wait for each other after each segment, or can drift apart")
        .or_default("false");
    keys.add("direct", is_direct, "Whether the servers bypass their page caches (useO_DIRECT)")
        .or_default("false");
    keys.add("fsync", syncs, "Whether writing ends with a sync (-e)").or_default("true");
    keys.add("burst_buffer", uses_burst_buffer,
             "Whether it writes its files to the buffer nodes, if there are any")
        .or_default("true");
    keys.add("write", writes, "Whether to write the files (-w), or to find them there")
        .or_default("true");
    keys.add("read", reads, "Whether to read them (-r)").or_default("true");
  }
};

/// The transfers of one phase.
struct IorFigures {
  Access access = Access::read;
  RequestTotals transfers;
  Duration time;
  Bytes from_caches;

  [[nodiscard]] std::string name() const {
    return access_names.at(static_cast<std::size_t>(access));
  }

  [[nodiscard]] nlohmann::ordered_json to_json() const {
    nlohmann::ordered_json fields{
        {"bytes", transfers.bytes.value()},
        {"transfers", transfers.latencies.count()},
        {"time_s", to_seconds(time)},
        {"bytes_per_s", static_cast<double>(transfers.bytes.value()) / to_seconds(time)},
        {"bytes_from_caches", from_caches.value()}};
    add_latency_fields(fields, transfers.latencies);
    return fields;
  }
};

/// As in IOR, a phase lasts from the first open to the last close.
class IorRun final : public Program, public Answer {
 public:
  IorRun(const IorSpec& spec, const pfs::Spec& file_system, const Target& target)
      : spec_(spec),
        processes_(target,
                   spec.processes.value_or(std::uint64_t{target.machine().hosts} *
                                           target.machine().tiers.front().cores),
                   file_system, "workload.processes"),
        file_system_(file_system, target.machine(), target.placement()),
        options_{spec.uses_burst_buffer && spec.writes ? pfs::Purpose::intermediate
                                                       : pfs::Purpose::lasting,
                 spec.is_direct ? pfs::Caching::direct : pfs::Caching::cached},
        files_(spec.has_file_per_process ? processes_.count() : 1) {
    constexpr double beyond_any_disks = 0x1p63;
    const Bytes total(static_cast<std::uint64_t>(
        std::min(beyond_any_disks, static_cast<double>(spec.block_size.value()) *
                                       static_cast<double>(spec.segments) * processes_.count())));
    file_system_.check_room("the files", {{}, total, options_}, "workload.block_size");
  }

  void run(Context& host) override {
    if (spec_.writes) {
      measure(host, Access::write);
    } else {
      for (auto& file : files_) file = file_system_.existing(host.node(), file_size(), options_);
    }
    if (spec_.reads) measure(host, Access::read);
    // What is still dirty is then never written.
    files_.clear();
  }

  [[nodiscard]] std::vector<std::string> phases() const override {
    std::vector<std::string> names;
    if (spec_.writes) names.emplace_back("write");
    if (spec_.reads) names.emplace_back("read");
    return names;
  }
  [[nodiscard]] const Answer* answer() const override { return this; }
  [[nodiscard]] std::vector<Metric> metrics(Duration /*elapsed*/) const override {
    return file_system_.metrics();
  }

  void summarise(nlohmann::ordered_json& fields) const override {
    fields["processes"] = processes_.count();
    for (const IorFigures& phase : figures_) fields[phase.name()] = phase.to_json();
  }
  [[nodiscard]] std::string noun() const override { return "sizes"; }
  /// Only what every placement has in common.
  [[nodiscard]] Digest digest() const override {
    std::vector<std::uint64_t> sizes;
    sizes.reserve(figures_.size());
    for (const IorFigures& phase : figures_) sizes.push_back(phase.transfers.bytes.value());
    return Digest().add(sizes);
  }
  void write(OutputFile& file) const override {
    const nlohmann::ordered_json columns = figures_.front().to_json();
    file.write("access");
    for (const auto& column : columns.items()) file.write("," + column.key());
    for (const IorFigures& phase : figures_) {
      file.write("\n" + phase.name());
      for (const auto& value : phase.to_json()) file.write("," + value.dump());
    }
    file.write("\n");
  }

 private:
  [[nodiscard]] std::uint64_t sharers() const {
    return spec_.has_file_per_process ? 1 : processes_.count();
  }
  [[nodiscard]] Bytes file_size() const { return spec_.block_size * spec_.segments * sharers(); }

  void measure(Context& host, Access access) {
    IorFigures figures{access, {}, {}, {}};
    const Bytes cached_before = file_system_.read_from_caches();
    const Instant start = host.now();
    host.phase(figures.name(), [&](Context& job) {
      processes_.each(job, [&](Context& own, Processes::Rank rank) {
        if (access == Access::write && rank < files_.size()) {
          files_[rank] = file_system_.create(own, file_size(), options_);
        } else {
          file_system_.open(own);
        }
      });
      const std::uint64_t step = spec_.is_in_step ? 1 : spec_.segments;
      for (std::uint64_t first = 0; first < spec_.segments; first += step) {
        processes_.each(job, [&](Context& own, Processes::Rank rank) {
          move_blocks(own, rank, first, first + step, figures);
        });
      }
    });
    figures.time = host.now() - start;
    if (access == Access::read)
      figures.from_caches = file_system_.read_from_caches() - cached_before;
    figures_.push_back(std::move(figures));
  }

  /// Those in the segments from `first` to before `end`.
  void move_blocks(Context& process, Processes::Rank rank, std::uint64_t first, std::uint64_t end,
                   IorFigures& figures) {
    File& file = *files_[spec_.has_file_per_process ? rank : 0];
    for (std::uint64_t segment = first; segment < end; ++segment) {
      const Bytes block =
          spec_.block_size * ((segment * sharers()) + (spec_.has_file_per_process ? 0 : rank));
      for (Bytes done; done < spec_.block_size; done += spec_.transfer_size) {
        const Instant issued = process.now();
        file.move(process, figures.access, Span::at(block + done, spec_.transfer_size));
        figures.transfers.latencies.add(process.now() - issued);
        figures.transfers.bytes += spec_.transfer_size;
      }
    }
    if (figures.access == Access::write && spec_.syncs && end == spec_.segments) file.sync(process);
  }

  const IorSpec& spec_;
  Processes processes_;
  pfs::FileSystem file_system_;
  pfs::FileOptions options_;
  std::vector<std::unique_ptr<File>> files_;
  std::vector<IorFigures> figures_;
};

class Ior final : public Workload, public FileSystemUser {
 public:
  void fit_to(const Machine& machine, const Config& config) override {
    file_system().check(config, machine);
    if (!spec_.uses_burst_buffer || machine.buffers.count > 0 ||
        config.find("workload.burst_buffer") == nullptr)
      return;
    refuse_settings(config, {"workload.burst_buffer"},
                    "there are no buffer nodes; set buffer.count");
  }
  [[nodiscard]] Placement default_placement(const Machine& /*machine*/) const override {
    return Placement::host;
  }
  [[nodiscard]] bool needs_dram() const override { return true; }
  [[nodiscard]] std::string data_in_words() const override {
    return fmt::format("{} of {} a process, in transfers of {} to {}",
                       counted(spec_.segments, "block"), to_text(spec_.block_size),
                       to_text(spec_.transfer_size),
                       spec_.has_file_per_process ? "a file each" : "one file");
  }
  [[nodiscard]] std::unique_ptr<Program> plan(const Target& target) const override {
    return std::make_unique<IorRun>(spec_, file_system(), target);
  }

 private:
  [[nodiscard]] bool has_size_only_mode() const override { return false; }
  void declare_algorithm(Parameters& keys) override { spec_.declare(keys); }
  std::vector<std::string> read_path(const std::string& path) override {
    throw InputError(Location::named("--input " + path),
                     "ior reads no file; 'nearside describe ior' lists its keys");
  }
  void generate(const Config& /*config*/) override {}

  void prepare(const Config& config) override {
    if (spec_.block_size.value() % spec_.transfer_size.value() != 0) {
      refuse_settings(config, {"workload.transfer_size", "workload.block_size"},
                      fmt::format("a block of {} bytes is not a whole number of transfers of {}",
                                  spec_.block_size.value(), spec_.transfer_size.value()));
    }
    if (!spec_.writes && !spec_.reads)
      refuse_settings(config, {"workload.read", "workload.write"}, "ior must write, read or both");
  }

  IorSpec spec_;
};

}  // namespace

std::unique_ptr<Workload> make_ior() {
  return std::make_unique<Ior>();
}

}  // namespace nearside
