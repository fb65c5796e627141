#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "apps/workloads/keyvalue/key_value_workload.hpp"
#include "apps/workloads/registry.hpp"

namespace nearside {

/// Joins two names: "ycsb+ior".
inline constexpr char pair_sign = '+';

/// What one of the two services has of a system: half of all storage, and half of each DRAM that
/// they may share. The hosts' is whole unless the key-value stores are there.
Machine half_of(const Machine& machine, bool is_for_stores);

/// A key-value workload and one that uses the file system, on the same drives at once. Each has its
/// default placement, and the first gets the input.
class WorkloadPair final : public Workload {
 public:
  struct Part {
    std::string name;
    std::unique_ptr<Workload> workload;
  };

  /// Throws InputError unless there is one of each kind. The overheads must last until `plan`.
  WorkloadPair(std::array<Part, 2> parts, const Overheads& overheads);

  [[nodiscard]] const std::array<Part, 2>& parts() const { return parts_; }

  [[nodiscard]] std::vector<BoundValue> values_with_input() const override;
  void fit_to(const Machine& machine, const Config& config) override;
  /// That of the stores.
  [[nodiscard]] Placement default_placement(const Machine& machine) const override {
    return stores_user_->default_placement(machine);
  }
  /// Of both, each with its name.
  [[nodiscard]] std::string data_in_words() const override;
  [[nodiscard]] std::unique_ptr<Program> plan(const Target& target) const override;

 private:
  [[nodiscard]] bool has_size_only_mode() const override { return false; }
  void declare_algorithm(Parameters& keys) override;
  // The parts load their data in `prepare`.
  std::vector<std::string> read_path(const std::string& path) override { return {path}; }
  void generate(const Config& /*config*/) override {}
  void prepare(const Config& config) override;

  [[nodiscard]] Target target_of(const Part& part, const Machine& whole) const;

  std::array<Part, 2> parts_;
  const Overheads& overheads_;
  const KeyValueWorkload* stores_user_ = nullptr;
};

}  // namespace nearside
