#include "apps/cli/study/explain/odds.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "apps/cli/study/explain/factors.hpp"
#include "platform/core/units.hpp"
#include "platform/text/table.hpp"
#include "platform/text/text.hpp"

namespace nearside::decision {
namespace {

/// Wilson's 95% interval for a share that was seen in so many independent draws.
std::pair<double, double> margin_of(double share, std::size_t draws) {
  const auto n = static_cast<double>(draws);
  const double z2 = 1.96 * 1.96 / n;
  const double half = std::sqrt((z2 * share * (1 - share)) + (z2 * z2 / 4));
  return {std::max(0.0, (share + (z2 / 2) - half) / (1 + z2)),
          std::min(1.0, (share + (z2 / 2) + half) / (1 + z2))};
}

/// Rounding does not make all of nearly all, or none of a few.
std::string share_in_words(double share) {
  const bool is_inside = share > 0 && share < 1;
  return fmt::format("{:.0f}%", is_inside ? std::clamp(100 * share, 1.0, 99.0) : 100 * share);
}

}  // namespace

Odds::Odds(const Trial& baseline, Draws draws, std::vector<Metric> metrics)
    : draws_(std::move(draws)), metrics_(std::move(metrics)) {
  const auto note = [this](const Trial& trial) {
    for (const PlacedRun& run : trial.runs) {
      if (std::count(placements_.begin(), placements_.end(), run.placement) == 0)
        placements_.push_back(run.placement);
    }
  };
  note(baseline);
  for (const Draws::Point& point : draws_.points) note(point.trial);
}

std::optional<Odds::Interval> Odds::interval_of(std::vector<double> samples) {
  if (samples.empty()) return std::nullopt;
  std::sort(samples.begin(), samples.end());
  const auto percentile = [&samples](double fraction) {
    const double place = fraction * static_cast<double>(samples.size() - 1);
    const double below = samples[static_cast<std::size_t>(std::floor(place))];
    const double above = samples[static_cast<std::size_t>(std::ceil(place))];
    return below + ((place - std::floor(place)) * (above - below));
  };
  return Interval{percentile(0.05), percentile(0.5), percentile(0.95)};
}

std::vector<Odds::Standing> Odds::standings(const Metric& metric) const {
  std::vector<Standing> all;
  for (const std::string& placement : placements_) {
    double wins = 0;
    std::vector<double> values;
    std::vector<double> gains;
    for (const Draws::Point& point : draws_.points) {
      const PlacedRun* run = point.trial.find(placement);
      const PlacedRun* first = point.trial.find(placements_.front());
      if (run == nullptr) continue;
      wins += point.trial.leaders(metric) == std::vector{placement} ? 1 : 0;
      values.push_back(run->value(metric));
      if (first != nullptr && first != run && run->cost(metric) > 0)
        gains.push_back(first->cost(metric) / run->cost(metric));
    }
    all.push_back({placement, wins / static_cast<double>(draws_.points.size()), interval_of(values),
                   interval_of(gains)});
  }
  return all;
}

double Odds::level(const Metric& metric) const {
  const auto count = std::count_if(
      draws_.points.begin(), draws_.points.end(),
      [&metric](const Draws::Point& point) { return point.trial.leaders(metric).size() > 1; });
  return static_cast<double>(count) / static_cast<double>(draws_.points.size());
}

std::string Odds::verdict() const {
  const Metric& metric = metrics_.front();
  const std::vector<Standing> all = standings(metric);
  const std::string opening = fmt::format(" In {} of the uncertain values together, ",
                                          counted(draws_.points.size(), "draw"));
  if (const std::optional<Interval> value = all.front().value; value && all.size() == 1) {
    return opening + fmt::format("the {} is {} to {} (90% interval).", metric.noun,
                                 with_prefix(value->low, metric.unit.c_str()),
                                 with_prefix(value->high, metric.unit.c_str()));
  }
  const auto is_behind = [](const Standing& a, const Standing& b) {
    return std::pair(a.wins, a.gain.value_or(Interval()).median) <
           std::pair(b.wins, b.gain.value_or(Interval()).median);
  };
  const Standing& winner = *std::max_element(all.begin(), all.end(), is_behind);
  const Standing& rival = *std::max_element(all.begin() + 1, all.end(), is_behind);
  std::string text = opening + (level(metric) > winner.wins
                                    ? fmt::format("the best placements are level in {}",
                                                  share_in_words(level(metric)))
                                    : fmt::format("{} {} in {}", winner.placement, metric.praise(),
                                                  share_in_words(winner.wins)));
  if (rival.gain) {
    text += fmt::format("; the {} of {} over {} is {:.3g} to {:.3g} (90% interval)",
                        report::name_of_gain(metric.name), rival.placement, placements_.front(),
                        rival.gain->low, rival.gain->high);
  }
  return text + ".";
}

std::string Odds::table_for(const Metric& metric) const {
  Table table("lrrrr");
  const bool has_rivals = placements_.size() > 1;
  table.add({"Placement", "Wins", "Median " + metric.noun, "90% interval",
             has_rivals ? fmt::format("Its {}, and 90% interval", report::name_of_gain(metric.name))
                        : ""});
  const auto in_unit = [&metric](double value) { return with_prefix(value, metric.unit.c_str()); };
  for (const auto& [placement, wins, value, gain] : standings(metric)) {
    table.add(
        {placement, has_rivals ? share_in_words(wins) : "-", value ? in_unit(value->median) : "-",
         value ? in_unit(value->low) + " to " + in_unit(value->high) : "-",
         gain ? fmt::format("{:.3g}x, {:.3g}x to {:.3g}x", gain->median, gain->low, gain->high)
              : ""});
  }
  if (level(metric) > 0) table.add({"(level)", share_in_words(level(metric)), "", "", ""});
  return "\n" + table.text();
}

std::string Odds::details() const {
  std::string text = fmt::format(
      "\n{}, each of {}{}:\n", counted(draws_.points.size(), "draw"),
      counted(draws_.ranges.size(), "value"),
      draws_.refused == 0 ? ""
                          : fmt::format(" ({} were refused, and drawn again)", draws_.refused));
  for (const Metric& metric : metrics_) text += table_for(metric);
  return text;
}

Json Odds::to_json() const {
  const auto fields_of = [](const Interval& interval) {
    return Json{{"low", interval.low}, {"median", interval.median}, {"high", interval.high}};
  };
  Json fields{{"count", draws_.points.size()}, {"refused", draws_.refused}};
  for (const Metric& metric : metrics_) {
    fields["level"][metric.name] = level(metric);
    for (const auto& [placement, wins, value, gain] : standings(metric)) {
      const auto [low, high] = margin_of(wins, draws_.points.size());
      Json entry{{"placement", placement}, {"wins", wins}, {"wins_low", low}, {"wins_high", high}};
      if (value) entry["value"] = fields_of(*value);
      if (gain) entry["gain"] = fields_of(*gain);
      fields["standings"][metric.name].push_back(std::move(entry));
    }
  }
  for (const DrawnRange& range : draws_.ranges) {
    fields["ranges"].push_back({{"key", range.name},
                                {"source", range.source},
                                {"low", values_in_words(range.at(0))},
                                {"high", values_in_words(range.at(1))}});
  }
  for (const auto& [changes, trial] : draws_.points) {
    Json point;
    for (const auto& [key, value] : changes) point["set"][key] = value;
    point.update(trial.to_json());
    fields["points"].push_back(std::move(point));
  }
  return fields;
}

}  // namespace nearside::decision
