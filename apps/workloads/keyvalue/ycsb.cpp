#include "apps/workloads/keyvalue/ycsb.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "apps/datasets/java_properties.hpp"
#include "apps/workloads/keyvalue/key_value_workload.hpp"
#include "apps/workloads/keyvalue/ycsb_run.hpp"
#include "platform/text/text.hpp"

namespace nearside {
namespace {

constexpr std::size_t most_ignored_shown = 20;

class Ycsb final : public KeyValueWorkload {
 public:
  [[nodiscard]] bool answers_must_agree() const override { return false; }
  [[nodiscard]] std::vector<BoundValue> values_with_input() const override { return values_; }

  [[nodiscard]] std::string data_in_words() const override {
    const std::string file = input_or("");
    return file + (file.empty() ? "" : ", ") + counted(spec_.loaded(), "record") +
           (spec_.client.prefills() ? ", pre-filled" : "");
  }

  [[nodiscard]] std::unique_ptr<Program> plan(const Target& target) const override {
    return ycsb::make_run(spec_, cluster_spec(), target, seed());
  }

 private:
  void declare_algorithm(Parameters& keys) override { spec_.declare(keys); }
  void generate(const Config& /*config*/) override {}
  void read(TextReader& reader) override { properties_ = read_java_properties(reader); }

  void prepare(const Config& config) override {
    Parameters keys;
    keys.group("workload", spec_);
    Config merged = config;
    if (input()) add_properties(keys, merged);
    // The other keys have been checked.
    values_ = keys.bind(merged, {""});
    spec_.check(merged);
    check_threads(merged, "workload.threadcount", spec_.threads, cluster_spec().service.limits);
  }

  /// What the configuration sets overrides the file, as YCSB's -p does.
  void add_properties(const Parameters& keys, Config& config) const {
    std::vector<std::string> known;
    for (const Parameter& key : keys.all()) known.push_back(key.key.substr(workload_prefix.size()));
    const auto is_known = [&known](const JavaProperty& property) {
      return std::find(known.begin(), known.end(), to_lower(property.name)) != known.end();
    };
    const Location file = Location::named(input_or(""));
    if (std::none_of(properties_.begin(), properties_.end(), is_known)) {
      throw InputError(file, "it has none of YCSB's properties, such as 'readproportion=0.5'");
    }
    std::size_t ignored = 0;
    for (const JavaProperty& property : properties_) {
      if (is_known(property) || ++ignored > most_ignored_shown) continue;
      warn(property.name_location, "the property " + in_quotes(property.name) + " is ignored" +
                                       suggestion(property.name, known));
    }
    if (ignored > most_ignored_shown)
      warn(file, fmt::format("{} more are ignored", ignored - most_ignored_shown));

    for (auto property = properties_.rbegin(); property != properties_.rend(); ++property) {
      if (!is_known(*property)) continue;
      Setting setting;
      setting.text = trim(property->value);
      setting.key_location = property->name_location;
      setting.value_location = property->value_location;
      config.add_default(workload_prefix + to_lower(property->name), std::move(setting));
    }
    for (const std::string name : {"recordcount", "operationcount"}) {
      if (config.find(workload_prefix + name) == nullptr)
        warn(file, fmt::format("there is no {}, so it is {}", name,
                               name == "recordcount" ? spec_.record_count : spec_.operation_count));
    }
  }

  ycsb::Spec spec_;
  std::vector<JavaProperty> properties_;
  std::vector<BoundValue> values_;
};

}  // namespace

std::unique_ptr<Workload> make_ycsb() {
  return std::make_unique<Ycsb>();
}

}  // namespace nearside
