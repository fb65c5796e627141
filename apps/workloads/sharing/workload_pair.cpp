#include "apps/workloads/sharing/workload_pair.hpp"

#include <fmt/format.h>

#include <utility>

#include "apps/workloads/files/file_system_user.hpp"
#include "apps/workloads/sharing/side_by_side.hpp"
#include "platform/text/text.hpp"

namespace nearside {
namespace {

template <class Kind>
std::string workloads_of_kind() {
  std::vector<std::string> names;
  for (const WorkloadEntry& entry : workloads()) {
    const std::unique_ptr<Workload> workload = entry.make();
    if (dynamic_cast<const Kind*>(workload.get()) != nullptr) names.emplace_back(entry.name);
  }
  return list_in_words(names);
}

Location location_of(const std::array<WorkloadPair::Part, 2>& parts) {
  return Location::named("--workload " + parts[0].name + pair_sign + parts[1].name);
}

}  // namespace

// The file system has the first half whichever is named first, because a disk is faster there.
Machine half_of(const Machine& machine, bool is_for_stores) {
  Machine half = machine;
  const Bytes stripe = machine.page_size * machine.drives * machine.disks_in_drive;
  half.capacity = stripe * (machine.capacity.value() / 2 / stripe.value());
  half.first_address = is_for_stores ? half.capacity.value() : 0;
  for (Tier& tier : half.tiers) {
    const bool has_only_clients =
        tier.placement == Placement::host && kv::default_placement(machine) != Placement::host;
    if (tier.has_dram && !has_only_clients) tier.memory = Bytes(tier.memory.value() / 2);
  }
  return half;
}

WorkloadPair::WorkloadPair(std::array<Part, 2> parts, const Overheads& overheads)
    : parts_(std::move(parts)), overheads_(overheads) {
  bool has_files_user = false;
  for (const Part& part : parts_) {
    if (const auto* user = dynamic_cast<const KeyValueWorkload*>(part.workload.get()))
      stores_user_ = user;
    has_files_user |= dynamic_cast<const FileSystemUser*>(part.workload.get()) != nullptr;
  }
  if (stores_user_ != nullptr && has_files_user) return;
  throw InputError(
      location_of(parts_),
      fmt::format("two workloads run at once only if one uses key-value stores ({}) "
                  "and the other the file system ({})",
                  workloads_of_kind<KeyValueWorkload>(), workloads_of_kind<FileSystemUser>()));
}

std::vector<BoundValue> WorkloadPair::values_with_input() const {
  return parts_.front().workload->values_with_input();
}

void WorkloadPair::fit_to(const Machine& machine, const Config& config) {
  for (const Part& part : parts_) {
    const Target target = target_of(part, machine);
    part.workload->fit_to(target.machine(), config);
    const auto* files_user = dynamic_cast<const FileSystemUser*>(part.workload.get());
    if (files_user == nullptr) {
      stores_user_->check_placement(config, target.machine(), target.placement());
    } else if (!files_user->uses_files(machine)) {
      throw InputError(location_of(parts_),
                       part.name +
                           " would read the drives' blocks, which the stores share; set "
                           "workload.through=files");
    }
  }
}

std::string WorkloadPair::data_in_words() const {
  const auto in_words = [](const Part& part) {
    return fmt::format("{} of {}{}", part.name, part.workload->data_in_words(),
                       part.workload->mode() == Mode::size_only ? ", size-only" : "");
  };
  return in_words(parts_[0]) + "; beside it, " + in_words(parts_[1]);
}

std::unique_ptr<Program> WorkloadPair::plan(const Target& target) const {
  std::vector<NamedProgram> programs;
  for (const Part& part : parts_) {
    const Target own = target_of(part, target.machine());
    programs.push_back({part.name, own.placement(), part.workload->plan(own)});
  }
  return side_by_side(std::move(programs));
}

void WorkloadPair::declare_algorithm(Parameters& keys) {
  for (const Part& part : parts_) part.workload->declare(keys);
}

void WorkloadPair::prepare(const Config& config) {
  parts_[0].workload->load(input(), seed(), config);
  parts_[1].workload->load(std::nullopt, seed(), config);
}

Target WorkloadPair::target_of(const Part& part, const Machine& whole) const {
  const Machine half = half_of(whole, part.workload.get() == stores_user_);
  return {half, part.workload->default_placement(half), overheads_.by_workload.at(part.name),
          &part == parts_.data() ? input_or("") : ""};
}

}  // namespace nearside
