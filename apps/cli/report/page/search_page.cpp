#include "apps/cli/report/page/search_page.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "apps/cli/report/page/run_page.hpp"
#include "apps/cli/report/page/verdict.hpp"
#include "platform/text/text.hpp"
#include "platform/text/wildcards.hpp"

namespace nearside::report {
namespace {

/// A column of a sweep's table, whose name ends in its unit.
struct Criterion {
  explicit Criterion(std::string its_column) : column(std::move(its_column)), name(column) {
    static const std::map<std::string, std::string> plain{
        {"time_s", "time"},       {"energy_j", "energy"},         {"average_w", "average power"},
        {"peak_w", "peak power"}, {"cost.system", "system cost"}, {"cost.run", "cost of a run"}};
    if (const auto found = plain.find(column); found != plain.end()) name = found->second;
    if (matches_any(column, {"tenants.*.time_s", "tenants.*.p*9_s", "tenants.*.p50_s"})) {
      const std::size_t tenant = column.find('.') + 1;
      const std::size_t figure = column.rfind('.') + 1;
      name = column.substr(figure, column.rfind('_') - figure) + " of " +
             column.substr(tenant, column.find('.', tenant) - tenant);
    }
    for (const auto& [pattern, its_unit] : {std::pair{"*_s", "s"},
                                            {"*_per_s", "/s"},
                                            {"*bytes_per_s", "B/s"},
                                            {"*iops", "/s"},
                                            {"*bytes", "B"},
                                            {"*_j", "J"},
                                            {"*_wh", "Wh"},
                                            {"*_w", "W"}}) {
      if (matches_any(column, {pattern})) unit = its_unit;
    }
  }

  [[nodiscard]] std::string in_words(double value) const {
    if (starts_with(column, "cost.")) return money_in_words(value);
    return unit.empty() ? fmt::format("{:.4g}", value) : with_unit(value, unit.c_str());
  }

  [[nodiscard]] Json axis() const {
    return {{"name", name}, {"unit", unit}, {"spans_decades", true}};
  }

  std::string column;
  std::string name;
  std::string unit;
};

class SearchFindings {
 public:
  explicit SearchFindings(const Json& search) : search_(search) {
    for (const char* list : {"objectives", "limits"}) {
      for (const Json& each : search.at(list)) add_criterion(each.at("column"));
    }
    // A chart needs two, and a tenant's time is nearly the run's.
    if (!matches_any(criteria_.front().column, {"tenants.*.time_s"})) add_criterion("time_s");
    add_criterion("energy_j");
    for (const Json& index : search.at("best"))
      best_.push_back(&designs().at(index.get<std::size_t>()));
  }

  [[nodiscard]] const Json& designs() const { return search_.at("designs"); }
  [[nodiscard]] const std::vector<const Json*>& best() const { return best_; }

  [[nodiscard]] static std::string name_of(const Json& design) {
    std::vector<std::string> settings;
    for (const auto& each : design.at("values").items())
      settings.push_back(each.key() + "=" + each.value().get<std::string>());
    return fmt::format("{}", fmt::join(settings, ", "));
  }

  [[nodiscard]] std::string verdict() const {
    const std::string tried = counted(designs().size(), "design") + " tried";
    if (best_.empty()) return fmt::format("Of the {}, none qualifies{}.", tried, limits_in_words());
    std::vector<std::string> goals;
    for (const Json& objective : search_.at("objectives")) {
      goals.push_back((objective.at("maximize").get<bool>() ? "highest " : "least ") +
                      Criterion(objective.at("column")).name);
    }
    if (best_.size() == 1) {
      return fmt::format("Of the {}, the {}{} is with {}. Its bottleneck: {}.", tried,
                         list_in_words(goals, "and"), limits_in_words(),
                         with_figures(*best_.front()),
                         best_.front()->at("bottleneck").get<std::string>());
    }
    return fmt::format("Of the {}, {} are on the front of the {}{}: from {} to {}.", tried,
                       best_.size(), list_in_words(goals, "and"), limits_in_words(),
                       with_figures(*best_.front()), with_figures(*best_.back()));
  }

  [[nodiscard]] PageTable table_of(const std::vector<const Json*>& rows) const {
    PageTable table{"l" + std::string(criteria_.size(), 'r') + "n", {"Design"}};
    for (const Criterion& each : criteria_) table.headings.push_back(each.name);
    table.headings.emplace_back("Bottleneck, or why it is out");
    for (const Json* design : rows) {
      std::vector<std::string>& row = table.rows.emplace_back(1, name_of(*design));
      const Json& figures = design->at("figures");
      for (const Criterion& each : criteria_)
        row.push_back(figures.contains(each.column) ? each.in_words(figures.at(each.column)) : "–");
      row.push_back(design->at(design->contains("out") ? "out" : "bottleneck"));
    }
    return table;
  }

  /// The first objective against each other criterion, with a line at any limit of that.
  [[nodiscard]] std::vector<Json> charts() const {
    std::vector<Json> charts;
    const Criterion& y = criteria_.front();
    for (auto x = criteria_.begin() + 1; x != criteria_.end(); ++x) {
      Json series = Json::array();
      for (const char* name : {"Best", "Qualifies", "Does not qualify"})
        series.push_back({{"name", name}, {"points", Json::array()}});
      for (const Json& design : designs()) {
        const Json& figures = design.at("figures");
        if (!figures.contains(x->column) || !figures.contains(y.column)) continue;
        const bool is_best = std::count(best_.begin(), best_.end(), &design) > 0;
        const std::size_t otherwise = design.contains("out") ? 2 : 1;
        series[is_best ? 0 : otherwise]["points"].push_back(
            {figures.at(x->column).get<double>(), figures.at(y.column).get<double>()});
      }
      std::map<double, std::string> marks;
      for (const Json& limit : search_.at("limits")) {
        if (limit.at("column") == x->column) marks[limit.at("value")] = "limit";
      }
      charts.push_back({{"type", "lines"},
                        {"title", fmt::format("Each design's {} against its {}", y.name, x->name)},
                        {"x", x->axis()},
                        {"y", y.axis()},
                        {"sampled", true},
                        {"scattered", true},
                        {"marks", marks},
                        {"series", series}});
    }
    return charts;
  }

 private:
  void add_criterion(const std::string& column) {
    const auto is_it = [&column](const Criterion& each) { return each.column == column; };
    if (std::none_of(criteria_.begin(), criteria_.end(), is_it)) criteria_.emplace_back(column);
  }

  /// With a space before it, or empty.
  [[nodiscard]] std::string limits_in_words() const {
    std::vector<std::string> limits;
    for (const Json& limit : search_.at("limits")) {
      const Criterion criterion(limit.at("column"));
      limits.push_back(fmt::format("{} at {} {}", criterion.name,
                                   limit.at("is_upper").get<bool>() ? "most" : "least",
                                   criterion.in_words(limit.at("value"))));
    }
    return limits.empty() ? "" : " (" + list_in_words(limits, "and") + ")";
  }

  [[nodiscard]] std::string with_figures(const Json& design) const {
    std::vector<std::string> figures;
    for (const Json& objective : search_.at("objectives")) {
      const Criterion criterion(objective.at("column"));
      figures.push_back(criterion.in_words(design.at("figures").at(criterion.column)));
    }
    return fmt::format("{} ({})", name_of(design), list_in_words(figures, "and"));
  }

  const Json& search_;
  std::vector<Criterion> criteria_;  ///< The objectives first.
  std::vector<const Json*> best_;
};

}  // namespace

std::string search_page(const Json& result) try {
  const Json& search = result.at("search");
  const SearchFindings findings(search);
  Page page("A search of " + list_in_words(search.at("keys"), "and"), findings.verdict());
  for (const std::string& warning : search.value("warnings", std::vector<std::string>()))
    page.warning(warning);
  const double space = search.at("space");
  if (space > static_cast<double>(findings.designs().size())) {
    page.paragraph(fmt::format(
        "There are {:.0f} possible designs, and one that was not tried may be better.", space));
  }
  if (!findings.best().empty()) page.table(findings.table_of(findings.best()));
  page.figures(findings.charts());
  std::vector<const Json*> all;
  for (const Json& design : findings.designs()) all.push_back(&design);
  page.section("Every design");
  page.table(findings.table_of(all));
  if (findings.best().empty()) return page.html();

  const Comparison best(search.at("result"));
  page.section(findings.best().size() == 1 ? "The best design" : "The first design of the front");
  page.paragraph(fmt::format("The rest of this page is about {}: {}. {}",
                             SearchFindings::name_of(*findings.best().front()),
                             subject_of(best.runs.front()), verdict_on(best.runs)));
  add_comparison(page, best);
  return page.html();
} catch (const Json::exception& error) {
  throw ValueError(cause_of(error));
}

}  // namespace nearside::report
