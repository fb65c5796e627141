#include "apps/workloads/mining/itemsets.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "apps/datasets/basket_generator.hpp"
#include "apps/datasets/fimi.hpp"
#include "apps/workloads/leader_phase.hpp"
#include "apps/workloads/mining/itemset_list.hpp"
#include "apps/workloads/mining/level_counter.hpp"
#include "apps/workloads/mining/rules.hpp"
#include "platform/api/program.hpp"
#include "platform/core/error.hpp"
#include "platform/text/text.hpp"

namespace nearside {
namespace {

/// The frequent itemsets of some transactions, and the rules among them. Rules can outnumber
/// itemsets by far, so they are counted and written but never kept.
class Associations final : public Answer {
 public:
  /// Without a `confidence` there are no rules. Throws InputError if they are too many to list.
  Associations(const Transactions& transactions, const std::vector<FrequentLevel>& levels,
               std::optional<double> confidence);

  /// Comparisons that it took to find the rules.
  [[nodiscard]] std::uint64_t steps() const { return steps_; }

  void summarise(nlohmann::ordered_json& fields) const override;
  [[nodiscard]] std::string noun() const override { return "itemsets"; }
  [[nodiscard]] Digest digest() const override;
  void write(OutputFile& file) const override;

 private:
  const Transactions& transactions_;
  const std::vector<FrequentLevel>& levels_;
  std::optional<double> confidence_;
  std::uint64_t rules_ = 0;
  std::uint64_t steps_ = 0;
};

Associations::Associations(const Transactions& transactions,
                           const std::vector<FrequentLevel>& levels,
                           std::optional<double> confidence)
    : transactions_(transactions), levels_(levels), confidence_(confidence) {
  constexpr std::uint64_t most_rules = 100'000'000;
  if (!confidence) return;
  steps_ = for_each_rule(levels, *confidence, [this](const Rule&) {
    if (++rules_ <= most_rules) return;
    throw InputError({}, fmt::format("there are more than {} rules; raise workload.confidence or "
                                     "workload.support, or set workload.rules=false",
                                     rules_ - 1));
  });
}

void Associations::summarise(nlohmann::ordered_json& fields) const {
  std::vector<std::size_t> by_size;
  by_size.reserve(levels_.size());
  for (const FrequentLevel& level : levels_) by_size.push_back(level.counts.size());
  fields["by_size"] = by_size;
  if (confidence_) fields["rules"] = rules_;
}

Digest Associations::digest() const {
  Digest digest;
  for (const FrequentLevel& level : levels_) digest.add(level.itemsets.items()).add(level.counts);
  return digest.add(std::to_string(rules_));
}

void Associations::write(OutputFile& file) const {
  const auto ids_of = [this](ItemSpan items) {
    std::string text;
    for (const Item item : items)
      text += (text.empty() ? "" : " ") + std::to_string(transactions_.ids[item]);
    return text;
  };
  const auto total = static_cast<double>(transactions_.count());
  file.write("kind,items,implies,count,support,confidence\n");
  for (const FrequentLevel& level : levels_) {
    for (std::uint64_t i = 0; i < level.counts.size(); ++i) {
      file.write(fmt::format("itemset,{},,{},{},\n", ids_of(level.itemsets[i]), level.counts[i],
                             level.counts[i] / total));
    }
  }
  if (!confidence_) return;
  for_each_rule(levels_, *confidence_, [&](const Rule& rule) {
    file.write(fmt::format("rule,{},{},{},{},{}\n", ids_of(ItemSpan::of(rule.antecedent)),
                           ids_of(ItemSpan::of(rule.consequent)), rule.count, rule.count / total,
                           rule.confidence));
  });
}

/// A transaction is stored as a word for its length and one for each item.
class StoredTransactions final : public Records {
 public:
  StoredTransactions(const Transactions& made, std::uint64_t count)
      : Records(count, made.count()), made_(made) {}

  ItemSpan items_of(std::uint64_t record, std::vector<Item>& /*scratch*/) const override {
    return made_.at(record);
  }
  [[nodiscard]] Operations cost_of_items() const override { return {1, 0, 1}; }

  [[nodiscard]] std::uint64_t longest_words() const {
    std::uint32_t longest = 0;
    for (std::uint64_t i = 0; i < made(); ++i) longest = std::max(longest, made_.at(i).size);
    return longest + 1;
  }

 private:
  [[nodiscard]] std::uint64_t words_before(std::uint64_t record) const override {
    return made_.start[record] + record;
  }

  const Transactions& made_;
};

class MinimumSupport final : public Criterion {
 public:
  MinimumSupport(const Transactions& transactions, double support)
      : items_(transactions.ids.size()), least_(least_count(support, transactions.count())) {}

  [[nodiscard]] std::uint64_t items() const override { return items_; }
  [[nodiscard]] bool is_frequent(ItemSpan /*itemset*/, Count count,
                                 const std::vector<FrequentLevel>& /*levels*/) const override {
    return count >= least_;
  }

 private:
  std::uint64_t items_;
  std::uint64_t least_;
};

struct AprioriSettings {
  double support = 0;
  CountingPlan counting;
  bool finds_rules = true;
  double confidence = 0;
  std::uint64_t max_candidates = 0;
};

/// The nodes find the frequent itemsets, and the client the rules.
class Apriori final : public Program {
 public:
  Apriori(const Transactions& made, std::uint64_t count, const AprioriSettings& settings,
          bool is_real, Target target)
      : made_(made),
        records_(made, count),
        settings_(settings),
        is_real_(is_real),
        target_(std::move(target)),
        longest_(target_.words(records_.longest_words())),
        support_(made, settings.support),
        search_(records_, support_, settings.max_candidates, "workload.support") {
    target_.check_memory("the longest transaction and the buffers for counting",
                         longest_ + target_.pages(LevelCounter::least_pages), target_.placement());
    target_.check_share("the transactions", records_.largest_share(target_));
  }

  void run(Context& host) override {
    constexpr std::uint64_t request_words = 4;
    const Parcel found = run_team(host, target_, target_.words(request_words),
                                  [this](Member& member) { return count_itemsets(member); });
    target_.check_memory("the frequent itemsets", found.size, Placement::host,
                         "raise workload.support");
    host.phase("rules", [this](Context& client) {
      associations_ = std::make_unique<Associations>(
          made_, search_.levels(),
          settings_.finds_rules ? std::optional(settings_.confidence) : std::nullopt);
      client.compute(work_of_steps(associations_->steps(), associations_->steps()));
    });
  }

  [[nodiscard]] std::vector<std::string> phases() const override {
    return {"items", "pairs", "larger", "rules"};
  }
  [[nodiscard]] const Answer* answer() const override {
    return is_real_ ? associations_.get() : nullptr;
  }
  [[nodiscard]] std::vector<Metric> metrics(Duration /*elapsed*/) const override {
    return {{"candidates", static_cast<double>(search_.candidates_in_all())},
            {"scans", static_cast<double>(scans_)},
            {"grid_rows", static_cast<double>(grid_rows_)}};
  }

 private:
  Parcel count_itemsets(Member& member) {
    OwnRecords own(member, records_);
    LevelCounter counter(member, own, search_, settings_.counting, longest_);
    leader_phase(member, "items", [&] { counter.count(1); });
    leader_phase(member, "pairs", [&] { counter.count(2); });
    leader_phase(member, "larger", [&] {
      for (std::uint32_t width = 3; counter.count(width);) ++width;
    });
    scans_ = own.passes();
    grid_rows_ = counter.most_rows();
    return counter.result();
  }

  const Transactions& made_;
  StoredTransactions records_;
  AprioriSettings settings_;
  bool is_real_;
  Target target_;
  Bytes longest_;
  MinimumSupport support_;
  LevelSearch search_;
  std::unique_ptr<Associations> associations_;
  std::uint64_t scans_ = 0;
  std::uint32_t grid_rows_ = 1;
};

class Itemsets final : public Workload {
 public:
  // Only now is the number of drives known.
  void fit_to(const Machine& machine, const Config& /*config*/) override {
    constexpr std::uint64_t sample_size = 100'000;
    if (made_.count() > 0) return;
    const Tier* drives = machine.find(Placement::drive);
    count_ = transactions_ * (is_per_drive_ && drives != nullptr ? drives->nodes : 1);
    try {
      made_ = generator_.generate(executes() ? count_ : std::min(count_, sample_size), seed());
    } catch (const ValueError& error) {
      throw InputError({}, error.what() + std::string("; for more, set workload.mode=size-only"));
    }
  }

  [[nodiscard]] std::string data_in_words() const override {
    return fmt::format("{} ({} over {})", input_or("generated data"),
                       counted(count_, "transaction"), counted(made_.ids.size(), "item"));
  }

  [[nodiscard]] std::unique_ptr<Program> plan(const Target& target) const override {
    return std::make_unique<Apriori>(made_, count_, settings_, executes(), target);
  }

 private:
  void declare_algorithm(Parameters& keys) override {
    table_.declare(keys);
    keys.add("support", settings_.support, {"1e-9", "1"},
             "The least share of the transactions that a frequent itemset is in")
        .or_default("0.01");
    keys.add_choice("method", settings_.counting.method, {"count", "hybrid"},
                    "Whether every node counts all candidates, or a grid of nodes divides them")
        .or_default("count");
    keys.add("section_size", settings_.counting.section_size, {"1", "1e12"},
             "With hybrid, the fewest candidates for a row of the grid, unless memory is short")
        .or_default("50000");
    keys.add("rules", settings_.finds_rules, "Whether to go on from the itemsets to rules")
        .or_default("true");
    keys.add("confidence", settings_.confidence, {"0", "1"},
             "Of the transactions with a rule's left side, the least share that have its right")
        .or_default("0.9");
    LevelSearch::declare_limit(keys, settings_.max_candidates);
  }

  void declare_generator(Parameters& keys) override {
    keys.add("transactions", transactions_, {"1", "1e12"}, "Transactions to generate")
        .or_default("100000");
    keys.add("per_drive", is_per_drive_, "Whether to generate that many for each drive")
        .or_default("false");
    generator_.declare(keys);
  }

  void read(TextReader& reader) override {
    made_ = read_fimi(reader, table_);
    count_ = made_.count();
  }
  void generate(const Config& /*config*/) override {}

  AprioriSettings settings_;
  BasketGenerator generator_;
  std::uint64_t transactions_ = 0;
  bool is_per_drive_ = false;
  TableHints table_;
  Transactions made_;  ///< In a size-only run, a sample.
  std::uint64_t count_ = 0;
};

}  // namespace

std::unique_ptr<Workload> make_itemsets() {
  return std::make_unique<Itemsets>();
}

}  // namespace nearside
