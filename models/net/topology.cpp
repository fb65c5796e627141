#include "models/net/topology.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>

#include "platform/text/text.hpp"

namespace nearside::net {
namespace {

[[noreturn]] void refuse_unconnected(std::uint64_t drive, const std::string& cause) {
  throw ValueError(fmt::format("drive {} is not connected: {}", drive, cause));
}

std::string switches_in_words(std::uint64_t count) {
  return fmt::format("{} switch{}", count, count == 1 ? "" : "es");
}

/// Adds the tree of one group to a plan, level by level from the drives up.
class TreeBuilder {
 public:
  TreeBuilder(const SwitchedSpec& spec, std::vector<Branch>& plan) : spec_(spec), plan_(plan) {}

  void build(std::uint32_t first_drive, std::uint32_t drives) {
    add_leaves(first_drive, drives);
    while (spec_.tree.empty() ? width_ > 1 : level_ < spec_.tree.size()) add_level();
    if (width_ == 1) return;
    refuse_unconnected(
        plan_[plan_.size() - width_ + 1].first_drive,
        fmt::format("nothing joins the {} at the top of network.tree, which counts from the "
                    "drives up and must end in 1",
                    switches_in_words(width_)));
  }

  /// The top joins the last level that is asked for, however wide that is.
  void build_under(Branch::Kind kind, std::uint32_t drives) {
    add_leaves(0, drives);
    while (level_ < spec_.tree.size()) add_level();
    Branch top{0, drives, {}, kind};
    for (std::size_t child = plan_.size() - width_; child < plan_.size(); ++child)
      top.children.push_back(child);
    plan_.push_back(std::move(top));
  }

 private:
  /// For the next level, if each holds `fan_out` of the `items` below. None is left empty.
  [[nodiscard]] std::uint64_t switches_for(std::uint64_t items, std::uint64_t fan_out) const {
    return spec_.tree.empty() ? (items + fan_out - 1) / fan_out
                              : std::min(items, spec_.tree[level_]);
  }

  void add_leaves(std::uint32_t first_drive, std::uint32_t drives) {
    const std::uint64_t count = switches_for(drives, spec_.switch_ports);
    const std::uint64_t room = count * spec_.switch_ports;
    if (room < drives) {
      refuse_unconnected(
          first_drive + room,
          fmt::format("the first level of network.tree has {} of {} ports for {}",
                      switches_in_words(count), spec_.switch_ports, counted(drives, "drive")));
    }
    const auto boundary = [=](std::uint64_t leaf) {
      return first_drive + static_cast<std::uint32_t>(leaf * drives / count);
    };
    for (std::uint64_t leaf = 0; leaf < count; ++leaf) {
      plan_.push_back({boundary(leaf), boundary(leaf + 1), {}});
    }
    width_ = count;
    ++level_;
  }

  void add_level() {
    const std::size_t first_child = plan_.size() - width_;
    const std::uint64_t fan_out = spec_.switch_ports / spec_.uplink.count;
    // A tree that cannot narrow gets a single top switch, which is then found to be too small.
    const std::uint64_t count =
        spec_.tree.empty() && fan_out < 2 ? 1 : switches_for(width_, fan_out);
    if (count * fan_out < width_) {
      refuse_unconnected(
          plan_[first_child + (count * fan_out)].first_drive,
          fmt::format("level {} of the tree has {} of {} ports for {} with {} each; {}", level_ + 1,
                      switches_in_words(count), spec_.switch_ports, switches_in_words(width_),
                      counted(spec_.uplink.count, "uplink"),
                      spec_.tree.empty()
                          ? "a tree narrows only if network.uplink.count is at most half of "
                            "network.switch.ports"
                          : "raise network.switch.ports, or that level of network.tree"));
    }
    for (std::uint64_t index = 0; index < count; ++index) {
      const std::size_t begin = first_child + (index * width_ / count);
      const std::size_t end = first_child + ((index + 1) * width_ / count);
      Branch branch{plan_[begin].first_drive, plan_[end - 1].end_drive, {}};
      for (std::size_t child = begin; child < end; ++child) branch.children.push_back(child);
      plan_.push_back(std::move(branch));
    }
    width_ = count;
    ++level_;
  }

  const SwitchedSpec& spec_;
  std::vector<Branch>& plan_;
  std::size_t level_ = 0;    ///< How many there are so far.
  std::uint64_t width_ = 0;  ///< The switches of the last, which are the last in the plan.
};

void add_groups(const SwitchedSpec& spec, const std::vector<std::uint32_t>& groups,
                std::vector<Branch>& plan) {
  Branch router{0, 0, {}, Branch::Kind::router};
  for (const std::uint32_t drives : groups) {
    TreeBuilder(spec, plan).build(router.end_drive, drives);
    router.children.push_back(plan.size() - 1);
    router.end_drive += drives;
  }
  if (groups.size() > 1) plan.push_back(std::move(router));
}

}  // namespace

std::vector<Branch> plan_topology(const SwitchedSpec& spec,
                                  const std::vector<std::uint32_t>& groups) {
  std::vector<Branch> plan;
  if (groups.size() == 1 && (spec.has_host_switch || spec.has_gateway)) {
    TreeBuilder(spec, plan)
        .build_under(spec.has_gateway ? Branch::Kind::router : Branch::Kind::host_switch,
                     groups.front());
  } else {
    add_groups(spec, groups, plan);
  }
  if (spec.has_gateway)
    plan.push_back({0, plan.back().end_drive, {plan.size() - 1}, Branch::Kind::host_switch});
  return plan;
}

}  // namespace nearside::net
