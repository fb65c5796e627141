#include "apps/software/process/whole_program.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "apps/software/process/node_server.hpp"

namespace nearside::guest {
namespace {

class WholeProgram final : public GuestProgram {
 public:
  WholeProgram(const Launch& launch, const Machine& machine, Placement placement,
               Interpretation interpret)
      : GuestProgram(launch, machine, std::move(interpret)), ensemble_{placement, {}, nullptr} {}

 private:
  int execute(Context& host) override {
    if (session().launch().image.kind == Image::Kind::plain) {
      host.on({ensemble_.workers, 0}, [this](Context& node) { run_main(node); });
      return exit_code_;
    }
    // It never runs, so it takes none of the host's memory.
    NodeMemory apart(session(), host.node(), NodeMemory::Swapping::never);
    const GuestProcess unstarted(session(), apart, host);
    ensemble_.unstarted = &unstarted;
    std::vector<Context::Task> tasks{[this](Context& own) {
      run_main(own);
      dismiss_all(own);
    }};
    for (const Tier& tier : session().machine().tiers) {
      tasks.emplace_back([this, &tier](Context& own) {
        own.on_each(tier.placement, [this](Context& node) {
          serve_node(session(), ensemble_, memory_of(node), node);
        });
      });
    }
    host.parallel(tasks);
    return exit_code_;
  }

  void run_main(Context& context) {
    GuestProcess guest(session(), memory_of(context), context);
    std::optional<Exchange> exchange;
    if (session().launch().image.kind == Image::Kind::active)
      exchange.emplace(session(), guest, ensemble_, std::nullopt);
    exit_code_ = guest.run();
    if (exchange) exchange->drain();
    guest.account();
  }

  void dismiss_all(Context& host) {
    for (const Tier& tier : session().machine().tiers) {
      for (std::uint32_t index = 0; index < tier.nodes; ++index)
        dismiss(host, {tier.placement, index});
    }
  }

  NodeMemory& memory_of(const Context& context) {
    const NodeId node = context.node();
    return memories_
        .try_emplace({node.placement, node.index}, session(), node,
                     NodeMemory::Swapping::if_possible)
        .first->second;
  }

  std::map<std::pair<Placement, std::uint32_t>, NodeMemory> memories_;
  Ensemble ensemble_;
  int exit_code_ = 0;
};

}  // namespace

Machine as_program_sees(Machine machine, Placement placement) {
  const auto hide = [&tiers = machine.tiers](const auto& is_hidden) {
    tiers.erase(std::remove_if(tiers.begin(), tiers.end(), is_hidden), tiers.end());
  };
  // Nodes that the system names take the place of the controller.
  const Tier* own = machine.find(placement);
  const bool is_named = own != nullptr && own->stands_aside;
  hide([&](const Tier& tier) {
    return tier.placement != placement &&
           (tier.stands_aside || (is_named && tier.placement == Placement::controller));
  });
  if (machine.find(Placement::drive) == nullptr || machine.find(Placement::coproc) == nullptr)
    return machine;
  const bool sees_packages =
      placement == Placement::coproc ||
      (placement != Placement::drive && machine.drive_chunk == machine.page_size);
  hide([&](const Tier& tier) {
    return tier.placement == (sees_packages ? Placement::drive : Placement::coproc);
  });
  return machine;
}

std::unique_ptr<Program> plan_whole_program(const Launch& launch, const Machine& machine,
                                            Placement placement, Interpretation interpret) {
  return std::make_unique<WholeProgram>(launch, as_program_sees(machine, placement), placement,
                                        std::move(interpret));
}

}  // namespace nearside::guest
