#include "apps/datasets/basket_generator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "platform/core/random.hpp"

namespace nearside {
namespace {

/// The mean share of a pattern's items that come from the pattern before it.
constexpr double pattern_correlation = 0.5;
constexpr double mean_corruption = 0.5;
constexpr double corruption_deviation = 0.1;

double exponential_draw(Random& random) {
  return -std::log(1 - random.fraction());
}

/// Draws numbers from 0 in proportion to their weights, in constant time on average.
class WeightedDraw {
 public:
  explicit WeightedDraw(std::vector<double> weights) : bounds_(std::move(weights)) {
    std::partial_sum(bounds_.begin(), bounds_.end(), bounds_.begin());
    const double total = bounds_.back();
    for (double& bound : bounds_) bound /= total;
    std::uint32_t number = 0;
    for (std::size_t slot = 0; slot < bounds_.size(); ++slot) {
      while (bounds_[number] * static_cast<double>(bounds_.size()) < static_cast<double>(slot))
        ++number;
      start_at_.push_back(number);
    }
  }

  std::uint32_t operator()(Random& random) const {
    const double draw = random.fraction();
    std::uint32_t number =
        start_at_[static_cast<std::size_t>(draw * static_cast<double>(bounds_.size()))];
    while (bounds_[number] <= draw) ++number;
    return number;
  }

 private:
  std::vector<double> bounds_;
  std::vector<std::uint32_t> start_at_;  ///< For each equal part of 0 to 1.
};

/// One less than a size from 1 to `most` that is Poisson-distributed above 1, with this mean.
WeightedDraw sizes_about(double mean, std::uint32_t most) {
  std::vector<double> weights{1};
  while (weights.size() < most && static_cast<double>(weights.size()) < (3 * mean) + 10)
    weights.push_back(weights.back() * (mean - 1) / static_cast<double>(weights.size()));
  return WeightedDraw(std::move(weights));
}

WeightedDraw popularities(std::uint32_t count, Random& random) {
  std::vector<double> weights(count);
  for (double& weight : weights) weight = exponential_draw(random);
  return WeightedDraw(std::move(weights));
}

struct BasketPattern {
  std::vector<Item> items;
  double corruption = 0;  ///< The chance that one more of its items is left out.
};

void shuffle_last(std::vector<Item>& items, Random& random) {
  std::swap(items[random.below(items.size())], items.back());
}

std::vector<BasketPattern> make_patterns(const BasketGenerator& spec, Random& random) {
  const WeightedDraw sizes = sizes_about(spec.pattern_size, spec.items);
  std::vector<BasketPattern> patterns(spec.patterns);
  std::vector<Item> previous;
  for (BasketPattern& pattern : patterns) {
    std::vector<Item>& items = pattern.items;
    const std::uint32_t size = sizes(random) + 1;
    const double inherited = std::min(pattern_correlation * exponential_draw(random), 1.0) * size;
    while (!previous.empty() && static_cast<double>(items.size()) + 0.5 <= inherited) {
      shuffle_last(previous, random);
      items.push_back(previous.back());
      previous.pop_back();
    }
    while (items.size() < size) {
      const auto item = static_cast<Item>(random.below(spec.items));
      if (std::find(items.begin(), items.end(), item) == items.end()) items.push_back(item);
    }
    pattern.corruption =
        std::clamp(mean_corruption + (corruption_deviation * random.bell()), 0.0, 0.9);
    previous = items;
  }
  return patterns;
}

/// The items must be distinct. Up to a usual basket's size, counting the lesser ones for each is
/// quicker than sorting, because it has no branches to mispredict.
void append_in_order(const std::vector<Item>& basket, std::vector<Item>& all) {
  constexpr std::size_t most_counted = 64;
  const auto placed = all.insert(all.end(), basket.begin(), basket.end());
  if (basket.size() > most_counted) {
    std::sort(placed, all.end());
    return;
  }
  for (const Item item : basket) {
    std::uint32_t lesser = 0;
    for (const Item other : basket) lesser += other < item ? 1 : 0;
    placed[lesser] = item;
  }
}

/// Fills one transaction after another.
class BasketFiller {
 public:
  BasketFiller(const BasketGenerator& spec, std::uint64_t seed)
      : random_(seed),
        patterns_(make_patterns(spec, random_)),
        choice_(popularities(spec.patterns, random_)),
        sizes_(sizes_about(spec.basket_size, spec.items)),
        is_taken_(spec.items) {}

  /// In no order.
  const std::vector<Item>& next() {
    const std::int64_t drawn = sizes_(random_) + 1;
    const auto size =
        static_cast<std::size_t>(std::clamp<std::int64_t>(drawn - surplus_, 1, 2 * drawn));
    basket_.clear();
    // The patterns may not have that many different items between them.
    for (std::uint32_t tries = 0; basket_.size() < size && (tries < 10 * size || basket_.empty());
         ++tries) {
      if (offered_.empty()) draw_pattern();
      // Half of those that do not fit go in anyway, and the others wait for the next transaction.
      const bool overflows = !basket_.empty() && basket_.size() + offered_.size() > size;
      if (overflows && random_.below(2) == 0) break;
      take_offered();
    }
    surplus_ += static_cast<std::int64_t>(basket_.size()) - drawn;
    for (const Item item : basket_) is_taken_[item] = 0;
    return basket_;
  }

 private:
  void draw_pattern() {
    const BasketPattern& pattern = patterns_[choice_(random_)];
    offered_ = pattern.items;
    while (!offered_.empty() && random_.fraction() < pattern.corruption) {
      shuffle_last(offered_, random_);
      offered_.pop_back();
    }
  }

  void take_offered() {
    for (const Item item : offered_) {
      if (is_taken_[item] == 0) basket_.push_back(item);
      is_taken_[item] = 1;
    }
    offered_.clear();
  }

  Random random_;
  std::vector<BasketPattern> patterns_;
  WeightedDraw choice_;
  WeightedDraw sizes_;
  std::vector<std::uint8_t> is_taken_;
  std::vector<Item> offered_;
  std::vector<Item> basket_;
  /// Patterns seldom fill a transaction exactly, so the next ones make up for the difference.
  std::int64_t surplus_ = 0;
};

}  // namespace

void BasketGenerator::declare(Parameters& keys) {
  keys.add("items", items, {"1", "1e7"}, "Different items").or_default("1000");
  keys.add("basket_size", basket_size, {"1", "500"}, "Mean items in a transaction")
      .or_default("20");
  keys.add("patterns", patterns, {"1", "1e6"}, "Sets of items that transactions are made of")
      .or_default("2000");
  keys.add("pattern_size", pattern_size, {"1", "100"}, "Mean items in a pattern").or_default("4");
}

Transactions BasketGenerator::generate(std::uint64_t count, std::uint64_t seed) const {
  const double expected = static_cast<double>(count) * std::max(basket_size, pattern_size);
  if (expected > static_cast<double>(Transactions::most_items_in_all)) {
    throw ValueError(fmt::format("generated transactions may have at most {} items in all",
                                 Transactions::most_items_in_all));
  }
  Transactions made;
  made.ids.resize(items);
  std::iota(made.ids.begin(), made.ids.end(), 0);
  made.start.reserve(count + 1);
  made.items.reserve(static_cast<std::size_t>(expected * 1.05));
  BasketFiller filler(*this, seed);
  while (made.count() < count) {
    append_in_order(filler.next(), made.items);
    made.start.push_back(made.items.size());
  }
  return made;
}

}  // namespace nearside
