#include "models/compute/node.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace nearside {
namespace {

/// A TLM payload's length is 32 bits.
constexpr Bytes largest_payload{std::uint64_t{1} << 30U};
constexpr Bytes largest_segment{std::uint64_t{256} << 10U};
/// A DRAM interleaves its users' accesses, so a long one does not hold up another tenant's.
constexpr double longest_shared_access_seconds = 20e-6;

/// Takes at most `limit` off `left`.
Bytes take(Bytes& left, Bytes limit) {
  const Bytes part = std::min(left, limit);
  left -= part;
  return part;
}

tlm::tlm_command command_for(Access access) {
  if (access == Access::flush || access == Access::trim || manages_zone(access))
    return tlm::TLM_IGNORE_COMMAND;
  return access == Access::write ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND;
}

[[noreturn]] void refuse_failure(const RequestRecord& request) {
  const std::string what = fmt::format(
      "a {} at byte {} failed with {}", access_names.at(static_cast<std::size_t>(request.access)),
      request.address, block_status_names.at(static_cast<std::size_t>(request.status)));
  if (request.status == BlockStatus::capacity_exceeded) {
    throw InputError({}, what +
                             ": the drive's flash is full. Its data compresses too little for its "
                             "addresses, so lower ssd.compression.addresses or ssd.fill");
  }
  throw InputError({}, what +
                           ": this program does not write zones in order. Set ssd.interface=block, "
                           "or run an io job with zonemode=zbd, a key-value store or a script's "
                           "zone commands");
}

}  // namespace

Node::Node(const sc_core::sc_module_name& name, Simulation& simulation, NodeId id,
           const std::string& label, const ProcessorSpec& processor, const DramSpec* dram,
           const Arbitration& arbitration)
    : sc_module(name),
      io_port(simulation, "io_port"),
      simulation_(simulation),
      id_(id),
      path_(this->name()),
      label_(label),
      processor_(processor),
      arbitration_(arbitration),
      cores_(simulation,
             Component::with_one_activity(
                 leaf_name(*this, "cpu"), label + " cores", processor.program_cores(),
                 processor.idle_core_power(),
                 {"compute", processor.busy_core_power(), processor.prefix + "dynamic_power"},
                 processor.prefix + "static_power")),
      protocol_(simulation.cause(label + " cores", "network protocol on " + label + " cores")) {
  if (simulation.tenants().size() > 1 ||
      processor.firmware.preemption == FirmwareSpec::Preemption::always) {
    scheduler_ = std::make_unique<CoreScheduler>(simulation.agenda(), cores_.monitor(), processor_,
                                                 arbitration);
  }
  cores_.arbitrate(arbitration);
  simulation.on_ledger([this](Ledger& ledger) { time_split_.count(ledger, simulation_.now()); });
  if (processor.firmware.own_cores() > 0) add_firmware_cores();
  if (dram == nullptr) return;
  dram_bandwidth_ = dram->bandwidth;
  dram_ = std::make_unique<Dram>("dram", simulation, *dram, label + " DRAM");
  dram_->arbitrate(arbitration);
  dram_port_ = std::make_unique<InitiatorPort>(simulation, "dram_port");
  dram_port_->socket.bind(dram_->add_socket());
}

// The static power of the other cores also stands for the rest of the chip, and so for extra ones.
void Node::add_firmware_cores() {
  const FirmwareSpec& firmware = processor_.firmware;
  const Power idle = processor_.idle_core_power() *
                     (static_cast<double>(firmware.reserved_cores) / firmware.own_cores());
  const Power busy = idle + processor_.busy_core_power() - processor_.idle_core_power();
  firmware_cores_ = std::make_unique<Resource>(
      simulation_, Component::with_one_activity(
                       leaf_name(*this, "firmware_cpu"), "firmware cores", firmware.own_cores(),
                       idle, {"compute", busy, processor_.prefix + "dynamic_power"},
                       processor_.prefix + "static_power"));
  firmware_cores_->arbitrate(arbitration_);
}

void Node::add_accelerator(const AcceleratorSpec& spec) {
  if (!spec.enabled) return;
  accelerator_spec_ = spec;
  accelerator_ = std::make_unique<Resource>(
      simulation_,
      Component::with_one_activity(
          leaf_name(*this, "accelerator"), label_ + " accelerators", 1, spec.static_power,
          {"compute", spec.static_power + spec.dynamic_power, spec.prefix + "dynamic_power"},
          spec.prefix + "static_power"));
  accelerator_->arbitrate(arbitration_);
  accelerator_latency_ = &simulation_.cause("", "accelerator latency", {spec.prefix + "latency"});
}

void Node::add_decompressor(const DecompressorSpec& spec) {
  if (spec.bandwidth == Bandwidth()) return;
  decompressor_bandwidth_ = spec.bandwidth;
  decompressor_ = std::make_unique<Resource>(
      simulation_,
      Component::with_one_activity(
          leaf_name(*this, "decompressor"), label_ + " decompressors", 1, spec.static_power,
          {"decompress", spec.static_power + spec.dynamic_power, spec.prefix + "dynamic_power"},
          spec.prefix + "static_power", spec.prefix + "bandwidth"));
  decompressor_->arbitrate(arbitration_);
}

void Node::add_uncore(const UncoreSpec& spec) {
  if (spec.power == Power()) return;
  uncore_ =
      std::make_unique<Uncore>(simulation_, leaf_name(*this, "uncore"), label_ + " uncore", spec);
}

void Node::add_io_stack(const IoStackSpec& spec) {
  io_ = &spec;
  for (std::size_t stack = 1; stack < io_stack_names.size(); ++stack) {
    io_latencies_[stack] = &simulation_.cause("", std::string(io_stack_names[stack]) + " latency",
                                              {spec.costs[stack].prefix + "latency"});
  }
}

double Node::io_cycles(const IoCost& cost, Bytes size, IoCall::Kind kind) const {
  if (kind == IoCall::Kind::paid) return 0;
  const auto bytes = static_cast<double>(size.value());
  const double calls = kind == IoCall::Kind::own
                           ? 1
                           : std::min(bytes / static_cast<double>(io_->request_size.value()), 1.0);
  return (calls * cost.request_cycles) + (bytes * cost.byte_cycles);
}

Duration Node::time_for(const Work& work) const {
  const Price price = processor_.price(work);
  const Duration on_cores = processor_.time_for(work, price);
  return dram_ ? std::max(on_cores, price.memory_traffic / dram_bandwidth_) : on_cores;
}

void Node::run_firmware(const Work& work, Callback done) {
  start_computing(work, CoreScheduler::Kind::firmware, done);
}

void Node::compute(const Work& work, Callback done) {
  start_computing(work, CoreScheduler::Kind::program, done);
}

Node::Computation& Node::open_computation(Bytes traffic, Callback done, Occupation occupation) {
  if (uncore_) uncore_->begin_work();
  if (occupation == Occupation::compute) time_split_.begin(occupation, simulation_.now());
  return computations_.start({this, dram_ ? traffic : Bytes(), 2, done, occupation, {}, 0});
}

void Node::start_computing(const Work& work, CoreScheduler::Kind kind, Callback done) {
  if (accelerates(work)) {
    start_accelerating(work, done);
    return;
  }
  const Price price = processor_.price(work);
  const Duration time = processor_.time_for(work, price);
  Computation& computation = open_computation(price.memory_traffic, done, Occupation::compute);
  const Callback cores_done = then<&Computation::part_done>(&computation);
  if (time == Duration()) {
    simulation_.agenda().post(cores_done);
  } else if (kind == CoreScheduler::Kind::firmware && firmware_cores_) {
    weigh(firmware_cores_->cause(), work, price);
    firmware_cores_->use(time, price.memory_traffic, cores_done);
  } else {
    weigh(cores_.cause(), work, price);
    const std::uint32_t cores = processor_.cores_for(work);
    computation.cores = kind == CoreScheduler::Kind::program ? cores : 0;
    cores_wanted_ += computation.cores;
    most_cores_wanted_ = std::max(most_cores_wanted_, cores_wanted_);
    use_cores({kind, time, cores, &cores_.cause(), cores_done}, price.memory_traffic);
  }
  computation.access_memory();
}

inline void Node::use_cores(const CoreScheduler::Demand& demand, Bytes moved) {
  if (scheduler_) {
    cores_.monitor().add_bytes(moved);
    scheduler_->run(demand);
  } else {
    cores_.use(demand.time, moved, demand.done, demand.cores);
  }
}

void Node::start_accelerating(const Work& work, Callback done) {
  if (decompresses(work)) {
    Computation& computation = open_computation(work.memory_traffic, done, Occupation::compute);
    decompressor_->use(work.decompressed / decompressor_bandwidth_, work.decompressed,
                       then<&Computation::part_done>(&computation));
    computation.access_memory();
    return;
  }
  const auto [seconds, key, traffic] = accelerator_spec_.demand_of(work);
  Computation& computation = open_computation(traffic, done, Occupation::compute);
  accelerator_->cause().add_work(seconds);
  accelerator_->cause().weigh(accelerator_spec_.prefix, key, seconds);
  accelerator_->use(from_seconds(seconds), work.scanned,
                    then<&Computation::leave_accelerator>(&computation));
  computation.access_memory();
}

void Node::weigh(Cause& cause, const Work& work, const Price& price) {
  cause.add_work(ProcessorSpec::cycles_for(work, price));
  if (processor_.share_cycles > 0) {
    const double sharing = processor_.sharing_cycles(work, price) * processor_.cores_for(work);
    cause.add_work(sharing);
    cause.weigh(processor_.prefix, "share_cycles", sharing);
  }
  for (const Price::Part& part : price.parts) cause.weigh(processor_.prefix, part.key, part.cycles);
  // Most of a compiled program's instructions are neither additions nor multiplications.
  cause.weigh(processor_.prefix, processor_.timing == TimingModel::fixed ? cpi_other_key : "clock",
              work.cycles);
  if (work.io_cycles > 0)
    cause.weigh(cost_of(usual_stack()).prefix, "request_cycles", work.io_cycles);
  cause.weigh("", work.keyed.key, work.keyed.count * processor_.cycles[Operation::other]);
}

void Node::serve_network(double message_cycles, double byte_cycles, Bytes memory_traffic,
                         Callback done) {
  const double cycles = message_cycles + byte_cycles;
  protocol_.add_work(cycles);
  protocol_.weigh("", "network.nic.cycles_per_message", message_cycles);
  protocol_.weigh("", "network.nic.cycles_per_byte", byte_cycles);
  const Duration time = from_seconds(cycles / processor_.clock.value());
  Computation& computation = open_computation(memory_traffic, done, Occupation::protocol);
  computation.protocol_time = time;
  if (time == Duration()) {
    simulation_.agenda().post(then<&Computation::part_done>(&computation));
  } else if (scheduler_) {
    scheduler_->run({CoreScheduler::Kind::system, time, 1, &protocol_,
                     then<&Computation::end_protocol>(&computation),
                     then<&Computation::begin_protocol>(&computation)});
  } else {
    cores_.acquire(then<&Computation::hold_core>(&computation));
  }
  computation.access_memory();
}

void Node::Computation::hold_core() {
  begin_protocol();
  node->cores_.begin();
  node->simulation_.agenda().after(protocol_time, node->protocol_,
                                   then<&Computation::release_core>(this));
}

// It counts only while it has the core, because until then the program's work is running.
void Node::Computation::begin_protocol() const {
  node->time_split_.begin(Occupation::protocol, node->simulation_.now());
}

void Node::Computation::release_core() {
  node->cores_.end();
  node->cores_.release();
  end_protocol();
}

void Node::Computation::end_protocol() {
  node->time_split_.end(Occupation::protocol, node->simulation_.now());
  part_done();
}

void Node::Computation::leave_accelerator() {
  node->simulation_.agenda().after(node->accelerator_spec_.latency, *node->accelerator_latency_,
                                   then<&Computation::part_done>(this));
}

void Node::Computation::access_memory() {
  if (traffic_left == Bytes()) {
    part_done();
    return;
  }
  const auto at_once = [this] {
    const double bytes = std::ceil(node->dram_bandwidth_.value() * longest_shared_access_seconds);
    return std::min(Bytes(static_cast<std::uint64_t>(bytes)), largest_payload);
  };
  const Bytes size = take(traffic_left, node->dram_->is_shared() ? at_once() : largest_payload);
  node->dram_port_->send_and_release(node->memory_payloads_.take(tlm::TLM_READ_COMMAND, 0, size),
                                     then<&Computation::access_memory>(this));
}

void Node::Computation::part_done() {
  if (--parts_left > 0) return;
  node->cores_wanted_ -= cores;
  if (node->uncore_) node->uncore_->end_work();
  if (occupation == Occupation::compute) node->time_split_.end(occupation, node->simulation_.now());
  node->computations_.finish(*this, done);
}

void Node::access(const BlockRequest& request, Lease* lease, Callback done, const IoCall& call,
                  BlockResult* result) {
  Tenant& tenant = simulation_.tenant();
  const TenantPolicy& policy = tenant.policy();
  StorageRequest& job = requests_.take();
  job.node = this;
  job.record.node = path_;
  job.record.access = request.access;
  job.record.address = request.address;
  // A buffer node's disk is no part of the volume.
  if (request.access != Access::flush && !Machine::is_buffer(id_))
    job.record.address += request.only_drive ? policy.first_address_on_drive : policy.first_address;
  job.record.size = job.left = request.size;
  job.record.issued = simulation_.now() - call.waited;
  job.record.late = call.late;
  job.record.origin = simulation_.agenda().origin();
  job.fields.requester = id_;
  job.fields.access = request.access;
  job.fields.forced = request.forced;
  job.fields.lease = lease;
  job.fields.queue = (request.queue * policy.queue_stride) + policy.first_queue;
  job.fields.finds_data = request.finds_data;
  job.fields.only_drive = request.only_drive;
  job.fields.options = request.options;
  if (policy.handle) job.fields.options.handle = static_cast<std::uint8_t>(*policy.handle);
  if (request.options.compressed_share == 0)
    job.fields.options.compressed_share = policy.compressed_share;
  job.fields.result = &job.result;
  job.result = {};
  job.callers_result = result;
  job.done = done;
  job.thread = call.thread;
  job.kind = call.kind;
  job.is_plugged = policy.zone_size > Bytes() &&
                   (request.access == Access::write || manages_zone(request.access));
  if (job.is_plugged) job.plug(request, policy);
  if (!policy.is_limited()) {
    job.begin();
    return;
  }
  const Duration wait =
      tenant.throttle(request.access == Access::trim ? Bytes() : request.size, simulation_.now());
  simulation_.wait(wait, simulation_.throttling(), then<&StorageRequest::begin>(&job));
}

void Node::StorageRequest::plug(const BlockRequest& request, const TenantPolicy& policy) {
  in_zone = {request.address / policy.zone_size.value(), request.options.appends,
             request.follows_all_zones, record.origin, then<&StorageRequest::send_part>(this)};
  node->zone_plugs_.try_emplace(record.origin.tenant, node->simulation_.agenda())
      .first->second.enter(in_zone);
}

void Node::StorageRequest::begin() {
  const ProcessorSpec& processor = node->processor_;
  Cause& cause = node->cores_.cause();
  node->time_split_.begin(Occupation::storage, node->simulation_.now());
  double cycles = processor.request_cycles;
  if (cycles > 0) cause.weigh(processor.prefix, "request_cycles", cycles);
  cost = nullptr;
  if (const IoStack usual = node->usual_stack(); usual != IoStack::none) {
    const bool has_own = thread != nullptr && thread->stack != IoStack::none;
    cost = &node->cost_of(has_own ? thread->stack : usual);
    const bool moves_data = record.access == Access::read || record.access == Access::write;
    const double of_stack = node->io_cycles(*cost, moves_data ? record.size : Bytes(), kind);
    cause.weigh(cost->prefix, "request_cycles", of_stack);
    cycles += of_stack;
  }
  if (cycles == 0) {
    send();
    return;
  }
  cause.add_work(cycles);
  core_time = from_seconds(cycles / processor.clock.value());
  if (cost == nullptr) thread = nullptr;
  if (thread != nullptr) thread->waiting.push_back(this);
  if (thread == nullptr || thread->waiting.size() == 1) use_core();
}

void Node::StorageRequest::use_core() {
  if (node->uncore_) node->uncore_->begin_work();
  // The request before it in the thread, which may be of another class, is what calls this.
  const Agenda::ActingFor issuer(node->simulation_.agenda(), record.origin);
  node->use_cores({CoreScheduler::Kind::system, core_time, 1, &node->cores_.cause(),
                   then<&StorageRequest::leave_core>(this)},
                  {});
}

void Node::StorageRequest::leave_core() {
  if (node->uncore_) node->uncore_->end_work();
  if (thread != nullptr) {
    thread->waiting.take_front();
    if (!thread->waiting.empty()) thread->waiting.front()->use_core();
  }
  send();
}

void Node::StorageRequest::send() {
  if (is_plugged) {
    node->zone_plugs_.at(record.origin.tenant).make_ready(in_zone);
  } else {
    send_part();
  }
}

void Node::StorageRequest::send_part() {
  const std::uint64_t address = record.address + (record.size - left).value();
  auto& payload =
      node->block_payloads_.take(command_for(record.access), address, take(left, largest_payload));
  payload.fields = fields;
  node->io_port.send_and_release(payload, then<&StorageRequest::answered>(this));
}

void Node::StorageRequest::answered() {
  if (left > Bytes() && result.status == BlockStatus::success) {
    send_part();
    return;
  }
  if (is_plugged) node->zone_plugs_.at(record.origin.tenant).complete(in_zone);
  if (cost == nullptr) {
    finish();
    return;
  }
  Cause& cause = *node->io_latencies_[static_cast<std::size_t>(cost - node->io_->costs.data())];
  node->simulation_.agenda().after(cost->latency, cause, then<&StorageRequest::finish>(this));
}

void Node::StorageRequest::finish() {
  record.completed = node->simulation_.now();
  record.status = result.status;
  if (callers_result != nullptr) {
    *callers_result = result;
  } else if (result.status != BlockStatus::success) {
    refuse_failure(record);
  }
  node->time_split_.end(Occupation::storage, record.completed);
  node->simulation_.record(record);
  node->requests_.finish(*this, done);
}

void Node::send(Node& destination, Bytes size, Lease* lease, Callback done) {
  if (&destination == this || size == Bytes()) {
    simulation_.agenda().post(done);
    return;
  }
  Delivery& delivery = deliveries_.start({this, &destination, size, lease, done});
  for (Node* party : {this, &destination})
    party->time_split_.begin(Occupation::message, simulation_.now());
  delivery.send_segment();
}

void Node::Delivery::send_segment() {
  if (left == Bytes()) {
    for (Node* party : {node, destination})
      party->time_split_.end(Occupation::message, node->simulation_.now());
    node->deliveries_.finish(*this, done);
    return;
  }
  const bool goes_whole =
      node->interface_ == Interface::nic && destination->interface_ != Interface::pcie;
  auto& payload = node->message_payloads_.take(
      tlm::TLM_WRITE_COMMAND, 0, take(left, goes_whole ? largest_payload : largest_segment));
  payload.fields.from = node->id_;
  payload.fields.to = destination->id_;
  payload.fields.lease = left == Bytes() ? lease : nullptr;
  payload.fields.window = {};
  node->io_port.send_and_release(payload, then<&Delivery::send_segment>(this));
}

}  // namespace nearside
