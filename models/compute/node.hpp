#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>

#include "models/compute/accelerator_spec.hpp"
#include "models/compute/core_scheduler.hpp"
#include "models/compute/decompressor_spec.hpp"
#include "models/compute/io_stack_spec.hpp"
#include "models/compute/node_spec.hpp"
#include "models/compute/time_split.hpp"
#include "models/compute/uncore.hpp"
#include "models/compute/zone_plug.hpp"
#include "models/memory/dram.hpp"
#include "platform/sim/protocols.hpp"

namespace nearside {

/// A place where programs and stages run: cores, usually a DRAM, and a port to the rest of the
/// system. Host, controller and coprocessor are all this, with different parameters.
class Node : public sc_core::sc_module {
  struct StorageRequest;

 public:
  /// A thread that issues requests. It does the I/O stack's work for one at a time.
  struct IoThread {
    IoStack stack = IoStack::none;
    Fifo<StorageRequest*> waiting;  ///< The first has the thread.
  };

  /// How a request passes the I/O stack.
  struct IoCall {
    enum class Kind : std::uint8_t {
      own,       ///< It is a call of its own.
      streamed,  ///< It is a part of a larger one.
      paid,      ///< Its cycles are in some work's `io_cycles`.
    };

    Kind kind;
    IoThread* thread;  ///< If null, any core issues it.
    Duration waited;   ///< Before it was issued. That counts in its latency.
    /// The same for a wait that only a tenant's latency counts.
    Duration late;
  };

  /// `label` names its class in tables: "host" gives "host cores" and "host DRAM".
  /// A node without a DRAM works straight from a buffer, at no extra cost. One in a drive has
  /// the drive's `arbitration`.
  Node(const sc_core::sc_module_name& name, Simulation& simulation, NodeId id,
       const std::string& label, const ProcessorSpec& processor, const DramSpec* dram,
       const Arbitration& arbitration = {});

  /// Gives it one, if the spec is enabled.
  void add_accelerator(const AcceleratorSpec& spec);
  /// Gives it one, if that has a bandwidth.
  void add_decompressor(const DecompressorSpec& spec);

  /// Gives it one, if that draws any power.
  void add_uncore(const UncoreSpec& spec);

  /// The spec must outlive it.
  void add_io_stack(const IoStackSpec& spec);

  /// Carries its storage requests and its messages.
  InitiatorPort io_port;

  /// A new socket by which a device reaches the DRAM. Only for a node that has one.
  TargetSocket& add_dma_socket() { return dram_->add_socket(); }

  [[nodiscard]] NodeId id() const { return id_; }
  void renumber(NodeId id) { id_ = id; }
  [[nodiscard]] const TimeSplit& time_split() const { return time_split_; }
  /// Those that run programs.
  [[nodiscard]] std::uint32_t cores() const { return processor_.program_cores(); }
  /// The most that have computed at once, without the network's work.
  [[nodiscard]] std::uint32_t cores_used() const {
    return static_cast<std::uint32_t>(std::min<std::uint64_t>(most_cores_wanted_, cores()));
  }
  [[nodiscard]] bool has_used_accelerator() const {
    return accelerator_ && accelerator_->monitor().bytes() > Bytes();
  }

  /// Whether the work would go to the accelerator or the decompressor, and not to the cores.
  [[nodiscard]] bool accelerates(const Work& work) const {
    return accelerator_spec_.takes(work) || decompresses(work);
  }
  /// How long the work takes on the cores with nothing else running.
  [[nodiscard]] Duration time_for(const Work& work) const;

  /// On the cores, or the accelerator. Only another tenant or firmware can interrupt it.
  void compute(const Work& work, Callback done);
  /// The same for firmware, whose cores do not count as used by the program.
  void run_firmware(const Work& work, Callback done);
  /// The same for the work of sending or receiving, on one core. It counts as communication.
  void serve_network(double message_cycles, double byte_cycles, Bytes memory_traffic,
                     Callback done);

  /// One storage request, at an address of the tenant that it acts for. For the `lease`, see
  /// BlockFields. Without a `result`, one that fails throws InputError.
  void access(const BlockRequest& request, Lease* lease, Callback done, const IoCall& call = {},
              BlockResult* result = nullptr);
  /// For the tenant that it acts for.
  [[nodiscard]] bool has_io_stack() const { return usual_stack() != IoStack::none; }
  /// Of its usual stack, which it must have.
  [[nodiscard]] double io_cycles(Bytes size, IoCall::Kind kind) const {
    return io_cycles(cost_of(usual_stack()), size, kind);
  }

  /// Calls back when the last byte has arrived.
  void send(Node& destination, Bytes size, Lease* lease, Callback done);
  /// A NIC cuts messages up itself, so a node with one sends them whole, unless they go to PCIe.
  enum class Interface : std::uint8_t { none, nic, pcie };
  void set_interface(Interface interface) { interface_ = interface; }

 private:
  /// The cores and the DRAM work at the same time, and the later one ends it.
  struct Computation {
    Node* node = nullptr;
    Bytes traffic_left;
    int parts_left = 0;
    Callback done;
    Occupation occupation = Occupation::compute;
    Duration protocol_time;
    std::uint32_t cores = 0;

    void hold_core();
    void begin_protocol() const;
    void release_core();
    void end_protocol();
    void leave_accelerator();
    void access_memory();
    void part_done();
  };

  /// One too long for a payload goes as several, in turn.
  struct StorageRequest {
    Node* node = nullptr;
    RequestRecord record;
    BlockFields fields;
    Bytes left;
    Callback done;
    IoThread* thread = nullptr;
    Duration core_time;
    const IoCost* cost = nullptr;  ///< Null without a stack.
    IoCall::Kind kind = IoCall::Kind::own;
    BlockResult result;
    BlockResult* callers_result = nullptr;
    bool is_plugged = false;
    ZonePlug::Command in_zone;

    void plug(const BlockRequest& request, const TenantPolicy& policy);
    void begin();
    void use_core();
    void leave_core();
    void send();
    void send_part();
    void answered();
    void finish();
  };

  /// A long message goes in segments, so that what is in flight stays bounded.
  struct Delivery {
    Node* node = nullptr;
    Node* destination = nullptr;
    Bytes left;
    Lease* lease = nullptr;
    Callback done;

    void send_segment();
  };

  void add_firmware_cores();
  void start_computing(const Work& work, CoreScheduler::Kind kind, Callback done);
  void use_cores(const CoreScheduler::Demand& demand, Bytes moved);
  [[nodiscard]] bool decompresses(const Work& work) const {
    return decompressor_ && work.decompressed > Bytes();
  }
  void start_accelerating(const Work& work, Callback done);
  Computation& open_computation(Bytes traffic, Callback done, Occupation occupation);
  [[nodiscard]] IoStack usual_stack() const {
    if (io_ == nullptr) return IoStack::none;
    const IoStack own = simulation_.tenant().policy().io_stack;
    return own != IoStack::none ? own : io_->engine;
  }
  [[nodiscard]] const IoCost& cost_of(IoStack stack) const {
    return io_->costs[static_cast<std::size_t>(stack)];
  }
  [[nodiscard]] double io_cycles(const IoCost& cost, Bytes size, IoCall::Kind kind) const;
  /// Tells the cores' Cause which keys price the work.
  void weigh(Cause& cause, const Work& work, const Price& price);

  Simulation& simulation_;
  NodeId id_;
  std::string path_;
  std::string label_;
  ProcessorSpec processor_;
  Bandwidth dram_bandwidth_;
  Interface interface_ = Interface::none;
  Arbitration arbitration_;
  Resource cores_;
  /// If it has one, that gives out the `cores_`. One program alone just takes them in order.
  std::unique_ptr<CoreScheduler> scheduler_;
  std::unique_ptr<Resource> firmware_cores_;  ///< Null if firmware has none of its own.
  Cause& protocol_;
  std::uint64_t cores_wanted_ = 0;  ///< By the work that is running or waiting.
  std::uint64_t most_cores_wanted_ = 0;
  AcceleratorSpec accelerator_spec_;
  std::unique_ptr<Resource> accelerator_;
  Cause* accelerator_latency_ = nullptr;
  std::unique_ptr<Resource> decompressor_;
  Bandwidth decompressor_bandwidth_;
  std::unique_ptr<Uncore> uncore_;
  const IoStackSpec* io_ = nullptr;
  std::array<Cause*, io_stack_names.size()> io_latencies_{};
  TimeSplit time_split_;
  /// By tenant. Each is made when it is first needed.
  std::map<std::uint16_t, ZonePlug> zone_plugs_;
  std::unique_ptr<Dram> dram_;
  std::unique_ptr<InitiatorPort> dram_port_;
  PayloadPool memory_payloads_;
  PayloadPoolWith<BlockFields> block_payloads_;
  PayloadPoolWith<MessageFields> message_payloads_;
  Pool<Computation> computations_;
  Pool<StorageRequest> requests_;
  Pool<Delivery> deliveries_;
};

}  // namespace nearside
