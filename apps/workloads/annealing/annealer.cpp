#include "apps/workloads/annealing/annealer.hpp"

#include <nlohmann/json.hpp>

#include <cmath>
#include <cstdlib>
#include <utility>

#include "platform/text/csv.hpp"

namespace nearside {

// The seed is changed so that the swaps do not repeat the numbers that made a generated netlist.
Annealer::Annealer(const Netlist& netlist, std::uint64_t seed)
    : netlist_(netlist),
      random_(~seed),
      last_picked_(static_cast<Vertex>(random_.below(netlist.sites()))) {
  for (std::uint32_t site = 0; site < netlist.sites(); ++site) {
    site_of_.push_back({static_cast<std::int32_t>(site / netlist.height),
                        static_cast<std::int32_t>(site % netlist.height)});
  }
  first_cost_ = routing_cost();
}

Annealer::Swap Annealer::propose(double temperature) {
  const Vertex a = last_picked_;
  const auto b =
      static_cast<Vertex>((a + 1 + random_.below(netlist_.sites() - 1)) % netlist_.sites());
  last_picked_ = b;
  // A wire between the two keeps its length.
  const std::int64_t change = wire_length(a, site_of_[b], b) - wire_length(a, site_of_[a], b) +
                              wire_length(b, site_of_[a], a) - wire_length(b, site_of_[b], a);
  return {a, b,
          change <= 0 || random_.fraction() < std::exp(-static_cast<double>(change) / temperature)};
}

void Annealer::apply(const Swap& swap) {
  if (!swap.accepted) return;
  std::swap(site_of_[swap.first], site_of_[swap.second]);
  ++swaps_made_;
}

std::int64_t Annealer::wire_length(Vertex element, Site site, Vertex except) const {
  if (element >= netlist_.elements()) return 0;
  const Adjacency& wires = netlist_.wires;
  std::int64_t length = 0;
  for (std::uint64_t wire = wires.start[element]; wire < wires.start[element + 1]; ++wire) {
    const Site other = site_of_[wires.neighbour[wire]];
    if (wires.neighbour[wire] != except)
      length += std::abs(site.x - other.x) + std::abs(site.y - other.y);
  }
  return length;
}

std::int64_t Annealer::routing_cost() const {
  std::int64_t from_both_ends = 0;
  for (Vertex element = 0; element < netlist_.elements(); ++element) {
    from_both_ends += wire_length(element, site_of_[element], element);
  }
  return from_both_ends / 2;
}

void Annealer::summarise(nlohmann::ordered_json& fields) const {
  fields["cost_before"] = first_cost_;
  fields["cost_after"] = routing_cost();
  fields["swaps_accepted"] = swaps_made_;
}

void Annealer::write(OutputFile& file) const {
  file.write("element,x,y\n");
  for (Vertex element = 0; element < netlist_.elements(); ++element) {
    file.write(
        csv_row({netlist_.names.empty() ? std::to_string(element + 1) : netlist_.names[element],
                 std::to_string(site_of_[element].x), std::to_string(site_of_[element].y)}));
  }
}

}  // namespace nearside
