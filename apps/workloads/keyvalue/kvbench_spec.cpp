#include "apps/workloads/keyvalue/kvbench_spec.hpp"

#include <algorithm>
#include <array>

#include "platform/text/text.hpp"

namespace nearside::kvbench {
namespace {

constexpr std::array<Phase, 16> known_phases{
    {{"fillseq", Action::fill},
     {"fillrandom", Action::fill, Order::shuffled},
     {"fillsync", Action::fill, Order::shuffled, true},
     {"overwrite", Action::overwrite, Order::random},
     {"readseq", Action::get},
     {"readrandom", Action::get, Order::random},
     {"readreverse", Action::get_reverse, Order::descending},
     {"readmissing", Action::get_missing, Order::random},
     {"readhot", Action::get, Order::hot},
     {"seekrandom", Action::seek, Order::random},
     {"deleteseq", Action::remove},
     {"deleterandom", Action::remove, Order::shuffled},
     {"compact", Action::settle},
     {"settle", Action::settle},
     {"p2pget", Action::p2p_get},
     {"p2pput", Action::p2p_put}}};

std::vector<std::string> phase_names() {
  std::vector<std::string> names;
  names.reserve(known_phases.size());
  for (const Phase& phase : known_phases) names.emplace_back(phase.name);
  return names;
}

std::vector<Phase> phases_in(const std::string& list) {
  const std::vector<std::string> names = phase_names();
  std::vector<Phase> phases;
  for (const std::string& item : list_items(list)) {
    if (item.empty()) continue;  // db_bench's own list ends with a comma.
    const auto found = std::find(names.begin(), names.end(), to_lower(item));
    if (found == names.end()) {
      throw ValueError("there is no phase " + in_quotes(item) +
                       suggestion(item, names, "; the choices are " + list_in_words(names)));
    }
    phases.push_back(known_phases.at(static_cast<std::size_t>(found - names.begin())));
  }
  if (phases.empty()) throw ValueError("name at least one phase, such as fillseq");
  return phases;
}

}  // namespace

void Spec::declare(Parameters& keys) {
  Parameter& list =
      keys.add_text("phases", phase_list, "What to do, in order, in db_bench's words");
  list.accepts = "a list of " + list_in_words(phase_names(), "and");
  list.fill = [this](const Setting& given) { phases = phases_in(phase_list = given.text); };
  list.or_default("fillseq,readseq,readrandom,readmissing");

  keys.add("num", num, {"1", "1e12"}, "Keys, on all servers together").or_default("1000");
  keys.add("reads", reads, {"1", "1e12"}, "Operations of a phase that does not fill; auto is num")
      .or_default("auto");
  or_plain_bytes(keys.add("key_size", key_size, {"1B", "16MiB"},
                          "Of each key: up to 16 decimal digits, and then zero bytes"))
      .or_default("16B");
  or_plain_bytes(keys.add("value_size", value_size, {"0B", "4GiB"}, "Of each value"))
      .or_default("1MB");
  keys.add("threads", threads, {"1", "1000"},
           "Of the client, each with a connection to each server")
      .or_default("1");
  keys.add("depth", depth, {"1", "1000"},
           "Requests that each thread keeps outstanding at each server; auto shares what the "
           "server allows among the threads, but is 1 on the server's own node")
      .or_default("auto");
  keys.add_choice("reverse_with", reverse_with, {"previous", "get"},
                  "Whether readreverse uses get_previous, or gets in falling order")
      .or_default("previous");
  keys.add("p2p_batch", p2p_batch, {"1", "1e6"},
           "Keys in a P2P command, or as many as fill half of the largest message")
      .or_default("512");
  client.declare(keys);
}

std::uint64_t Spec::operations_of(const Phase& phase) const {
  if (phase.action == Action::fill) return num;
  const bool repeats_keys = phase.order == Order::random || phase.order == Order::hot;
  return repeats_keys ? reads.value_or(num) : std::min(reads.value_or(num), num);
}

const Phase* Spec::first_copy() const {
  const auto found =
      std::find_if(phases.begin(), phases.end(), [](const Phase& phase) { return phase.copies(); });
  return found == phases.end() ? nullptr : &*found;
}

}  // namespace nearside::kvbench
