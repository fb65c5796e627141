#include "apps/cli/study/explain/draws.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>
#include <utility>

#include "apps/cli/catalogue/key_reference.hpp"
#include "apps/cli/count_options.hpp"
#include "apps/cli/study/explain/factors.hpp"
#include "apps/cli/sweep/runs/messages.hpp"
#include "platform/core/error.hpp"
#include "platform/core/random.hpp"
#include "platform/text/numbers.hpp"
#include "platform/text/text.hpp"

namespace nearside::decision {
namespace {

constexpr std::size_t most_draws = 10'000;

/// A script declares no bounds. What it gave as a whole number may have to be one, and a
/// percentage may have to stay a share.
Bounds bounds_for(const std::string& key, const Amount& value) {
  if (const std::optional<Bounds> declared = is_of_a_script(key) ? std::nullopt : bounds_of(key))
    return *declared;
  const bool is_share = value.unit == "%" && value.in_base_units() <= 1;
  const bool is_whole = value.unit.empty() && value.number == std::floor(value.number);
  return {is_whole ? 1.0 : 0.0, is_share ? 1 : std::numeric_limits<double>::max(), is_whole};
}

/// Evenly on a logarithmic scale, so that half is as likely as double.
DrawnRange around(const Factor& factor, double spread) {
  double least = 1 / spread;
  double most = spread;
  for (const Factor::Member& member : factor.members) {
    for (const Amount& value : member.values) {
      // The bounds of a bandwidth say nothing of one that is written as a time for each byte.
      if (value.number <= 0 || value.worth.dimension == dimension::time / dimension::size) continue;
      const Bounds bounds = bounds_for(member.key, value);
      least = std::clamp(bounds.least / value.in_base_units(), least, 1.0);
      most = std::clamp(bounds.most / value.in_base_units(), 1.0, most);
    }
  }
  return {factor.name, factor.source, [=](double share) {
            const double multiple = least * std::pow(most / least, share);
            return factor.changed([multiple](const std::string& key, const Amount& value) {
              const double number = value.number * multiple;
              return bounds_for(key, value).is_whole ? std::round(number) : to_six_digits(number);
            });
          }};
}

DrawnRange within(KeyRange range, const Trial& baseline) {
  std::vector<std::string> keys;
  for (const UsedValue& value : baseline.values) {
    keys.push_back(value.key);
    if (value.key != range.key()) continue;
    if (range.may_be_a_count() && bounds_for(value.key, Amount()).is_whole)
      range.keep_to_whole_numbers();
    return {value.key, value.source, [range](double share) {
              const double number = range.between(range.low(), range.high(), share);
              const double kept = range.is_whole() ? std::round(number) : to_six_digits(number);
              return Changes{{range.key(), range.text(kept)}};
            }};
  }
  throw InputError(Location::named("--range " + range.key()),
                   "this run has no such key" + suggestion(range.key(), keys));
}

/// A refusal names the option that it is about.
bool is_blamed(const Changes& changes, const Trial& trial) {
  return std::any_of(changes.begin(), changes.end(), [&trial](const Coordinate& change) {
    return trial.messages.find("--set " + change.first + "=") != std::string::npos;
  });
}

Changes joined(const std::vector<Changes>& parts) {
  Changes all;
  for (const Changes& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

/// A result also lists values that its run has no use for, and that therefore cannot be set.
std::vector<Factor> settable(Study& study, std::vector<Factor> factors) {
  for (std::size_t before = 0; before != factors.size();) {
    before = factors.size();
    std::vector<Changes> as_given;
    as_given.reserve(before);
    for (const Factor& factor : factors) as_given.push_back(factor.times(1));
    const Trial trial = study.run({joined(as_given)}).front();
    const auto is_refused = [&trial](const Factor& factor) {
      return !trial.has_run() && is_blamed(factor.times(1), trial);
    };
    factors.erase(std::remove_if(factors.begin(), factors.end(), is_refused), factors.end());
  }
  return factors;
}

/// Only the ranges that a refusal blames are drawn again, since all together might seldom pass.
void add_points(Draws& draws, Study& study, Random& random, std::size_t count) {
  constexpr int most_attempts = 40;
  constexpr int attempts_before_all = 8;  // The cause may lie with a value that is not blamed.
  struct Pending {
    std::vector<Changes> values;  ///< By range.
    Trial last;
  };
  std::vector<Pending> pending(count, {std::vector<Changes>(draws.ranges.size()), {}});
  for (int attempt = 0; !pending.empty(); ++attempt) {
    if (attempt == most_attempts) {
      throw InputError(Location::named("--draws"),
                       "the drawn values do not work together; narrow a --range, or keep a value "
                       "with --set. The last gave: " +
                           in_one_line(pending.front().last.messages));
    }
    std::vector<Changes> batch;
    for (Pending& each : pending) {
      const bool takes_all =
          attempt % attempts_before_all == 0 || !is_blamed(joined(each.values), each.last);
      for (std::size_t range = 0; range < draws.ranges.size(); ++range) {
        if (takes_all || is_blamed(each.values[range], each.last))
          each.values[range] = draws.ranges[range].at(random.fraction());
      }
      batch.push_back(joined(each.values));
    }
    std::vector<Trial> trials = study.run(batch);
    std::vector<Pending> refused;
    for (std::size_t i = 0; i < batch.size(); ++i) {
      if (trials[i].has_run()) {
        draws.points.push_back({std::move(batch[i]), std::move(trials[i])});
      } else {
        refused.push_back({std::move(pending[i].values), std::move(trials[i])});
      }
    }
    draws.refused += refused.size();
    pending = std::move(refused);
  }
}

}  // namespace

DrawOptions::DrawOptions(const Arguments& given) {
  if (const std::optional<std::string> text = given.text("draws"))
    count = count_from("--draws", *text, most_draws);
  if (count == 0 && (given.has("spread") || given.has("range")))
    throw InputError({}, "--spread and --range need --draws, such as --draws 100");
  if (const std::optional<std::string> text = given.text("spread")) {
    spread = parse_real(*text).value_or(0);
    if (std::isnan(spread) || spread < 1 || spread > 100)
      throw InputError(Location::named("--spread " + *text), "expected a factor from 1 to 100");
  }
  std::set<std::string> keys;
  for (const std::string& text : given.texts("range")) {
    if (!keys.insert(ranges.emplace_back(text, "--range").key()).second)
      throw InputError(Location::named("--range " + text), "this key has a range already");
  }
}

std::vector<DrawnRange> ranges_to_draw(Study& study, const Trial& baseline,
                                       const DrawOptions& options) {
  std::vector<DrawnRange> ranges;
  std::set<std::string> given;
  for (const KeyRange& range : options.ranges) {
    ranges.push_back(within(range, baseline));
    given.insert(range.key());
  }
  for (const Factor& factor : settable(study, uncertain_factors(baseline, given))) {
    DrawnRange range = around(factor, options.spread);
    if (options.spread > 1 && range.at(0) != range.at(1)) ranges.push_back(std::move(range));
  }
  if (ranges.empty())
    throw InputError(Location::named("--draws"), "no value has a range; give one with --range");
  return ranges;
}

Draws run_draws(Study& study, std::vector<DrawnRange> ranges, std::size_t count) {
  Draws draws{std::move(ranges), {}, 0};
  Random random(1);
  // One alone at first, so that ranges which cannot work are refused quickly.
  add_points(draws, study, random, 1);
  add_points(draws, study, random, count - 1);
  return draws;
}

}  // namespace nearside::decision
