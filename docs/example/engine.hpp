#pragma once

#include <nearside/component.hpp>

// A component: an engine that sums the bytes that are written to it.
namespace example {

struct EngineSpec {
  nearside::Bandwidth bandwidth{2e9};
  nearside::Power power{0.5};

  void declare(nearside::Parameters& keys) {
    keys.add("bandwidth", bandwidth, {"1KB/s", "1TB/s"}, "How fast it sums").or_default("2GB/s");
    keys.add("power", power, {"0W", "100W"}, "What it draws while it does").or_default("0.5W");
  }
};

class Engine : public sc_core::sc_module {
 public:
  Engine(const sc_core::sc_module_name& name, nearside::Simulation& simulation,
         const EngineSpec& spec)
      : sc_module(name),
        port(simulation, "port", [this](nearside::Request& request) { add(request); }),
        timer_(spec.bandwidth),
        adder_(simulation, nearside::Component::with_one_activity(this->name(), "checksum engines",
                                                                  1, {}, {"sum", spec.power})) {}

  nearside::TargetPort port;

  [[nodiscard]] std::uint64_t sum() const { return sum_; }

 private:
  void add(nearside::Request& request) {
    const nearside::Bytes size = nearside::size_of(request.payload());
    const unsigned char* data = request.payload().get_data_ptr();
    for (std::uint64_t i = 0; i < size.value(); ++i) sum_ += data[i];
    // The Resource queues the requests, and keeps the time and the energy for every output.
    adder_.use(timer_.time_for(size), size, nearside::then<&nearside::Request::complete>(&request));
  }

  nearside::TransferTimer timer_;
  nearside::Resource adder_;
  std::uint64_t sum_ = 0;
};

}  // namespace example
