#include "models/ssd/package.hpp"

#include <string>
#include <utility>

namespace nearside {
namespace {

constexpr UnitState sensing = activity_state(0);
constexpr UnitState programming = activity_state(1);
constexpr UnitState transferring = activity_state(2);
constexpr UnitState erasing = activity_state(3);

Component die_component(std::string name, const SsdSpec& spec) {
  // The array's current goes into the bit lines, of which a page has one for each bit.
  const Bytes page = spec.geometry.page_size;
  const double width = static_cast<double>(page.value()) /
                       static_cast<double>(spec.rated_page_size.value_or(page).value());
  return {std::move(name),
          "dies",
          1,
          spec.standby_power,
          spec.selected_power,
          {{"sense", spec.read_power * width, "ssd.read_power"},
           {"program", spec.program_power * width, "ssd.program_power"},
           {"transfer", spec.selected_power, "ssd.selected_power"},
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
      channel_(channel),
      bus_(simulation, Component::with_one_activity(
                           leaf_name(*this, "bus"), "NAND buses", 1, Power(),
                           {"transfer", spec.bus_energy * spec.bus_bandwidth, "ssd.bus_energy"}, {},
                           "ssd.bus_bandwidth")
                           .as(Role::carries)),
      reading_(simulation.cause("dies", "flash read latency", {"ssd.read_time"})),
      programming_(simulation.cause("dies", "flash program latency", {"ssd.program_time"})),
      erasing_(simulation.cause("dies", "flash erase latency", {"ssd.erase_time"})) {
  if (spec.one_operation_per_package) {
    control_ = std::make_unique<EnergyMonitor>(
        simulation, Component::with_one_activity(leaf_name(*this, "control"), "packages", 1,
                                                 Power(), {"operate", Power()}));
  }
  for (std::uint32_t die = 0; die < spec.geometry.dies; ++die) {
    if (die == 0 || !control_) turns_.emplace_back(agenda_, spec.priority, control_.get());
    dies_.emplace_back(simulation,
                       die_component(leaf_name(*this, "die" + std::to_string(die)), spec));
  }
  if (coprocessor == nullptr) return;
  page_buffer_ = std::make_unique<Resource>(
      simulation, Component::buffer(leaf_name(*this, "page_buffer"), "page buffers",
                                    spec.page_buffer_pages(), "ssd.page_buffer"));
  coprocessor_ =
      std::make_unique<Node>("coproc", simulation, id, "coprocessor", *coprocessor, nullptr);
}

void Package::execute(Request& request) {
  const NandFields& fields = extension<NandFields>(request.payload());
  if (fields.command == NandCommand::exchange) {
    const Bytes size = size_of(request.payload());
    channel_.use(size / spec_.bus_bandwidth, size, then<&Request::complete>(&request));
    return;
  }
  DieTurns& turns = turns_[control_ ? 0 : fields.die];
  DieOperation& operation =
      operations_.start({this, &request, fields, &dies_.at(fields.die), &turns, {}, {}, {}});
  turns.claim({operation.die,
               fields.command == NandCommand::read || fields.command == NandCommand::sense,
               then<&DieOperation::send_command>(&operation)});
}

std::uint64_t Package::suspensions() const {
  std::uint64_t total = 0;
  for (const DieTurns& turns : turns_) total += turns.suspensions();
  return total;
}

// A program's command goes with its data.
void Package::DieOperation::send_command() {
  const Duration time = package->spec_.command_time;
  if (fields.command == NandCommand::program) {
    const Bytes size = size_of(request->payload());
    use_wires(time + size / package->spec_.bus_bandwidth, size, then<&DieOperation::program>(this));
  } else if (time == Duration()) {
    start();
  } else {
    use_wires(time, {}, then<&DieOperation::start>(this));
  }
}

void Package::DieOperation::start() {
  const SsdSpec& spec = package->spec_;
  if (fields.command == NandCommand::erase) {
    turns->alter(erasing, package->erasing_, spec.erase_time, spec.priority.time_to_suspend_erase(),
                 then<&DieOperation::finish>(this));
    return;
  }
  die->shift(UnitState::held, sensing, 1);
  package->agenda_.after(time_for_row(spec.read_time), package->reading_,
                         then<&DieOperation::sensed>(this));
}

void Package::DieOperation::sensed() {
  const Bytes size = size_of(request->payload());
  die->shift(sensing, UnitState::held, 1);
  die->add_bytes(size);
  if (fields.command == NandCommand::sense) {
    finish();
  } else {
    use_wires(size / package->spec_.bus_bandwidth, size, then<&DieOperation::finish>(this));
  }
}

void Package::DieOperation::program() {
  const SsdSpec& spec = package->spec_;
  die->add_bytes(size_of(request->payload()));
  turns->alter(programming, package->programming_, time_for_row(spec.program_time),
               spec.priority.time_to_suspend_program(), then<&DieOperation::finish>(this));
}

void Package::DieOperation::finish() {
  turns->release();
  package->operations_.finish(*this, then<&Request::complete>(request));
}

/// The pages of a block take the bits of its cells in turn.
Duration Package::DieOperation::time_for_row(const std::vector<Duration>& by_page_type) const {
  return by_page_type[request->payload().get_address() % by_page_type.size()];
}

// Always the bus before the channel, so that no two transfers can wait for each other.
void Package::DieOperation::use_wires(Duration time, Bytes size, Callback next) {
  wire_time = time;
  wire_bytes = size;
  after_wires = next;
  package->bus_.acquire(fields.stays_in_package ? then<&DieOperation::drive_wires>(this)
                                                : then<&DieOperation::claim_channel>(this));
}

void Package::DieOperation::claim_channel() {
  package->channel_.acquire(then<&DieOperation::drive_wires>(this));
}

void Package::DieOperation::drive_wires() {
  die->shift(UnitState::held, transferring, 1);
  package->bus_.begin();
  if (!fields.stays_in_package) package->channel_.begin();
  const bool shares_channel = !fields.stays_in_package && package->spec_.geometry.packages > 1;
  package->agenda_.after(wire_time, (shares_channel ? package->channel_ : package->bus_).cause(),
                         then<&DieOperation::leave_wires>(this));
}

void Package::DieOperation::leave_wires() {
  const auto let_go = [this](Resource& wires) {
    wires.end(UnitState::first_activity, wire_bytes);
    wires.release();
  };
  die->shift(transferring, UnitState::held, 1);
  let_go(package->bus_);
  if (!fields.stays_in_package) let_go(package->channel_);
  after_wires();
}

}  // namespace nearside
