#include "apps/cli/reproduce/verdicts.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

#include "platform/core/format_version.hpp"
#include "platform/text/json_text.hpp"
#include "platform/text/table.hpp"

namespace nearside {
namespace {

using OrderedJson = nlohmann::ordered_json;

void collect(const Formula& formula, const Experiment& experiment, const Formula::Values& values,
             Formula::Values& used) {
  for (const std::string& name : formula.names()) {
    if (name == "published" || name == "simulated" || !used.emplace(name, values.at(name)).second)
      continue;
    for (const auto& [defined, definition] : experiment.series) {
      if (defined == name) collect(definition, experiment, values, used);
    }
  }
}

std::vector<double> numbers_of(const Series& series) {
  std::vector<double> numbers;
  for (const Sample& sample : series) numbers.push_back(sample.value);
  return numbers;
}

bool is_a_number(const Verdict& verdict) {
  return verdict.claim->published.size() == 1;
}

/// As a share of the published number, if both are one.
std::optional<double> error_of(const Verdict& verdict) {
  if (!is_a_number(verdict) || verdict.simulated.size() != 1) return std::nullopt;
  return (verdict.simulated.front().value / verdict.claim->published.front()) - 1;
}

const char* role_of(const Verdict& verdict) {
  return verdict.claim->is_fitted ? "fitted" : "predicted";
}

OrderedJson one_or_many(const std::vector<double>& numbers) {
  if (numbers.empty()) return nullptr;
  return numbers.size() == 1 ? OrderedJson(numbers.front()) : OrderedJson(numbers);
}

OrderedJson series_as_json(const Formula::Values& all) {
  OrderedJson named = OrderedJson::object();
  for (const auto& [name, series] : all) {
    OrderedJson& samples = named[name] = OrderedJson::array();
    for (const Sample& sample : series) {
      OrderedJson& fields = samples.emplace_back();
      for (const auto& [key, value] : sample.coordinates) fields[key] = value;
      fields["value"] = sample.value;
    }
  }
  return named;
}

}  // namespace

std::vector<Verdict> judge(const Experiment& experiment, Formula::Values values) {
  for (const auto& [name, formula] : experiment.series) values[name] = formula(values);
  std::vector<Verdict> verdicts;
  for (const Claim& claim : experiment.claims) {
    Verdict& verdict =
        verdicts.emplace_back(Verdict{&experiment, &claim, claim.simulated(values), false, {}});
    values["simulated"] = verdict.simulated;
    Series& published = values["published"] = {};
    for (const double number : claim.published) published.push_back({{}, number});
    const bool has_figure =
        !verdict.simulated.empty() &&
        std::all_of(verdict.simulated.begin(), verdict.simulated.end(),
                    [](const Sample& sample) { return std::isfinite(sample.value); });
    if (!has_figure)
      warn(claim.simulated.where(), "the claim misses, because this gives no finite number");
    verdict.holds = has_figure && holds_throughout(claim.test(values));
    for (const Formula* formula : {&claim.simulated, &claim.test})
      collect(*formula, experiment, values, verdict.series);
  }
  return verdicts;
}

std::string verdicts_as_table(const std::vector<Verdict>& verdicts) {
  Table table("lrrrlll");
  table.add({"Claim", "Published", "Simulated", "Error", "Role", "Verdict", "Figure"});
  for (const Verdict& verdict : verdicts) {
    const std::vector<double>& published = verdict.claim->published;
    const std::optional<double> error = error_of(verdict);
    table.add({verdict.claim->id,
               published.empty() ? "trend" : fmt::format("{}", fmt::join(published, "..")),
               verdict.simulated.empty()
                   ? "none"
                   : fmt::format("{:.4g}", fmt::join(numbers_of(verdict.simulated),
                                                     verdict.simulated.size() == 2 ? ".." : ", ")),
               error ? fmt::format("{:+.1f}%", 100 * *error) : "", role_of(verdict),
               verdict.holds ? "holds" : "MISSES", verdict.claim->figure});
  }
  const auto count = [&verdicts](auto predicate) {
    return std::count_if(verdicts.begin(), verdicts.end(), predicate);
  };
  const auto holds = [](const Verdict& verdict) { return verdict.holds; };
  const auto is_fitted = [](const Verdict& verdict) {
    return is_a_number(verdict) && verdict.claim->is_fitted;
  };
  std::string page =
      table.text() + fmt::format("\n{} of {} claims hold.", count(holds), verdicts.size());
  if (count(is_a_number) > 0) {
    page += fmt::format(" Of the {} that are numbers, {} were used in a fit and prove nothing.",
                        count(is_a_number), count(is_fitted));
  }
  return page + "\n";
}

std::string verdicts_as_json(const std::vector<Verdict>& verdicts,
                             const std::vector<std::string>& changes) {
  OrderedJson claims = OrderedJson::array();
  for (const Verdict& verdict : verdicts) {
    const Claim& claim = *verdict.claim;
    const std::optional<double> error = error_of(verdict);
    claims.push_back({{"id", claim.id},
                      {"source", verdict.experiment->source},
                      {"where", claim.where},
                      {"figure", claim.figure},
                      {"published", one_or_many(claim.published)},
                      {"simulated", one_or_many(numbers_of(verdict.simulated))},
                      {"error", error ? OrderedJson(*error) : OrderedJson()},
                      {"role", role_of(verdict)},
                      {"formula", claim.simulated.text()},
                      {"test", claim.test.text()},
                      {"holds", verdict.holds},
                      {"series", series_as_json(verdict.series)},
                      {"note", claim.note}});
  }
  return json_text(OrderedJson{{"schema", format_version},
                               {"version", NEARSIDE_VERSION},
                               {"set", changes},
                               {"claims", claims}});
}

}  // namespace nearside
