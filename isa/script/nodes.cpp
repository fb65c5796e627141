#include "isa/script/nodes.hpp"

#include <fmt/format.h>

#include <string>
#include <vector>

#include "isa/script/operands.hpp"
#include "platform/text/text.hpp"

namespace nearside::script {
namespace {

/// Whether a number may follow, and not the line's end or its next option.
bool at_operand(const Tokens& tokens) {
  return !tokens.at_end() && to_lower(tokens.peek().text) != "tag";
}

Nodes take_place(Tokens& tokens, const Scope& scope) {
  if (tokens.accept("node")) {
    return {Nodes::Kind::one, scope.chosen, scope.machine.find(scope.chosen)->nodes, 0, true};
  }
  std::vector<std::string> choices{"node"};
  for (const Tier& tier : scope.machine.tiers) {
    if (tokens.accept(to_text(tier.placement)))
      return {Nodes::Kind::one, tier.placement, tier.nodes};
    choices.push_back(to_text(tier.placement));
  }
  tokens.fail_expecting("a place that this system has: " + list_in_words(choices));
}

std::uint32_t take_index(Tokens& tokens, const Names& names, const Nodes& among) {
  const Token& first = tokens.peek();
  const std::uint64_t index = take_count(tokens, names, "the node's number");
  if (index >= among.in_placement) {
    tokens.fail(first, fmt::format("there is no {} {}: this system has {}, counted from 0",
                                   to_text(among.placement), index, among.in_placement));
  }
  return static_cast<std::uint32_t>(index);
}

}  // namespace

NodeId Nodes::at(std::uint32_t n, NodeId own) const {
  if (kind == Kind::neighbour) return {placement, (own.index + index) % in_placement};
  return {placement, kind == Kind::every ? n : index};
}

Nodes take_nodes(Tokens& tokens, const Scope& scope) {
  const bool every = tokens.accept("every");
  Nodes nodes = take_place(tokens, scope);
  if (every) {
    nodes.kind = Nodes::Kind::every;
  } else if (at_operand(tokens)) {
    nodes.index = take_index(tokens, scope.names, nodes);
  } else if (Machine::is_in_drives(nodes.placement) ||
             (nodes.placement != Placement::host && nodes.in_placement > 1)) {
    tokens.fail_expecting("the node's number, or 'every' before its place");
  }
  return nodes;
}

Nodes take_peers(Tokens& tokens, const Scope& scope) {
  const bool forward = tokens.accept("next");
  if (!forward && !tokens.accept("previous")) return take_nodes(tokens, scope);
  const std::uint32_t ring = scope.around.in_placement;
  const std::uint64_t steps =
      (at_operand(tokens) ? take_count(tokens, scope.names, "the distance") : 1) % ring;
  return {Nodes::Kind::neighbour, scope.around.placement, ring,
          static_cast<std::uint32_t>(forward ? steps : ring - steps)};
}

}  // namespace nearside::script
