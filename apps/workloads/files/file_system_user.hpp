#pragma once

#include "apps/software/pfs/spec.hpp"
#include "apps/workloads/target.hpp"

namespace nearside {

/// Where an application on files runs unless the user says: beside any buffer nodes, and else on
/// the nodes with a DRAM that are nearest the data.
inline Placement file_user_placement(const Machine& machine) {
  return machine.buffers.count > 0 ? Placement::host : machine.nearest_to_data(true);
}

/// What a workload that uses the parallel file system has beside `Workload`.
class FileSystemUser {
 public:
  virtual ~FileSystemUser() = default;

  /// Declares the file system's keys, and gives the configuration the defaults that it lacks.
  void declare_file_system_keys(Parameters& keys, Config& config) {
    pfs::add_defaults(config);
    keys.group("pfs", file_system_);
  }

  /// False if it has another way to its data, and takes that on every placement.
  [[nodiscard]] virtual bool uses_files(const Machine& /*machine*/) const { return true; }

 protected:
  [[nodiscard]] const pfs::Spec& file_system() const { return file_system_; }

 private:
  pfs::Spec file_system_;
};

}  // namespace nearside
