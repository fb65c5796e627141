#pragma once

#include <functional>
#include <list>
#include <string>
#include <vector>

#include "models/disk/disk.hpp"
#include "platform/sim/protocols.hpp"
#include "tests/support/support.hpp"

namespace nearside::test {

constexpr std::uint64_t disk_sector = 512;

inline DiskSpec disk_preset(const std::string& name, const Arguments& settings = {}) {
  Config config;
  config.load(name);
  for (const std::string& setting : settings) config.set("disk." + setting);
  DiskSpec spec;
  Parameters keys;
  keys.group("disk", spec);
  static_cast<void>(keys.bind(config, {"system."}));
  spec.check(config);
  return spec;
}

/// A disk of round numbers, without cache or overheads. A turn takes 10 ms, and a sector 50 us on
/// the outer 500 cylinders and 100 us on the inner. A seek of d takes 0.99 + 0.01 d ms. The bus
/// takes 10 us a sector.
inline DiskSpec round_disk(const Arguments& settings = {}) {
  Arguments all{"rpm=6000",
                "cylinders=1000",
                "heads=2",
                "zones.sectors_per_track=[200, 100]",
                "seek.distances=[1, 999]",
                "seek.times=[1ms, 10.98ms]",
                "seek.shortest=auto",
                "seek.average=auto",
                "seek.longest=auto",
                "seek.head_switch=0.5ms",
                "seek.write_settle=0.2ms",
                "bus.bandwidth=51.2MB/s",
                "overhead.read_hit=0s",
                "overhead.read_miss=0s",
                "overhead.cached_write=0s",
                "overhead.direct_write=0s",
                "cache.segments=0",
                "cache.segment_size=256KiB",
                "cache.write_back=false",
                "scheduler=fcfs"};
  all.insert(all.end(), settings.begin(), settings.end());
  return disk_preset("generic-disk", all);
}

inline BlockRequest in_sectors(Access access, std::uint64_t first, std::uint64_t count,
                               bool forced = false) {
  return {access, first * disk_sector, Bytes(count * disk_sector), forced};
}

/// A disk with an initiator on one of its ports. Its blocking calls are for DiskBench's thread.
class DrivenDisk : public sc_core::sc_module {
 public:
  DrivenDisk(const sc_core::sc_module_name& name, Simulation& simulation, DiskSpec disk_spec,
             bool local)
      : sc_module(name),
        spec(std::move(disk_spec)),
        disk("disk", simulation, spec),
        simulation_(simulation),
        port_(simulation, "port") {
    port_.socket.bind((local ? disk.local_port : disk.host_port).socket);
  }

  DiskSpec spec;
  Disk disk;
  std::uint64_t issued = 0;
  std::uint64_t completed = 0;
  PayloadPool pool;

  void issue(Payload& payload) {
    ++issued;
    port_.send_and_release(payload, then<&DrivenDisk::complete>(this));
  }

  void issue(const BlockRequest& request, unsigned char* data = nullptr) {
    const bool reads = request.access == Access::read || request.access == Access::sense;
    const auto other =
        request.access == Access::write ? tlm::TLM_WRITE_COMMAND : tlm::TLM_IGNORE_COMMAND;
    Payload& payload =
        pool.take(reads ? tlm::TLM_READ_COMMAND : other, request.address, request.size);
    payload.set_data_ptr(data);
    extension<BlockFields>(payload).access = request.access;
    extension<BlockFields>(payload).forced = request.forced;
    issue(payload);
  }

  void wait_until_outstanding(std::uint64_t most) {
    while (issued - completed > most) sc_core::wait(completion_);
  }

  /// The milliseconds that `count` requests take, with `depth` of them outstanding.
  double run(std::uint64_t count, std::uint64_t depth,
             const std::function<BlockRequest(std::uint64_t)>& request) {
    const Instant start = simulation_.now();
    for (std::uint64_t index = 0; index < count; ++index) {
      wait_until_outstanding(depth - 1);
      issue(request(index));
    }
    wait_until_outstanding(0);
    return to_seconds(simulation_.now() - start) * 1e3;
  }

  double run(const BlockRequest& request) {
    return run(1, 1, [&request](std::uint64_t) { return request; });
  }
  double read(std::uint64_t first, std::uint64_t count) {
    return run(in_sectors(Access::read, first, count));
  }
  double write(std::uint64_t first, std::uint64_t count, bool forced = false) {
    return run(in_sectors(Access::write, first, count, forced));
  }
  double flush() { return run({Access::flush, 0, Bytes(), false}); }

  [[nodiscard]] Usage usage(const std::string& leaf) const {
    for (const EnergyMonitor* monitor : simulation_.monitors()) {
      if (monitor->component().name == leaf_name(disk, leaf)) {
        return monitor->usage(simulation_.now());
      }
    }
    throw std::out_of_range(leaf);
  }

 private:
  void complete() {
    ++completed;
    completion_.notify();
  }

  Simulation& simulation_;
  InitiatorPort port_;
  sc_core::sc_event completion_;
};

class DiskBench {
 public:
  Simulation simulation;

  DrivenDisk& add(DiskSpec spec, bool local = false) {
    return disks_.emplace_back(sc_core::sc_gen_unique_name("driven"), simulation, std::move(spec),
                               local);
  }

  /// Runs the steps in a thread, as the whole of a run.
  void run(const std::function<void()>& steps) {
    bool finished = false;
    sc_core::sc_spawn_options options;
    options.set_stack_size(1 << 20);
    sc_core::sc_spawn(
        [&] {
          steps();
          finished = true;
          simulation.agenda().wind_down();
        },
        "steps", &options);
    simulation.run();
    REQUIRE(finished);
    simulation.check_books();
  }

  static void pause(double milliseconds) {
    sc_core::wait(to_kernel_time(from_seconds(milliseconds / 1e3)));
  }
  /// Until the round disk's angle is 0, after at least a turn.
  void align() const {
    pause(20 - (static_cast<double>(simulation.now().value() % 10'000'000'000) / 1e9));
  }

 private:
  std::list<DrivenDisk> disks_;
};

}  // namespace nearside::test
