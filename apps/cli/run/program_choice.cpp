#include "apps/cli/run/program_choice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "apps/workloads/compiled/user_program.hpp"
#include "apps/workloads/files/file_system_user.hpp"
#include "apps/workloads/io/trace_replay.hpp"
#include "apps/workloads/keyvalue/key_value_workload.hpp"
#include "apps/workloads/sharing/workload_pair.hpp"
#include "isa/script/definitions.hpp"
#include "platform/text/text.hpp"

namespace nearside {
namespace {

std::unique_ptr<Workload> make_workload(const std::string& name) {
  if (const WorkloadEntry* entry = find_workload(name)) return entry->make();
  std::vector<std::string> known;
  for (const WorkloadEntry& entry : workloads()) known.emplace_back(entry.name);
  throw InputError(Location::named("--workload " + name),
                   "there is no such workload" +
                       suggestion(name, known, "; the choices are: " + list_in_words(known)));
}

std::unique_ptr<Workload> make_one_or_pair(const Job& job, const Options& options) {
  const std::string& names = job.workload_name;
  const std::size_t sign = names.find(pair_sign);
  if (sign == std::string::npos) return make_workload(names);
  const Location where = Location::named("--workload " + names);
  if (sign != names.rfind(pair_sign)) throw InputError(where, "at most two workloads run at once");
  if (options.compare || options.placement) {
    throw InputError(where,
                     fmt::format("of two workloads, each has its default placement; leave out {}",
                                 options.compare ? "--compare" : "--on"));
  }
  const auto part = [&where](const std::string& name) {
    if (name.empty()) throw InputError(where, "name a workload on each side of the +");
    return WorkloadPair::Part{name, make_workload(name)};
  };
  return std::make_unique<WorkloadPair>(
      std::array{part(names.substr(0, sign)), part(names.substr(sign + 1))}, job.overheads);
}

}  // namespace

std::vector<Workload*> parts_of(Workload& workload) {
  const auto* pair = dynamic_cast<const WorkloadPair*>(&workload);
  if (pair == nullptr) return {&workload};
  return {pair->parts()[0].workload.get(), pair->parts()[1].workload.get()};
}

std::vector<std::string> declare_script_keys(Job& job, const script::Text& text, Config& config,
                                             Parameters& keys) {
  std::vector<std::string> prefixes{script::parameter_prefix};
  if (!text.uses_key_values()) return prefixes;
  job.script_servers = std::make_unique<kv::ClusterSpec>();
  job.script_servers->declare(keys, config);
  prefixes.insert(prefixes.end(), kv::key_prefixes.begin(), kv::key_prefixes.end());
  return prefixes;
}

std::vector<std::string> choose_program(Job& job, const Scenario& scenario, const Options& options,
                                        Config& config, Parameters& keys) {
  if (options.trace) {
    job.workload_name = "replay";
    job.workload = make_trace_replay({options.format, options.check, options.compare});
    keys.group("trace", *job.workload);
    return {trace_prefix};
  }
  std::vector<std::string> prefixes;
  if (options.program) {
    job.workload =
        make_user_program(*options.program, options.program_arguments, options.output.value_or(""));
  } else {
    job.workload_name = options.workload.value_or(std::string(scenario.workload));
    if (job.workload_name.empty()) return {};
    job.workload = make_one_or_pair(job, options);
    keys.group("workload", *job.workload);
    prefixes.push_back(workload_prefix);
  }
  if (auto* guest = dynamic_cast<GuestWorkload*>(job.workload.get())) {
    guest->declare_guest_keys(keys, config);
    prefixes.insert(prefixes.end(), guest::key_prefixes.begin(), guest::key_prefixes.end());
  }
  for (Workload* part : parts_of(*job.workload)) {
    if (auto* key_value = dynamic_cast<KeyValueWorkload*>(part)) {
      key_value->declare_cluster_keys(keys, config);
      prefixes.insert(prefixes.end(), kv::key_prefixes.begin(), kv::key_prefixes.end());
    }
    if (auto* user = dynamic_cast<FileSystemUser*>(part)) {
      user->declare_file_system_keys(keys, config);
      prefixes.emplace_back(pfs::key_prefix);
    }
  }
  return prefixes;
}

void report_unused(const Config& config, const std::string& prefix, const std::string& reason) {
  for (const auto& [key, setting] : config.settings()) {
    if (!starts_with(key, prefix) || setting.from_preset) continue;
    const std::string message = fmt::format("{} is not used, because {}", in_quotes(key), reason);
    if (setting.from_command_line()) throw InputError(setting.key_location, message);
    warn(setting.key_location, message);
  }
}

std::string why_unused(const std::string& prefix, const Options& options) {
  if (prefix == script::parameter_prefix) return "no script is running";
  if (prefix == trace_prefix) return "no trace is being replayed";
  if (std::count(kv::key_prefixes.begin(), kv::key_prefixes.end(), prefix) > 0)
    return "no key-value store is running";
  if (prefix == pfs::key_prefix) return "nothing is using the parallel file system";
  if (prefix != workload_prefix) return "no compiled program is running";
  if (options.program) return "--program runs no workload";
  return options.script ? "a script is running" : "a trace is being replayed";
}

}  // namespace nearside
