#include "models/ssd/package.hpp"

#include <algorithm>
#include <string>
#include <utility>

namespace nearside {
namespace {

constexpr UnitState sensing = activity_state(0);
constexpr UnitState programming = activity_state(1);
constexpr UnitState transferring = activity_state(2);
constexpr UnitState erasing = activity_state(3);

/// Planes that work by themselves are the units of their die.
const char* class_of_dies(const SsdSpec& spec) {
  return spec.independent_planes() > 1 ? "flash planes" : "dies";
}

Component die_component(std::string name, const SsdSpec& spec) {
  // The array's current goes into the bit lines, of which a page has one for each bit.
  const Bytes page = spec.geometry.page_size;
  const std::uint32_t units = spec.independent_planes();
  const double share = 1.0 / units;
  const double width = share * static_cast<double>(page.value()) /
                       static_cast<double>(spec.rated_page_size.value_or(page).value());
  return {std::move(name),
          class_of_dies(spec),
          units,
          spec.standby_power * share,
          spec.selected_power * share,
          {{"sense", spec.read_power * width, "ssd.read_power"},
           {"program", spec.program_power * width, "ssd.program_power"},
           {"transfer", spec.selected_power * share, "ssd.selected_power"},
           {"erase", spec.program_power * width, "ssd.program_power"}},
          "ssd.standby_power"};
}

}  // namespace

Package::Package(const sc_core::sc_module_name& name, Simulation& simulation, const SsdSpec& spec,
                 const ProcessorSpec* coprocessor, NodeId id, Resource& channel)
    : sc_module(name),
      port(simulation, "port", [this](Request& request) { execute(request); }),
      agenda_(simulation.agenda()),
      spec_(spec),
      times_(spec, simulation.seed_for_next_component()),
      timer_(spec.bus_bandwidth),
      units_of_a_die_(spec.independent_planes()),
      channel_(channel),
      bus_(simulation, Component::with_one_activity(
                           leaf_name(*this, "bus"), "NAND buses", 1, Power(),
                           {"transfer", spec.bus_energy * spec.bus_bandwidth, "ssd.bus_energy"}, {},
                           "ssd.bus_bandwidth")
                           .as(Role::carries)),
      reading_(simulation.cause(class_of_dies(spec), "flash read latency", {"ssd.read_time"})),
      reading_in_part_(spec.partial_read_time.empty()
                           ? reading_
                           : simulation.cause(class_of_dies(spec), "partial read latency",
                                              {"ssd.partial_read_time"})),
      programming_(
          simulation.cause(class_of_dies(spec), "flash program latency", {"ssd.program_time"})),
      caching_(spec.slc_cache == Bytes()
                   ? programming_
                   : simulation.cause(class_of_dies(spec), "SLC program latency",
                                      {"ssd.slc_program_time"})),
      erasing_(simulation.cause(class_of_dies(spec), "flash erase latency", {"ssd.erase_time"})) {
  bus_.arbitrate(spec.queues.arbitration);
  if (spec.one_operation_per_package) {
    control_ = std::make_unique<EnergyMonitor>(
        simulation, Component::with_one_activity(leaf_name(*this, "control"), "packages", 1,
                                                 Power(), {"operate", Power()}));
  }
  for (std::uint32_t die = 0; die < spec.geometry.dies; ++die) {
    if (die == 0 || !control_)
      turns_.push_back(std::make_unique<DieTurns>(agenda_, spec, control_.get()));
    dies_.push_back(std::make_unique<EnergyMonitor>(
        simulation, die_component(leaf_name(*this, "die" + std::to_string(die)), spec)));
  }
  if (coprocessor == nullptr) return;
  page_buffer_ = std::make_unique<Resource>(
      simulation, Component::buffer(leaf_name(*this, "page_buffer"), "page buffers",
                                    spec.page_buffer_pages(), "ssd.page_buffer"));
  page_buffer_->arbitrate(spec.queues.arbitration);
  coprocessor_ = std::make_unique<Node>("coproc", simulation, id, "coprocessor", *coprocessor,
                                        nullptr, spec.queues.arbitration);
}

void Package::execute(Request& request) {
  const NandFields& fields = extension<NandFields>(request.payload());
  if (fields.command == NandCommand::exchange) {
    const Bytes size = size_of(request.payload());
    channel_.use(timer_.time_for(size), size, request.complete_later());
    return;
  }
  DieOperation& operation = operations_.take();
  operation.package = this;
  operation.request = &request;
  operation.fields = &fields;
  operation.turns = turns_[control_ ? 0 : fields.die].get();
  DieTurns::Claim& claim = operation.claim;
  claim.die = dies_.at(fields.die).get();
  claim.units = static_cast<std::uint8_t>(fields.plane ? 1 : units_of_a_die_);
  claim.planes =
      static_cast<DieTurns::Planes>(fields.plane ? 1U << *fields.plane : (1U << claim.units) - 1);
  claim.reads = fields.command == NandCommand::read || fields.command == NandCommand::sense;
  claim.origin = request.origin();
  if (fields.command == NandCommand::program && spec_.has_cache_registers) {
    operation.send_command();
  } else {
    operation.claim_turn(then<&DieOperation::send_command>(&operation));
  }
}

std::uint64_t Package::suspensions() const {
  std::uint64_t total = 0;
  for (const auto& turns : turns_) total += turns->suspensions();
  return total;
}

inline void Package::DieOperation::claim_turn(Callback granted) {
  has_turn = true;
  claim.granted = granted;
  if (turns->claim(claim)) granted();
}

void Package::DieOperation::end_turn() {
  if (std::exchange(has_turn, false)) turns->release(claim);
}

// A program's command goes with its data.
void Package::DieOperation::send_command() {
  const Duration time = package->spec_.command_time;
  if (fields->command == NandCommand::program) {
    const Bytes size = size_of(request->payload());
    use_wires(time + package->timer_.time_for(size), size,
              has_turn ? then<&DieOperation::program>(this) : then<&DieOperation::loaded>(this));
  } else if (time == Duration()) {
    start();
  } else {
    use_wires(time, {}, then<&DieOperation::start>(this));
  }
}

void Package::DieOperation::loaded() {
  claim_turn(then<&DieOperation::program>(this));
}

void Package::DieOperation::start() {
  const SsdSpec& spec = package->spec_;
  if (fields->command == NandCommand::erase) {
    turns->alter(claim, erasing, package->erasing_, spec.erase_time,
                 spec.priority.time_to_suspend_erase(), then<&DieOperation::finish>(this));
    return;
  }
  shift(UnitState::held, sensing);
  package->agenda_.after(
      package->times_.to_sense(request->payload().get_address(), fields->is_partial),
      fields->is_partial ? package->reading_in_part_ : package->reading_,
      then<&DieOperation::sensed>(this));
}

// The controller has at most two reads under way for the same planes, so a cache register is free.
void Package::DieOperation::sensed() {
  const Bytes size = size_of(request->payload());
  shift(sensing, UnitState::held);
  claim.die->add_bytes(size);
  if (package->spec_.has_cache_registers) end_turn();
  if (fields->command == NandCommand::sense) {
    finish();
  } else {
    use_wires(package->timer_.time_for(size), size, then<&DieOperation::finish>(this));
  }
}

void Package::DieOperation::program() {
  claim.die->add_bytes(size_of(request->payload()));
  turns->alter(claim, programming, fields->is_slc ? package->caching_ : package->programming_,
               package->times_.to_program(request->payload().get_address(), fields->is_slc),
               package->spec_.priority.time_to_suspend_program(),
               then<&DieOperation::finish>(this));
}

void Package::DieOperation::finish() {
  end_turn();
  package->operations_.finish(*this, then<&Request::complete_now>(request));
}

void Package::DieOperation::use_wires(Duration time, Bytes size, Callback next) {
  wire_time = time;
  wire_bytes = size;
  after_wires = next;
  claim_bus();
}

// Always the bus before the channel, so that no two transfers can wait for each other.
void Package::DieOperation::claim_bus() {
  if (package->bus_.has_room_for(1)) {
    take_bus();
  } else {
    package->bus_.wait_for_room(then<&DieOperation::take_bus>(this));
  }
}

inline void Package::DieOperation::take_bus() {
  Resource& channel = package->channel_;
  if (!fields->stays_in_package && !channel.has_room_for(1)) {
    package->bus_.hold();
    channel.wait_for_room(then<&DieOperation::take_channel>(this));
    return;
  }
  package->bus_.occupy();
  if (!fields->stays_in_package) channel.occupy();
  drive_wires();
}

void Package::DieOperation::take_channel() {
  package->bus_.begin();
  package->channel_.occupy();
  drive_wires();
}

inline void Package::DieOperation::drive_wires() {
  shift(UnitState::held, transferring);
  send_some();
}

// Each plane's page has a command of its own, so a higher class can get in between two.
void Package::DieOperation::send_some() {
  const SsdSpec& spec = package->spec_;
  const Bytes page = spec.geometry.page_size;
  const bool may_yield =
      spec.queues.arbitration.kind == Arbitration::Kind::priority && wire_bytes > page;
  const Duration time = may_yield ? std::min(wire_time, page / spec.bus_bandwidth) : wire_time;
  wire_time -= time;
  const bool shares_channel = !fields->stays_in_package && spec.geometry.packages > 1;
  package->agenda_.after(
      time, (shares_channel ? package->channel_ : package->bus_).cause(),
      may_yield ? then<&DieOperation::page_sent>(this) : then<&DieOperation::leave_wires>(this));
}

void Package::DieOperation::page_sent() {
  const Bytes page = package->spec_.geometry.page_size;
  wire_bytes -= page;
  package->bus_.monitor().add_bytes(page);
  if (!fields->stays_in_package) package->channel_.monitor().add_bytes(page);
  const Priority own = claim.origin.priority;
  if (package->bus_.is_wanted_above(own) ||
      (!fields->stays_in_package && package->channel_.is_wanted_above(own))) {
    release_wires({});
    claim_bus();
  } else {
    send_some();
  }
}

void Package::DieOperation::leave_wires() const {
  release_wires(wire_bytes);
  after_wires();
}

inline void Package::DieOperation::release_wires(Bytes moved) const {
  shift(transferring, UnitState::held);
  // What waits for the channel came before what waits for this bus.
  if (!fields->stays_in_package) package->channel_.vacate(moved);
  package->bus_.vacate(moved);
}

}  // namespace nearside
