#include "models/flash/package.hpp"

#include <string>
#include <utility>

namespace nearside {
namespace {

constexpr UnitState sensing = activity_state(0);
constexpr UnitState programming = activity_state(1);
constexpr UnitState transferring = activity_state(2);

Component die_component(std::string name, const SsdSpec& spec) {
  return {std::move(name),
          "dies",
          1,
          spec.standby_power,
          spec.selected_power,
          {{"sense", spec.read_power},
           {"program", spec.program_power},
           {"transfer", spec.selected_power}}};
}

}  // namespace

Package::Package(const sc_core::sc_module_name& name, Simulation& simulation, const SsdSpec& spec,
                 const ProcessorSpec* coprocessor, std::uint32_t index, Resource& channel)
    : sc_module(name),
      port(simulation, "port", [this](Request& request) { execute(request); }),
      agenda_(simulation.agenda()),
      spec_(spec),
      channel_(channel),
      bus_(simulation,
           Component::with_one_activity(leaf_name(*this, "bus"), "NAND buses", 1, Power(),
                                        {"transfer", spec.bus_energy * spec.bus_bandwidth})) {
  for (std::uint32_t die = 0; die < spec.geometry.dies; ++die) {
    dies_.emplace_back(simulation,
                       die_component(leaf_name(*this, "die" + std::to_string(die)), spec));
  }
  if (coprocessor == nullptr) return;
  page_buffer_ = std::make_unique<Resource>(
      simulation,
      Component::buffer(leaf_name(*this, "page_buffer"), "page buffers", spec.page_buffer_pages()));
  coprocessor_ = std::make_unique<Node>("coproc", simulation, NodeId{Placement::coproc, index},
                                        "coprocessor", *coprocessor, nullptr);
}

void Package::execute(Request& request) {
  const NandFields& fields = extension<NandFields>(request.payload());
  if (fields.command == NandCommand::exchange) {
    const Bytes size = size_of(request.payload());
    channel_.use(size / spec_.bus_bandwidth, size, then<&Request::complete>(&request));
    return;
  }
  DieOperation& operation = operations_.take();
  operation = {this, &request, fields, &dies_.at(fields.die)};
  operation.die->acquire(then<&DieOperation::die_granted>(&operation));
}

void Package::DieOperation::die_granted() {
  if (fields.command == NandCommand::program) {
    claim_bus();
    return;
  }
  die->begin(sensing);
  package->agenda_.after(package->spec_.read_time, then<&DieOperation::sensed>(this));
}

void Package::DieOperation::sensed() {
  die->end(sensing, size_of(request->payload()));
  if (fields.command == NandCommand::sense) {
    finish();
  } else {
    claim_bus();
  }
}

// Always the bus before the channel, so that no two transfers can wait for each other.
void Package::DieOperation::claim_bus() {
  package->bus_.acquire(fields.stays_in_package ? then<&DieOperation::transfer>(this)
                                                : then<&DieOperation::claim_channel>(this));
}

void Package::DieOperation::claim_channel() {
  package->channel_.acquire(then<&DieOperation::transfer>(this));
}

void Package::DieOperation::transfer() {
  die->begin(transferring);
  package->bus_.begin();
  if (!fields.stays_in_package) package->channel_.begin();
  package->agenda_.after(size_of(request->payload()) / package->spec_.bus_bandwidth,
                         then<&DieOperation::transferred>(this));
}

void Package::DieOperation::transferred() {
  const auto let_go = [size = size_of(request->payload())](Resource& wires) {
    wires.end(UnitState::first_activity, size);
    wires.release();
  };
  die->end(transferring);
  let_go(package->bus_);
  if (!fields.stays_in_package) let_go(package->channel_);
  if (fields.command == NandCommand::read) {
    finish();
    return;
  }
  die->begin(programming);
  package->agenda_.after(package->spec_.program_time, then<&DieOperation::programmed>(this));
}

void Package::DieOperation::programmed() {
  die->end(programming, size_of(request->payload()));
  finish();
}

void Package::DieOperation::finish() {
  die->release();
  package->operations_.finish(*this, then<&Request::complete>(request));
}

}  // namespace nearside
