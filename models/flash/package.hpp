#pragma once

#include <cstdint>
#include <deque>
#include <memory>

#include "models/cpu/node.hpp"
#include "models/flash/ssd_spec.hpp"

namespace nearside {

/// A flash package: dies on one NAND bus and, optionally, a coprocessor with its page buffer.
/// A die senses or programs without the bus, and is occupied until its page registers are empty.
class Package : public sc_core::sc_module {
 public:
  /// `index` is its number among all the drive's packages.
  Package(const sc_core::sc_module_name& name, Simulation& simulation, const SsdSpec& spec,
          const ProcessorSpec* coprocessor, std::uint32_t index, Resource& channel);

  /// Takes NandFields commands from the controller.
  TargetPort port;

  /// Null without a coprocessor.
  Node* coprocessor() { return coprocessor_.get(); }
  /// The controller reserves its pages before it sends a read.
  Resource* page_buffer() { return page_buffer_.get(); }
  EnergyMonitor& die_monitor(std::uint32_t die) { return dies_[die].monitor(); }

 private:
  /// A read is sense, then transfer; a program is transfer, then program.
  struct DieOperation {
    Package* package = nullptr;
    Request* request = nullptr;
    NandFields fields;
    Resource* die = nullptr;

    void die_granted();
    void sensed();
    void claim_bus();
    void claim_channel();
    void transfer();
    void transferred();
    void programmed();
    void finish();
  };

  void execute(Request& request);

  Agenda& agenda_;
  const SsdSpec& spec_;
  Resource& channel_;
  Resource bus_;
  std::deque<Resource> dies_;
  std::unique_ptr<Resource> page_buffer_;
  std::unique_ptr<Node> coprocessor_;
  Pool<DieOperation> operations_;
};

}  // namespace nearside
