#include "models/builder/system_spec.hpp"

#include <fmt/format.h>

#include <numeric>

#include "models/builder/graph_config.hpp"
#include "platform/core/absent_part.hpp"

namespace nearside {
namespace {

/// Without one, a preset's count of such nodes is dropped, and the user's is refused.
void need_switched_network(Config& config, const SystemSpec& spec, const std::string& key,
                           const std::string& nodes) {
  if (spec.network.model == NetworkModel::switched) return;
  if (!config.find(key)->from_preset) {
    refuse_settings(config, {key, "network.model"}, nodes + " need network.model=switched");
  }
  config.erase(key);
}

/// Sets the key itself, so that the result says what was built.
void need_host_switch(Config& config, const SystemSpec& spec) {
  if (spec.network.model != NetworkModel::switched) return;
  const std::string key = "network.host_switch";
  if (const Setting* given = config.find(key)) {
    NetworkSpec network = spec.network;
    if (!read_early(config, "network", network, key) || network.switched.has_host_switch) return;
    if (!given->from_preset) {
      throw InputError(given->value_location,
                       "network.host_switch is false, but several hosts, or buffer nodes, need a "
                       "switch of their own");
    }
    config.erase(key);
  }
  Setting implied;
  implied.text = "true";
  implied.source = Source::assumed;
  implied.note = "there are several hosts, or buffer nodes";
  config.add_default(key, implied);
}

}  // namespace

void HostSpec::declare(Parameters& keys) {
  keys.add("count", count, {"1", "1024"}, "Identical hosts; more than one need a switched network")
      .or_default("1");
  NodeSpec::declare(keys);
  keys.add("base_power", base_power, {"0W", "100kW"},
           "What each host always draws beyond its components: supply, fans and board")
      .or_default("0W");
  keys.add_price("price", price, "What each host costs to buy, without its drives");
  keys.group("uncore", uncore);
  keys.group("io", io);
}

void CostSpec::declare(Parameters& keys) {
  keys.add("years", years, {"0.01", "100"},
           "The years of non-stop use over which the prices of the parts are spread")
      .or_default("5");
  keys.add_price("per_kwh", per_kwh, "The price of a kilowatt-hour, in the currency of the parts");
}

void GeneralSpec::declare(Parameters& keys) {
  keys.add("word_size", word_size, {"1B", "32B"}, "Bytes in a stored number or index");
  keys.add("stripes_in_flight", stripes_in_flight, {"1", "65536"},
           "How far a stream runs ahead, in stripes of one page from every plane or disk; auto is "
           "enough to keep the cores and the network busy, and at least 4")
      .or_default("auto");
}

void SystemSpec::choose_parts(Config& config, const std::optional<Setting>& data) {
  // A model that does not exist is reported with the keys of one that does.
  if (!read_early(config, "network", network, "network.model"))
    network.model = NetworkModel::switched;
  parts_ = read_graph(config, has_network());
  data_ = &drives_named(parts_, data);
  choose_network(config);
  choose_hosts(config);
  choose_buffers(config);
  for (const std::shared_ptr<PartSpec>& part : parts_) {
    Config own = config.within(part->scope);
    part->choose(own, *this);
    config.replace(part->scope, own);
    check_for_missing_keys(config, *part);
  }
}

void SystemSpec::choose_network(Config& config) {
  const bool is_used = std::any_of(parts_.begin(), parts_.end(),
                                   [](const auto& part) { return part->is_on_network(); });
  if (has_network() && !is_used) {
    warn(data_->named_at, "the network is left out, because no drives have attach = \"network\"");
    config.erase_if([](const std::string& key, const Setting& /*setting*/) {
      return starts_with(key, "network.") || key == "system.distribution";
    });
    network.model = NetworkModel::none;
  }
  if (!has_network()) {
    remove_absent_part(config, {"network.", "system.distribution"}, "network.model",
                       "this system has no network");
  } else if (network.model == NetworkModel::divided) {
    remove_absent_part(config, {"network.link.bandwidth", "network.link.latency"}, "network.model",
                       "a divided network has one network.bandwidth and one network.latency");
    remove_absent_part(
        config,
        {"network.frame.", "network.chunk_size", "network.nic.buffer", "network.uplink.",
         "network.tree", "network.gateway", "network.host_switch", "network.buffer_link.",
         "network.drive_ports.", "network.switch.", "network.router."},
        "network.model", "a divided network has no frames, switches or routers");
  } else {
    remove_absent_part(config,
                       {"network.bandwidth", "network.latency", "network.header_size",
                        "network.controller_link.", "network.drive_link."},
                       "network.model",
                       "a switched network has the keys under network.link and network.frame");
  }
}

void SystemSpec::choose_hosts(Config& config) {
  host.processor.choose(config, "host", nullptr);
  read_early(config, "host", host, "host.count");
  if (host.count == 1) return;
  need_switched_network(config, *this, "host.count", "several hosts");
  need_host_switch(config, *this);
}

void SystemSpec::choose_buffers(Config& config) {
  const std::string count_key = "buffer.count";
  if (!read_early(config, "buffer", buffers, count_key)) {
    // A bad count is reported alone, and not with every key of the nodes.
    Config alone;
    alone.add_default(count_key, *config.find(count_key));
    Parameters keys;
    keys.group("buffer", buffers);
    static_cast<void>(keys.bind(alone));
  }
  if (buffers.count > 0) need_switched_network(config, *this, count_key, "buffer nodes");
  if (buffers.count == 0 || config.find(count_key) == nullptr) {
    buffers.count = 0;
    // A sweep from no buffer nodes to some names their kind for all its points.
    const Setting* count = config.find(count_key);
    if (count != nullptr && count->from_command_line()) config.erase("buffer.like");
    remove_absent_part(config, {"buffer.", "network.buffer_link."}, count_key,
                       "this system has no buffer nodes");
    return;
  }
  BufferSpec::add_defaults(config, config.within(data_->scope), data_->has_disks());
  buffers.node.processor.choose(config, "buffer.cpu", &host.processor);
  need_host_switch(config, *this);
}

void SystemSpec::declare(Parameters& keys) {
  keys.group("system", general);
  keys.group("host", host);
  for (const std::shared_ptr<PartSpec>& part : parts_) declare_part(*part, keys);
  keys.group("network", network);
  if (has_network()) {
    keys.add_choice(
            "system.distribution", distribution, {"full", "partial"},
            "Whether drives reach each other directly, or the host receives and sends on all "
            "that goes between them")
        .or_default("full");
  }
  keys.group("buffer", buffers);
  keys.group("cost", cost);
}

void SystemSpec::complete(const Config& config) {
  static_cast<DriveSpec&>(*this) = *data_;
  host.processor.check(config);
  for (const std::shared_ptr<PartSpec>& part : parts_)
    part->check(config.within(part->scope), *this);
  // Only on a network must a memory hold a page.
  const Bytes page = data_->is_on_network() ? data_->page_size() : Bytes();
  host.dram.check(config, page, data_->page_key());
  if (buffers.count > 0) {
    buffers.node.processor.check(config);
    buffers.disk.check(config);
    buffers.node.dram.check(config, page, data_->page_key());
  }
  if (has_network()) network.check(config, group_sizes());
  if (!data_->is_on_network() && buffers.count > 0) {
    refuse_settings(
        config, {"buffer.count"},
        fmt::format("buffer nodes cannot reach the data, because {} is not on the network",
                    in_quotes(data_->name)));
  }
  if (!data_->is_on_network() && host.count > 1) {
    warn(data_->named_at,
         fmt::format("only the first host works, because the others cannot reach {}",
                     in_quotes(data_->name)));
  }
}

SystemSpec SystemSpec::with_data(const std::optional<Setting>& data) const {
  SystemSpec other = *this;
  other.data_ = &drives_named(parts_, data);
  return other;
}

const PartSpec* SystemSpec::find(const std::string& name) const {
  for (const std::shared_ptr<PartSpec>& part : parts_) {
    if (part->name == name && part->is_present) return part.get();
  }
  return nullptr;
}

// Sets share the switches of one group, unless any has groups of its own.
std::vector<std::uint32_t> SystemSpec::group_sizes() const {
  std::vector<std::uint32_t> sizes;
  bool has_groups = false;
  for (const std::shared_ptr<PartSpec>& part : parts_) {
    const auto* drives = dynamic_cast<const DriveSetSpec*>(part.get());
    if (drives == nullptr || !drives->is_on_network()) continue;
    has_groups |= !drives->groups.empty();
    if (drives->groups.empty()) sizes.push_back(drives->count);
    for (const std::uint64_t size : drives->groups)
      sizes.push_back(static_cast<std::uint32_t>(size));
  }
  if (has_groups) return sizes;
  return {std::accumulate(sizes.begin(), sizes.end(), std::uint32_t{0})};
}

}  // namespace nearside
