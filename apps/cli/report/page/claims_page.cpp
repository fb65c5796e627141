#include "apps/cli/report/page/claims_page.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>
#include <set>

#include "apps/cli/report/page/page.hpp"
#include "platform/text/text.hpp"

namespace nearside::report {
namespace {

using Claims = std::vector<JudgedClaim>;

/// JSON has no word for a number that is not finite, and gives null.
std::vector<double> numbers_in(const Json& value) {
  if (value.is_null()) return {};
  if (!value.is_array()) return {value.get<double>()};
  std::vector<double> numbers;
  for (const Json& item : value) numbers.push_back(item.is_null() ? NAN : item.get<double>());
  return numbers;
}

bool is_named_in(const std::string& formula, const std::string& name) {
  const auto is_of_a_name = [&formula](std::size_t at) {
    return at < formula.size() && (std::isalnum(static_cast<unsigned char>(formula[at])) != 0 ||
                                   formula[at] == '_' || formula[at] == '.');
  };
  for (std::size_t at = 0; (at = formula.find(name, at)) != std::string::npos; ++at) {
    if (!is_of_a_name(at - 1) && !is_of_a_name(at + name.size())) return true;
  }
  return false;
}

/// The key that takes the most values.
std::string widest_key(const Json& samples) {
  std::map<std::string, std::set<Json>> values;
  for (const Json& sample : samples) {
    for (const auto& [key, value] : sample.items()) values[key].insert(value);
  }
  values.erase("value");
  return std::max_element(
             values.begin(), values.end(),
             [](const auto& a, const auto& b) { return a.second.size() < b.second.size(); })
      ->first;
}

/// The series of one chart, which share a unit and the key along it.
struct Chart {
  std::string unit;
  std::string key;
  std::vector<std::string> names;
};

/// A result of release 1.0 names no series to draw, and has no units.
std::vector<Chart> charts_of(const Json& claim) {
  std::vector<Chart> charts;
  const bool names_them = claim.contains("chart");
  for (const auto& [name, samples] : claim.at("series").items()) {
    if (samples.size() < 2 || samples.at(0).size() < 2) continue;
    if (names_them ? !claim.at("chart").contains(name) : !is_named_in(claim.at("formula"), name))
      continue;
    const Chart own{names_them ? claim.at("chart").at(name) : "", widest_key(samples), {}};
    const auto like = std::find_if(charts.begin(), charts.end(), [&own](const Chart& other) {
      return other.unit == own.unit && other.key == own.key;
    });
    (like == charts.end() ? charts.emplace_back(own) : *like).names.push_back(name);
  }
  return charts;
}

/// Its series if there are several, and its values of the other keys, which are added to `keys`.
std::string curve_of(const Json& sample, const std::string& name, const Chart& chart,
                     std::set<std::string>& keys) {
  std::vector<std::string> words;
  if (chart.names.size() > 1 || sample.size() == 2) words.push_back(name);
  for (const auto& [key, value] : sample.items()) {
    if (key == chart.key || key == "value") continue;
    keys.insert(key);
    words.push_back(value);
  }
  return fmt::format("{}", fmt::join(words, ", "));
}

Json axis_in(const std::string& unit) {
  const bool takes_prefix = std::set<std::string>{"s", "J", "W", "Wh", "B", "B/s"}.count(unit) > 0;
  return {{"name", takes_prefix || unit.empty() ? "Simulated" : unit},
          {"unit", takes_prefix ? unit : ""},
          {"spans_decades", true}};
}

Json describe(const Chart& chart, const Json& all_series) {
  std::vector<std::string> labels;
  std::set<std::string> other_keys;
  Json curves = Json::array();
  for (const std::string& name : chart.names) {
    for (const Json& sample : all_series.at(name)) {
      if (!sample.contains(chart.key) || !sample.at("value").is_number()) continue;
      const std::string curve = curve_of(sample, name, chart, other_keys);
      const std::string label = sample.at(chart.key);
      if (std::count(labels.begin(), labels.end(), label) == 0) labels.push_back(label);
      const auto known = std::find_if(curves.begin(), curves.end(),
                                      [&](const Json& each) { return each.at("name") == curve; });
      Json& own = known != curves.end() ? *known : curves.emplace_back(Json{{"name", curve}});
      own["points"].push_back({label, sample.at("value")});
    }
  }
  std::string title = list_in_words(chart.names, "and") + " against " + chart.key;
  if (!other_keys.empty()) title += fmt::format(", by {}", fmt::join(other_keys, ", "));
  return {{"type", "lines"},
          {"title", title},
          {"x", {{"name", chart.key}, {"unit", ""}, {"labels", labels}}},
          {"y", axis_in(chart.unit)},
          {"sampled", true},
          {"series", curves}};
}

/// Each chart is drawn once, under the first claim that has it.
void add_words_and_series(Page& page, const Claims& claims) {
  PageTable words{"knnnn", {"Claim", "What is claimed", "Our figure", "Holds if", "Chart"}};
  std::map<Json, std::string> shown;
  std::vector<Json> charts;
  for (const JudgedClaim& claim : claims) {
    std::set<std::string> owners;
    for (const Json& chart : claim.charts) {
      const auto [entry, is_new] = shown.emplace(chart, claim.id);
      owners.insert(entry->second);
      if (is_new)
        charts.emplace_back(chart)["title"] =
            claim.id + ": " + chart.at("title").get<std::string>();
    }
    words.rows.push_back({claim.id, claim.says, claim.figure,
                          claim.bound.empty() ? claim.test : claim.bound,
                          fmt::format("{}", fmt::join(owners, " "))});
  }
  page.table(words);
  if (charts.empty()) return;
  page.paragraph("These are the simulated series from which the figures are taken.");
  page.figures(charts);
}

Tally tally_of(const Claims& claims) {
  Tally tally;
  for (const JudgedClaim& claim : claims) tally.add(claim.role, claim.holds);
  return tally;
}

JudgedClaim read_claim(const Json& fields) {
  JudgedClaim claim;
  claim.id = fields.at("id");
  claim.source = fields.at("source");
  claim.where = fields.at("where");
  claim.says = fields.value("says", "");
  claim.figure = fields.at("figure");
  claim.role = fields.at("role");
  claim.basis = fields.value("basis", "");
  claim.test = fields.at("test");
  claim.bound = fields.value("bound", "");
  claim.miss = fields.value("/miss/says"_json_pointer, "");
  claim.note = fields.at("note");
  claim.published = numbers_in(fields.at("published"));
  claim.simulated = numbers_in(fields.at("simulated"));
  claim.holds = fields.at("holds");
  for (const Chart& chart : charts_of(fields))
    claim.charts.push_back(describe(chart, fields.at("series")));
  return claim;
}

/// For web/claims.js: each number, and both ends of each range.
Json ratio_chart(const Claims& claims) {
  Json rows = Json::array();
  for (const JudgedClaim& claim : claims) {
    if (claim.published.empty() || claim.published.size() != claim.simulated.size()) continue;
    rows.push_back({{"id", claim.id},
                    {"figure", claim.figure},
                    {"published", claim.published},
                    {"simulated", claim.simulated},
                    {"role", claim.role},
                    {"holds", claim.holds}});
  }
  return {{"type", "claims"}, {"title", "Simulated over published"}, {"claims", std::move(rows)}};
}

std::string numbers_in_words(const std::vector<double>& numbers, const char* none) {
  if (numbers.empty()) return none;
  return fmt::format("{:.4g}", fmt::join(numbers, numbers.size() == 2 ? " to " : ", "));
}

void add_source(Page& page, const Claims& claims) {
  page.section(claims.front().source);
  page.paragraph(tally_of(claims).by_role());
  const Json chart = ratio_chart(claims);
  if (!chart.at("claims").empty()) page.figures({chart});
  PageTable results{"kbrrrbn",
                    {"Claim", "Verdict", "Published", "Simulated", "Error", "Role", "Figure"}};
  PageTable misses{"kn", {"Miss", "Why"}};
  PageTable tests{"knnnn", {"Claim", "Where", "Why this role", "Test", "Note"}};
  for (const JudgedClaim& claim : claims) {
    const bool is_a_number =
        claim.published.size() == 1 && claim.simulated.size() == 1 && claim.published[0] != 0;
    results.rows.push_back(
        {claim.id, claim.holds ? "holds" : "misses", numbers_in_words(claim.published, "trend"),
         numbers_in_words(claim.simulated, "none"),
         is_a_number
             ? fmt::format("{:+.1f}%", 100 * ((claim.simulated[0] / claim.published[0]) - 1))
             : "",
         claim.role, claim.figure});
    if (!claim.holds) misses.rows.push_back({claim.id, claim.miss + " " + claim.note});
    tests.rows.push_back({claim.id, claim.where, claim.basis, claim.test, claim.note});
  }
  page.table(results);
  if (!misses.rows.empty()) page.table(misses);
  page.folded_table("How each is judged", tests);
  add_words_and_series(page, claims);
}

}  // namespace

void Tally::add(const std::string& role, bool holds) {
  predictions_ += role == "predicted" ? 1 : 0;
  if (!holds) {
    ++missed_;
  } else if (role == "predicted") {
    ++predicted_;
  } else {
    ++(role == "implied" ? implied_ : fitted_);
  }
}

std::string Tally::by_role() const {
  return fmt::format("Of {}: {} predicted and held, {} implied, {} fitted, {} missed.",
                     counted(predicted_ + implied_ + fitted_ + missed_, "published result"),
                     predicted_, implied_, fitted_, missed_);
}

std::string Tally::of_predictions() const {
  return fmt::format("Only predictions are evidence, and {} of {} held.", predicted_, predictions_);
}

void JudgedClaims::add(const Json& result) try {
  const auto set = result.value("set", std::vector<std::string>());
  Claims more;
  for (const Json& claim : result.at("claims")) more.push_back(read_claim(claim));
  if (more.empty()) throw ValueError("it has no claims");
  claims.insert(claims.end(), more.begin(), more.end());
  changes.insert(changes.end(), set.begin(), set.end());
} catch (const Json::exception& error) {
  throw ValueError(cause_of(error));
}

std::string claims_page(const JudgedClaims& judged, const std::vector<std::string>& warnings) {
  const Claims& claims = judged.claims;
  std::vector<Claims> by_source;
  for (const JudgedClaim& claim : claims) {
    const auto known =
        std::find_if(by_source.begin(), by_source.end(),
                     [&claim](const Claims& some) { return some.front().source == claim.source; });
    (known == by_source.end() ? by_source.emplace_back() : *known).push_back(claim);
  }
  Page page("Published beside simulated", tally_of(claims).by_role());
  page.paragraph(tally_of(claims).of_predictions());
  if (!judged.changes.empty())
    page.warning("These are not the results of the models as shipped. They were run with " +
                 list_in_words(judged.changes, "and") + ".");
  for (const std::string& warning : warnings) page.warning(warning);
  for (const Claims& some : by_source) add_source(page, some);
  return page.html();
}

}  // namespace nearside::report
