#include "apps/cli/report/page/claims_page.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cmath>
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

/// Those series of the claim's formula that vary one key, and the same as the first of them.
Json trend_chart(const Json& claim) {
  std::string key;
  std::vector<std::string> labels;
  std::vector<std::string> names;
  Json curves = Json::array();
  for (const auto& [name, samples] : claim.at("series").items()) {
    if (!is_named_in(claim.at("formula"), name) || samples.size() < 2 || samples.at(0).size() != 2)
      continue;
    Json coordinates = samples.at(0);
    coordinates.erase("value");
    if (key.empty()) key = coordinates.begin().key();
    if (!coordinates.contains(key)) continue;
    Json points = Json::array();
    for (const Json& sample : samples) {
      const std::string label = sample.at(key);
      if (std::count(labels.begin(), labels.end(), label) == 0) labels.push_back(label);
      if (sample.at("value").is_number()) points.push_back({label, sample.at("value")});
    }
    names.push_back(name);
    curves.push_back({{"name", name}, {"points", points}});
  }
  if (curves.empty()) return nullptr;
  return {{"type", "lines"},
          {"title", list_in_words(names, "and") + " against " + key},
          {"x", {{"name", key}, {"unit", ""}, {"labels", labels}}},
          {"y", {{"name", "Simulated"}, {"unit", ""}, {"spans_decades", true}}},
          {"sampled", true},
          {"series", curves}};
}

/// Each chart once, under the first claim that has it.
void add_trends(Page& page, const Claims& claims) {
  std::set<Json> shown;
  std::vector<Json> charts;
  for (const JudgedClaim& claim : claims) {
    if (claim.curves.is_null() || !shown.insert(claim.curves).second) continue;
    charts.emplace_back(claim.curves)["title"] =
        claim.id + ": " + claim.curves.at("title").get<std::string>();
  }
  if (charts.empty()) return;
  page.paragraph(
      "A trend has no published number. These are the simulated series from which the trends' "
      "figures are taken.");
  page.figures(charts);
}

std::string verdict_on_claims(const Claims& claims) {
  const auto holding =
      std::count_if(claims.begin(), claims.end(), [](const auto& claim) { return claim.holds; });
  const auto fitted = std::count_if(claims.begin(), claims.end(),
                                    [](const auto& claim) { return claim.role == "fitted"; });
  return fmt::format(
      "{} of {} {} reproduced{}.", holding, counted(claims.size(), "published result"),
      holding == 1 ? "is" : "are",
      fitted == 0 ? ""
                  : fmt::format("; {} went into a fit, and so {} nothing",
                                counted(fitted, "figure"), fitted == 1 ? "proves" : "prove"));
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
  const Json chart = ratio_chart(claims);
  if (!chart.at("claims").empty()) page.figures({chart});
  PageTable results{"kbrrrbn",
                    {"Claim", "Verdict", "Published", "Simulated", "Error", "Role", "Figure"}};
  PageTable misses{"kn", {"Miss", "Why"}};
  PageTable tests{"knnn", {"Claim", "Where", "Test", "Note"}};
  for (const JudgedClaim& claim : claims) {
    const bool is_a_number = claim.published.size() == 1 && claim.simulated.size() == 1;
    results.rows.push_back(
        {claim.id, claim.holds ? "holds" : "misses", numbers_in_words(claim.published, "trend"),
         numbers_in_words(claim.simulated, "none"),
         is_a_number
             ? fmt::format("{:+.1f}%", 100 * ((claim.simulated[0] / claim.published[0]) - 1))
             : "",
         claim.role, claim.figure});
    if (!claim.holds && !claim.note.empty()) misses.rows.push_back({claim.id, claim.note});
    tests.rows.push_back({claim.id, claim.where, claim.test, claim.note});
  }
  page.table(results);
  if (!misses.rows.empty()) page.table(misses);
  page.folded_table("How each is judged", tests);
  add_trends(page, claims);
}

}  // namespace

void JudgedClaims::add(const Json& result) try {
  const auto set = result.value("set", std::vector<std::string>());
  Claims more;
  for (const Json& claim : result.at("claims")) {
    more.push_back({claim.at("id"), claim.at("source"), claim.at("where"), claim.at("figure"),
                    claim.at("role"), claim.at("test"), claim.at("note"),
                    numbers_in(claim.at("published")), numbers_in(claim.at("simulated")),
                    claim.at("holds"),
                    claim.at("published").is_null() ? trend_chart(claim) : Json()});
  }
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
  Page page("Published beside simulated", verdict_on_claims(claims));
  if (!judged.changes.empty())
    page.warning("These are not the results of the models as shipped. They were run with " +
                 list_in_words(judged.changes, "and") + ".");
  for (const std::string& warning : warnings) page.warning(warning);
  for (const Claims& some : by_source) add_source(page, some);
  return page.html();
}

}  // namespace nearside::report
