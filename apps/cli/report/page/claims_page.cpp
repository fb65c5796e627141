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

/// The series to draw, by their units. A result of release 1.0 names none, and has no units.
std::map<std::string, std::vector<std::string>> charted(const Json& claim) {
  std::map<std::string, std::vector<std::string>> by_unit;
  for (const auto& [name, samples] : claim.at("series").items()) {
    if (samples.size() < 2 || samples.at(0).size() < 2) continue;
    if (!claim.contains("chart")) {
      if (is_named_in(claim.at("formula"), name)) by_unit[""].push_back(name);
    } else if (claim.at("chart").contains(name)) {
      by_unit[claim.at("chart").at(name)].push_back(name);
    }
  }
  return by_unit;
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

/// A curve for each series and each value of its other keys.
Json series_chart(const Json& all, const std::vector<std::string>& names, const std::string& unit) {
  const std::string key = widest_key(all.at(names.front()));
  std::vector<std::string> labels;
  Json curves = Json::array();
  for (const std::string& name : names) {
    for (const Json& sample : all.at(name)) {
      if (!sample.contains(key) || !sample.at("value").is_number()) continue;
      std::string curve = name;
      for (const auto& [other, value] : sample.items()) {
        if (other != key && other != "value")
          curve += ", " + other + "=" + value.get<std::string>();
      }
      if (std::none_of(curves.begin(), curves.end(),
                       [&](const Json& each) { return each.at("name") == curve; }))
        curves.push_back({{"name", curve}, {"points", Json::array()}});
      const std::string label = sample.at(key);
      if (std::count(labels.begin(), labels.end(), label) == 0) labels.push_back(label);
      for (Json& each : curves) {
        if (each.at("name") == curve) each.at("points").push_back({label, sample.at("value")});
      }
    }
  }
  // Only these take a prefix.
  const bool scales = std::set<std::string>{"s", "J", "W", "Wh", "B", "B/s"}.count(unit) > 0;
  return {{"type", "lines"},
          {"title", list_in_words(names, "and") + " against " + key},
          {"x", {{"name", key}, {"unit", ""}, {"labels", labels}}},
          {"y",
           {{"name", scales || unit.empty() ? "Simulated" : "Simulated (" + unit + ")"},
            {"unit", scales ? unit : ""},
            {"spans_decades", true}}},
          {"sampled", true},
          {"series", curves}};
}

/// Each chart once, under the first claim that has it.
void add_series(Page& page, const Claims& claims) {
  std::set<Json> shown;
  std::vector<Json> charts;
  for (const JudgedClaim& claim : claims) {
    for (const Json& chart : claim.charts) {
      if (!shown.insert(chart).second) continue;
      charts.emplace_back(chart)["title"] = claim.id + ": " + chart.at("title").get<std::string>();
    }
  }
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
  for (const auto& [unit, names] : charted(fields))
    claim.charts.push_back(series_chart(fields.at("series"), names, unit));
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
  PageTable results{"kbrrrbnnn",
                    {"Claim", "Verdict", "Published", "Simulated", "Error", "Role",
                     "What is claimed", "Our figure", "Holds if"}};
  PageTable misses{"kn", {"Miss", "Why"}};
  PageTable tests{"knnnn", {"Claim", "Where", "Why this role", "Test", "Note"}};
  for (const JudgedClaim& claim : claims) {
    const bool is_a_number = claim.published.size() == 1 && claim.simulated.size() == 1;
    results.rows.push_back(
        {claim.id, claim.holds ? "holds" : "misses", numbers_in_words(claim.published, "trend"),
         numbers_in_words(claim.simulated, "none"),
         is_a_number
             ? fmt::format("{:+.1f}%", 100 * ((claim.simulated[0] / claim.published[0]) - 1))
             : "",
         claim.role, claim.says, claim.figure, claim.bound.empty() ? claim.test : claim.bound});
    if (!claim.holds) misses.rows.push_back({claim.id, claim.miss + " " + claim.note});
    tests.rows.push_back({claim.id, claim.where, claim.basis, claim.test, claim.note});
  }
  page.table(results);
  if (!misses.rows.empty()) page.table(misses);
  page.folded_table("How each is judged", tests);
  add_series(page, claims);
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
