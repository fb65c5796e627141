#include "models/builder/builder.hpp"

#include <algorithm>

#include "models/builder/part_types.hpp"
#include "models/volume/raid0.hpp"

namespace nearside {
namespace {

struct Subsystem : sc_core::sc_module {
  Subsystem(const sc_core::sc_module_name& name,
            const std::function<void(const std::string&)>& contents)
      : sc_module(name) {
    contents(this->name());
  }
};

/// A user may give a part the name of one of our own modules.
std::string free_module_name(std::string name) {
  while (sc_core::sc_find_object(name.c_str()) != nullptr) name += "_";
  return name;
}

/// Leads a drive's own requests and its messages past what has been put before it.
class Bypass : public sc_core::sc_module {
 public:
  Bypass(const sc_core::sc_module_name& name, Simulation& simulation, const Router& router,
         const Station& drive)
      : sc_module(name),
        input(simulation, "input",
              [this, &router, &drive](Request& request) {
                const auto* fields = find_extension<BlockFields>(request.payload());
                const bool is_inside =
                    fields == nullptr || &router.station_of(fields->requester) == &drive;
                pass_on(request, is_inside ? to_drive : to_inserted);
              }),
        from_inserted(simulation, "from_inserted",
                      [this](Request& request) { pass_on(request, to_drive); }),
        to_inserted(simulation, "to_inserted"),
        to_drive(simulation, "to_drive") {}

  TargetPort input;
  TargetPort from_inserted;
  InitiatorPort to_inserted;
  InitiatorPort to_drive;

 private:
  static void pass_on(Request& request, InitiatorPort& port) { port.forward(request); }
};

}  // namespace

Builder::Builder(Simulation& simulation, const SystemSpec& spec)
    : simulation_(simulation), spec_(spec), router_(simulation), sets_(1) {
  add_hosts();
  if (spec.distribution == Distribution::partial) router_.centralise(spec.host.dram.usable());
  add_parts();
  if (spec.buffers.count > 0) {
    part_ = &simulation.part(
        {"buffers", "buffers", "network", spec.buffers.count, spec.buffers.like, {}, ""});
    simulation.adding(*part_);
    spec.buffers.build(*this);
  }
  if (spec.has_network()) add_network();
  for (const std::function<void()>& add : base_loads_) add();
  in_module(free_module_name("router"), [this](const std::string& /*path*/) {
    for (DriveSet& set : sets_) join(set);
    pcie_.wire(simulation_, *stations().front().nodes.front());
    for (Station& station : stations()) station.window = pcie_.window_of(station.device);
    std::vector<VolumePort*> volumes;
    for (const Tenant& tenant : simulation_.tenants())
      volumes.push_back(&set_called(tenant.policy().drives).volume);
    router_.wire(network_.get(), std::move(volumes));
  });
  simulation.adding(Equipment::hosts).adding(simulation.parts().front());
}

Builder::~Builder() {
  network_.reset();
  while (!kept_.empty()) kept_.pop_back();
}

void Builder::add_hosts() {
  const HostSpec& host = spec_.host;
  part_ = &simulation_.adding(Equipment::hosts).part(simulation_.parts().front());
  part_->count = host.count;
  for (std::uint32_t index = 0; index < host.count; ++index) {
    const std::string name = host.count == 1 ? "host" : "host" + std::to_string(index);
    Node& node = make<Node>(name.c_str(), simulation_, NodeId{Placement::host, index}, "host",
                            host.processor, &host.dram);
    node.add_uncore(host.uncore);
    node.add_io_stack(host.io);
    Station& station = router_.add({node.id(), {&node}, nullptr, false, &sets_.front().volume});
    put_on_network(hosts_, station, name, host.count == 1 ? "the host" : "hosts", &node);
    hosts_.endpoints.back().part = nullptr;
    add_base_load(name, "host base load", host.base_power, "host.base_power");
  }
}

void Builder::add_parts() {
  for (const PartType& type : part_types<true>()) {
    for (const std::shared_ptr<PartSpec>& part : spec_.parts()) {
      if (part->type != type.table || !part->is_present) continue;
      part_spec_ = part.get();
      part_ = &simulation_.part({part->name, part->type, part->attach, part->units(), part->like,
                                 part->scope, part->is_named() ? part->name : ""});
      simulation_.adding(Equipment::hosts).adding(*part_);
      const auto build = [&](const std::string& /*path*/) { type.build(*part, *this); };
      if (part->is_named()) {
        in_module(free_module_name(part->name), build);
      } else {
        build("");
      }
    }
  }
}

void Builder::add_network() {
  std::uint32_t address = 0;
  for (const Attached* list : {&drives_, &others_, &hosts_}) {
    for (Station* station : list->stations) station->address = address++;
  }
  simulation_.adding(simulation_.part({"network", "network", "host", 1, "", {}, ""}));
  network_ =
      make_network("network", simulation_, spec_.network,
                   {drives_.endpoints, others_.endpoints, hosts_.endpoints, spec_.group_sizes()});
}

DriveSet& Builder::set_called(const std::string& name) {
  if (name.empty()) return sets_.front();
  return *std::find_if(sets_.begin(), sets_.end(),
                       [&name](const DriveSet& set) { return set.part->name == name; });
}

void Builder::join(DriveSet& set) {
  set.volume.socket = set.entries.front();
  if (set.entries.size() == 1) return;
  auto& array = make<Raid0>(sc_core::sc_gen_unique_name("array"), simulation_, set.volume.stripes,
                            set.drive_capacity);
  if (set.has_zones) array.take_chunks_for_zones();
  for (std::uint32_t index = 0; index < set.entries.size(); ++index)
    array.member_socket(index).bind(*set.entries[index]);
  set.volume.socket = &array.host_port.socket;
}

void Builder::before_each_drive(const Insert& insert) {
  const auto set = std::find_if(sets_.begin(), sets_.end(), [this](const DriveSet& each) {
    return each.part != nullptr && each.part->name == part_spec_->attach;
  });
  if (set == sets_.end())
    throw InputError(part_spec_->attached_at,
                     in_quotes(part_spec_->name) + " must be attached to a set of drives");
  // In the graph it comes before the drives, and before whatever was put there earlier.
  Part* next = set->part;
  while (next->parent != spec_.find(set->part->name)->attach)
    next = &simulation_.part({next->parent, "", "", 1, "", {}, ""});
  part_->parent = std::exchange(next->parent, part_->name);
  part_->count = set->part->count;
  simulation_.adding(Equipment::drives);
  for (std::uint32_t index = 0; index < set->entries.size(); ++index) {
    auto& bypass = make<Bypass>(sc_core::sc_gen_unique_name("bypass"), simulation_, router_,
                                *set->stations[index]);
    bypass.to_drive.socket.bind(*set->entries[index]);
    bypass.to_inserted.public_socket().bind(insert(index, bypass.from_inserted.socket));
    set->entries[index] = &bypass.input.socket;
  }
}

void Builder::in_module(const std::string& name,
                        const std::function<void(const std::string&)>& contents) {
  // It is to outlast what is in it.
  const std::size_t place = kept_.size();
  kept_.emplace_back();
  std::shared_ptr<void> module = std::make_shared<Subsystem>(name.c_str(), contents);
  kept_[place] = std::move(module);
}

// They are made last, so that tables end with them.
void Builder::add_base_load(const std::string& path, const char* group, Power power,
                            const char* key) {
  if (power == Power()) return;
  base_loads_.emplace_back(
      [this, part = part_, owner = simulation_.equipment_being_added(),
       component = Component::constant_load(path + ".base", group, 1, power, key)] {
        make<EnergyMonitor>(simulation_.adding(owner).adding(*part), component);
      });
}

DriveSet& Builder::add_volume(StripeMap stripes, Bytes drive_capacity, bool holds_data) {
  DriveSet& set = holds_data ? sets_.front() : sets_.emplace_back();
  set.volume.stripes = stripes;
  set.drive_capacity = drive_capacity;
  set.part = part_;
  return set;
}

void Builder::put_on_network(Attached& list, Station& station, const std::string& name,
                             const char* kind, Node* worker) {
  list.stations.push_back(&station);
  list.endpoints.push_back(
      {worker, name, kind, simulation_.equipment_being_added(), &simulation_.part_being_added()});
}

void Builder::put(Station& station, const PartSpec& part, Attached& list, const char* kind,
                  Node* worker) {
  if (part.is_on_network()) {
    put_on_network(list, station,
                   (part.is_named() ? part.name + "_" : "drive") + std::to_string(station.id.index),
                   kind, worker);
    return;
  }
  PcieTree::Branch& branch = pcie_.branch(part.attach);
  branch.devices.push_back(station.device);
  station.branch = &branch;
}

void Builder::attach(Device& device, NodeId id, const PartSpec& part) {
  Station& station = router_.add({id, device.nodes(), &device, false, &sets_.front().volume});
  put(station, part, others_, "nodes", station.nodes.front());
}

void Builder::attach(Drive& drive, NodeId id, const DriveSetSpec& part, DriveSet& set) {
  Station& station = router_.add({id, drive.nodes(), &drive, true, &set.volume});
  const bool has_adapter = station.nodes.empty() || part.server == DriveSetSpec::Server::adapter;
  put(station, part, drives_, "drives", has_adapter ? nullptr : station.nodes.front());
  set.volume.branch = station.branch;
  set.volume.serves_parts = !part.has_disks();
  set.stations.push_back(&station);
  set.entries.push_back(&drive.host_socket());
}

void Builder::attach_array_controller(Node& controller, DriveSet& set) {
  Station& station = router_.add({controller.id(), {&controller}, nullptr, false, &set.volume});
  put_on_network(others_, station, part_->label + "controller", "the controller", &controller);
}

void Builder::attach_buffer(Drive& drive, NodeId id) {
  DriveSet& set = add_volume({}, {}, false);
  set.entries.push_back(&drive.host_socket());
  Station& station = router_.add({id, drive.nodes(), &drive, false, &set.volume});
  put_on_network(others_, station, "buffer" + std::to_string(id.index), "buffer nodes",
                 station.nodes.front());
}

Bytes Builder::host_bytes() const {
  return spec_.data().is_on_network() ? network_->host_bytes() : pcie_.host_bytes();
}

}  // namespace nearside
