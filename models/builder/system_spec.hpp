#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "models/compute/io_stack_spec.hpp"
#include "models/compute/uncore_spec.hpp"
#include "models/drive/buffer_spec.hpp"
#include "models/drive/drive_set_spec.hpp"
#include "models/net/network_spec.hpp"
#include "platform/api/machine.hpp"

namespace nearside {

/// Whether drives on a network reach each other directly, or only through the host.
enum class Distribution : std::uint8_t { full, partial };

/// Identical clients, of which programs start on the first.
struct HostSpec : NodeSpec {
  std::uint32_t count = 1;
  Power base_power;
  std::optional<double> price;
  UncoreSpec uncore;
  IoStackSpec io;

  void declare(Parameters& keys);
};

/// How programs treat data, whatever node they run on.
struct GeneralSpec {
  Bytes word_size;
  std::optional<std::uint64_t> stripes_in_flight;

  void declare(Parameters& keys);
};

/// What turns the parts' prices and a run's energy into the cost of that run.
struct CostSpec {
  double years = 0;
  std::optional<double> per_kwh;

  void declare(Parameters& keys);
};

/// The processor of each node at a placement.
struct PlacedProcessor {
  Placement placement;
  const ProcessorSpec* spec = nullptr;
  std::string prefix;  ///< Of its keys, in full: "drives.smart.controller.".
};

/// The hosts, any network, and the graph of the parts that are attached to them. As a DriveSpec it
/// is a drive of the set that holds the data.
class SystemSpec : public DriveSpec {
 public:
  GeneralSpec general;
  HostSpec host;
  NetworkSpec network;
  Distribution distribution = Distribution::full;
  BufferSpec buffers;
  CostSpec cost;

  // These three come in this order, with the binding of the keys before the last.
  /// Finds the parts that the configuration has, and removes the keys of all others. `data` names
  /// the drives that hold the data. Throws InputError for such a key that a user has set, and for
  /// parts that form no tree.
  void choose_parts(Config& config, const std::optional<Setting>& data = std::nullopt);
  void declare(Parameters& keys);
  /// Throws InputError for values that cannot work together.
  void complete(const Config& config);

  /// Once the keys are bound: the same system for a tenant whose `data` is on other drives. It is
  /// yet to be completed.
  [[nodiscard]] SystemSpec with_data(const std::optional<Setting>& data) const;

  /// In the order of the configuration.
  [[nodiscard]] const std::vector<std::shared_ptr<PartSpec>>& parts() const { return parts_; }
  /// Null if there is none of that name.
  [[nodiscard]] const PartSpec* find(const std::string& name) const;
  [[nodiscard]] const DriveSetSpec& data() const { return *data_; }
  [[nodiscard]] bool has_network() const { return network.model != NetworkModel::none; }
  /// How many drives each group on the network has.
  [[nodiscard]] std::vector<std::uint32_t> group_sizes() const;

  /// Why a part's nodes cannot work on the data, or empty if they can.
  [[nodiscard]] std::string why_unreachable(const PartSpec& part) const;
  [[nodiscard]] Machine machine() const;
  /// The same with only a part of each drive: its `capacity`, and the pages that it reads
  /// `at_once`.
  [[nodiscard]] Machine machine_with(Bytes capacity, std::uint64_t at_once) const;
  /// Of the machine's tiers.
  [[nodiscard]] std::vector<PlacedProcessor> processors() const;
  [[nodiscard]] const ProcessorSpec& processor_at(Placement placement) const;
  /// How far a stream that a tier of the machine works on runs ahead.
  [[nodiscard]] std::uint64_t stripes_in_flight(const Machine& machine, const Tier& tier) const;

 private:
  void choose_network(Config& config);
  void choose_hosts(Config& config);
  void choose_buffers(Config& config);

  std::vector<std::shared_ptr<PartSpec>> parts_;
  const DriveSetSpec* data_ = nullptr;
};

}  // namespace nearside
