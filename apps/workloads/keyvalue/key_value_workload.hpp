#pragma once

#include "apps/software/kv/server/cluster_spec.hpp"
#include "apps/workloads/workload.hpp"

namespace nearside {

/// A workload whose clients run on the host, and call a key-value server on each node of the
/// placement.
class KeyValueWorkload : public Workload {
 public:
  /// Declares the keys that all of them have, outside `workload`.
  void declare_cluster_keys(Parameters& keys, Config& config) {
    cluster_spec_.declare(keys, config);
  }
  /// Throws InputError unless it can run there. Called for each placement, after `fit_to`.
  virtual void check_placement(const Config& config, const Machine& machine,
                               Placement placement) const {
    cluster_spec_.check(config, machine, placement);
  }

  [[nodiscard]] Placement default_placement(const Machine& machine) const override {
    return kv::default_placement(machine);
  }
  [[nodiscard]] bool needs_dram() const override { return true; }
  [[nodiscard]] const kv::ClusterSpec& cluster_spec() const { return cluster_spec_; }

 private:
  [[nodiscard]] bool has_size_only_mode() const final { return false; }

  kv::ClusterSpec cluster_spec_;
};

}  // namespace nearside
