#include "apps/cli/reproduce/experiment.hpp"

#include <algorithm>

#include "apps/cli/sweep/runs/run_file.hpp"
#include "platform/text/text.hpp"

namespace nearside {
namespace {

class ExperimentReader {
 public:
  ExperimentReader(TextReader reader, std::string folder)
      : document_(std::move(reader)), folder_(std::move(folder)) {}

  Experiment read() {
    const toml::table& root = document_.root();
    std::vector<std::string> keys = run_set_keys();
    keys.insert(keys.end(), {"source", "where", "test", "runs", "series", "claims"});
    document_.check_keys(root, keys);
    experiment_.source = text(root, "source");
    for (const auto& [name, node] : document_.table(required(root, "runs"), "runs")) {
      const toml::table& own = document_.table(node, "a set of runs");
      document_.check_keys(own, run_set_keys());
      experiment_.runs.emplace(name.str(), read_run_set(document_, {&root, &own}, folder_));
    }
    if (const toml::node* series = root.get("series")) {
      for (const auto& [name, node] : TomlDocument::entries(document_.table(*series, "series"))) {
        experiment_.series.emplace_back(name->str(), formula(*node, {}));
      }
    }
    const toml::node& claims = required(root, "claims");
    if (!claims.is_array_of_tables())
      document_.fail(claims, "each claim must start with [[claims]]");
    for (const toml::node& claim : *claims.as_array()) read_claim(*claim.as_table());
    return std::move(experiment_);
  }

 private:
  /// The file may give a key for all its claims.
  [[nodiscard]] const toml::node& required(const toml::table& table, const std::string& key) const {
    const toml::node* node = table.contains(key) ? table.get(key) : document_.root().get(key);
    if (node == nullptr) document_.fail(table, in_quotes(key) + " is missing");
    return *node;
  }

  [[nodiscard]] std::string text(const toml::table& table, const std::string& key) const {
    return document_.string(required(table, key), key);
  }

  void read_claim(const toml::table& claim) {
    document_.check_keys(
        claim, {"id", "where", "figure", "published", "role", "simulated", "test", "note"});
    const std::string role = text(claim, "role");
    if (role != "fitted" && role != "predicted")
      document_.fail(required(claim, "role"), "the role is fitted or predicted");
    const std::vector<double> published = read_published(claim.get("published"));
    std::vector<std::string> known_to_test{"simulated"};
    if (!published.empty()) known_to_test.emplace_back("published");
    experiment_.claims.push_back({text(claim, "id"), text(claim, "where"), text(claim, "figure"),
                                  published, role == "fitted",
                                  formula(required(claim, "simulated"), {}),
                                  formula(required(claim, "test"), known_to_test),
                                  claim.contains("note") ? text(claim, "note") : ""});
    if (!experiment_.claims.back().test.compares())
      document_.fail(required(claim, "test"), "a test must be an inequality");
  }

  [[nodiscard]] std::vector<double> read_published(const toml::node* node) const {
    if (node == nullptr) return {};
    if (const std::optional<double> number = node->value<double>()) return {*number};
    const toml::array* ends = node->as_array();
    if (ends == nullptr || ends->size() != 2 || !ends->front().is_number() ||
        !ends->back().is_number()) {
      document_.fail(*node, "published is a number, or a range such as [1.5, 5]; a trend has none");
    }
    return {ends->front().value_or(0.0), ends->back().value_or(0.0)};
  }

  /// It may use the `known` names, the series so far and the fields of runs.
  Formula formula(const toml::node& node, std::vector<std::string> known) {
    Formula read(document_.string(node, "a formula"), document_.locate(node.source()));
    for (const auto& series : experiment_.series) known.push_back(series.first);
    for (const std::string& name : read.names()) {
      const std::size_t dot = name.find('.');
      if (dot != std::string::npos && experiment_.runs.count(name.substr(0, dot)) != 0) {
        experiment_.fields.emplace(name, read.where());
      } else if (std::find(known.begin(), known.end(), name) == known.end()) {
        document_.fail(node,
                       "unknown name " + in_quotes(name) +
                           suggestion(name, known, "; expected a series above it, or RUNS.FIELD"));
      }
    }
    return read;
  }

  TomlDocument document_;
  std::string folder_;
  Experiment experiment_;
};

}  // namespace

Experiment read_experiment(TextReader reader, const std::string& folder) {
  return ExperimentReader(std::move(reader), folder).read();
}

}  // namespace nearside
