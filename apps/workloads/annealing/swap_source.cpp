#include "apps/workloads/annealing/swap_source.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <utility>
#include <vector>

#include "apps/datasets/netlist.hpp"
#include "apps/workloads/row_pages.hpp"
#include "platform/api/program.hpp"
#include "platform/core/random.hpp"
#include "platform/text/csv.hpp"

namespace nearside {
namespace {

/// A netlist's elements on the sites of its chip, improved by swapping what two sites hold.
/// The routing cost is the Manhattan length of all wires. Empty sites hold blanks, which are
/// numbered after the elements.
class Annealer final : public Answer {
 public:
  struct Swap {
    Vertex first = 0;
    Vertex second = 0;
    bool accepted = false;
  };

  /// The netlist must outlive it. Elements start in order, a column of the chip at a time.
  Annealer(const Netlist& netlist, std::uint64_t seed);

  /// Picks a swap and judges it by the Metropolis rule. As in PARSEC, each keeps one of the last
  /// pair.
  Swap propose(double temperature);
  /// Carries it out, if it was accepted.
  void apply(const Swap& swap);

  void summarise(nlohmann::ordered_json& fields) const override;
  [[nodiscard]] std::string noun() const override { return "layout"; }
  [[nodiscard]] Digest digest() const override { return Digest().add(site_of_); }
  void write(OutputFile& file) const override;

 private:
  struct Site {
    std::int32_t x = 0;
    std::int32_t y = 0;
  };

  /// Of an element's wires if it were at `site`, but for those to `except`.
  [[nodiscard]] std::int64_t wire_length(Vertex element, Site site, Vertex except) const;
  [[nodiscard]] std::int64_t routing_cost() const;

  const Netlist& netlist_;
  Random random_;
  std::vector<Site> site_of_;
  Vertex last_picked_;
  std::int64_t first_cost_ = 0;
  std::uint64_t swaps_made_ = 0;
};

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

constexpr RowFormat record_format{3, 1};
constexpr std::uint64_t sample_elements = 10'000;

std::uint64_t wires_of(const Netlist& netlist, Vertex element) {
  return element < netlist.elements() ? netlist.wires.degree(element) : 0;
}

class RealSwaps final : public SwapSource {
 public:
  RealSwaps(const Netlist& netlist, std::uint64_t page_words, std::uint64_t seed)
      : netlist_(netlist),
        starts_(with_blanks(netlist)),
        pages_(starts_, record_format, page_words),
        annealer_(netlist, seed) {
    for (Vertex element = 0; element < netlist.elements(); ++element)
      first_pages_.push_back(static_cast<std::uint32_t>(pages_.pages_of(element).begin));
  }

  [[nodiscard]] std::uint64_t pages() const override { return pages_.size(); }

  void try_swap(double temperature, Trial& trial) override {
    const Annealer::Swap swap = annealer_.propose(temperature);
    annealer_.apply(swap);
    for (const Vertex element : {swap.first, swap.second}) {
      const RowPages::Span record = pages_.pages_of(element);
      for (std::uint64_t page = record.begin; page < record.end; ++page) trial.read.push_back(page);
      if (swap.accepted) trial.changed.push_back(record.begin);
      for (std::uint64_t wire = starts_[element]; wire < starts_[element + 1]; ++wire) {
        trial.read.push_back(first_pages_[netlist_.wires.neighbour[wire]]);
      }
      trial.wires += wires_of(netlist_, element);
    }
  }

  [[nodiscard]] const Answer* answer() const override { return &annealer_; }

 private:
  static std::vector<std::uint64_t> with_blanks(const Netlist& netlist) {
    std::vector<std::uint64_t> starts = netlist.wires.start;
    starts.resize(std::size_t{netlist.sites()} + 1, netlist.wires.start.back());
    return starts;
  }

  const Netlist& netlist_;
  std::vector<std::uint64_t> starts_;  ///< Of each record's wires.
  RowPages pages_;
  std::vector<std::uint32_t> first_pages_;  ///< By element, which spares a search for every wire.
  Annealer annealer_;
};

/// A smaller netlist is annealed in step with the whole one: with as many swaps for each element,
/// and a temperature in proportion to its side. Its swaps then succeed as often. Their pages are
/// drawn at random from those that the whole one would take.
class SizedSwaps final : public SwapSource {
 public:
  SizedSwaps(const NetlistGenerator& whole, std::uint64_t page_words, std::uint64_t seed)
      : sample_(NetlistGenerator{std::min(whole.elements, sample_elements), whole.inputs}.generate(
            seed)),
        annealer_(sample_, seed),
        random_(seed),
        side_ratio_(static_cast<double>(sample_.width) / whole.side()) {
    // A page loses a head to the record that goes on in it.
    const std::uint64_t usable = page_words - record_format.head_words;
    const std::uint64_t blanks = (std::uint64_t{whole.side()} * whole.side()) - whole.elements;
    element_pages_ =
        (whole.elements * (record_format.head_words + 2 * std::uint64_t{whole.inputs}) / usable) +
        1;
    blank_pages_ = (blanks / (page_words / record_format.head_words)) + 1;
  }

  [[nodiscard]] std::uint64_t pages() const override { return element_pages_ + blank_pages_; }

  void try_swap(double temperature, Trial& trial) override {
    const Annealer::Swap swap = annealer_.propose(temperature * side_ratio_);
    if (random_.fraction() < side_ratio_ * side_ratio_) annealer_.apply(swap);
    // The first of the pair was the second of the last one.
    if (kept_.empty()) draw_pages(swap.first);
    for (const Vertex element : {swap.first, swap.second}) {
      if (element == swap.second) draw_pages(element);
      trial.read.insert(trial.read.end(), kept_.begin(), kept_.end());
      if (swap.accepted) trial.changed.push_back(kept_.front());
      trial.wires += wires_of(sample_, element);
    }
  }

  [[nodiscard]] const Answer* answer() const override { return nullptr; }

 private:
  void draw_pages(Vertex element) {
    const bool is_blank = element >= sample_.elements();
    kept_.assign(
        1, is_blank ? element_pages_ + random_.below(blank_pages_) : random_.below(element_pages_));
    while (kept_.size() <= wires_of(sample_, element))
      kept_.push_back(random_.below(element_pages_));
  }

  Netlist sample_;
  Annealer annealer_;
  Random random_;
  double side_ratio_;
  std::uint64_t element_pages_ = 0;
  std::uint64_t blank_pages_ = 0;
  std::vector<std::uint64_t> kept_;  ///< The pages of the latest element and of its neighbours.
};

}  // namespace

std::unique_ptr<SwapSource> make_real_swaps(const Netlist& netlist, std::uint64_t page_words,
                                            std::uint64_t seed) {
  return std::make_unique<RealSwaps>(netlist, page_words, seed);
}

std::unique_ptr<SwapSource> make_sized_swaps(const NetlistGenerator& generator,
                                             std::uint64_t page_words, std::uint64_t seed) {
  return std::make_unique<SizedSwaps>(generator, page_words, seed);
}

}  // namespace nearside
