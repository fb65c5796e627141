#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "apps/software/process/guest_program.hpp"
#include "apps/workloads/workload.hpp"

namespace nearside {

/// A workload that is a compiled program, with the files that it finds on the drives.
class GuestWorkload : public Workload {
 public:
  /// Declares the keys that all of them have, outside `workload`.
  void declare_guest_keys(Parameters& keys, const Config& config) { spec_.declare(keys, config); }
  /// Before `fit_to`.
  void set_cores(guest::CoreSource cores) { cores_ = std::move(cores); }
  [[nodiscard]] std::vector<std::string> later_inputs() const override { return other_files_; }

  void fit_to(const Machine& machine, const Config& config) override;
  [[nodiscard]] std::unique_ptr<Program> plan(const Target& target) const override;

 protected:
  [[nodiscard]] const guest::GuestSpec& spec() const { return spec_; }
  [[nodiscard]] const guest::Launch& launch() const { return *launch_; }
  [[nodiscard]] guest::Interpretation interpretation() const;
  /// A program that was built with the simulator. Throws InputError if it was left out.
  static guest::Image built_in(const std::string& name);
  /// Throws a SimulationError unless a built-in program has succeeded.
  static void check_success(const guest::Outcome& outcome);

 private:
  /// The image, the arguments and the files. The rest is filled in.
  [[nodiscard]] virtual guest::Launch make_launch(const os::Drives& drives) const = 0;
  [[nodiscard]] virtual std::unique_ptr<Answer> interpret(const guest::Outcome& outcome) const = 0;
  [[nodiscard]] bool has_size_only_mode() const final { return false; }

  guest::GuestSpec spec_;
  guest::CoreSource cores_;
  std::vector<std::string> other_files_;
  std::unique_ptr<guest::Launch> launch_;
};

}  // namespace nearside
