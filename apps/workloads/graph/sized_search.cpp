#include "apps/workloads/graph/sized_search.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "apps/workloads/graph/expected_levels.hpp"
#include "platform/core/random.hpp"

namespace nearside {
namespace {

std::uint64_t rounded(double value) {
  return static_cast<std::uint64_t>(std::round(value));
}

class SizedSearch final : public Search {
 public:
  SizedSearch(const KroneckerGenerator& graph, std::uint64_t page_words, std::uint64_t seed)
      : graph_(graph),
        page_words_(page_words),
        expected_(expect_search(graph, page_words)),
        random_(seed) {}

  [[nodiscard]] std::uint64_t vertices() const override { return graph_.vertices(); }
  // Each page repeats the head of the list that goes on in it.
  [[nodiscard]] std::uint64_t pages() const override {
    return ((vertices() + rounded(expected_.neighbours)) / (page_words_ - 1)) + 1;
  }

  std::vector<std::uint64_t> frontier_pages() override {
    const ExpectedSearch::Level& level = expected_.levels[level_];
    std::vector<std::uint64_t> chosen = choose_pages(pages(), level.share_of_pages);
    share_out(level, chosen);
    return chosen;
  }

  Visit visit(std::uint64_t page) override {
    return visits_[std::binary_search(fuller_.begin(), fuller_.end(), page) ? 1 : 0];
  }

  Discoveries end_level() override {
    if (++level_ == expected_.levels.size()) return {};
    const double found = expected_.levels[level_].vertices;
    const double untouched =
        std::pow(1 - (found / static_cast<double>(vertices())), static_cast<double>(page_words_));
    return {rounded(found), choose_pages(((vertices() - 1) / page_words_) + 1, 1 - untouched)};
  }

  [[nodiscard]] double edges_in_component() const override {
    double followed = 0;
    for (const ExpectedSearch::Level& level : expected_.levels) followed += level.edges;
    return std::round(static_cast<double>(graph_.edges()) *
                      std::min(followed / expected_.neighbours, 1.0));
  }
  [[nodiscard]] const Answer* answer() const override { return nullptr; }

 private:
  /// Uneven pages leave nodes waiting for each other. So some pages get more of the level's edges
  /// than the rest, and have the mean and the variance between them that a real graph's have.
  void share_out(const ExpectedSearch::Level& level, const std::vector<std::uint64_t>& chosen) {
    const auto count = static_cast<double>(chosen.size());
    const auto words = static_cast<double>(page_words_);
    const double mean = std::min(level.edges / count / words, 1.0);
    const double needed = count / static_cast<double>(pages());
    const double variance = std::max((level.variance / needed) - ((1 - needed) * mean * mean), 0.0);
    fuller_ = choose_pages(chosen.size(), mean);
    for (std::uint64_t& page : fuller_) page = chosen[page];

    const double share = static_cast<double>(fuller_.size()) / count;
    const double gap =
        share < 1 ? std::min({std::sqrt(variance / (share * (1 - share))), mean / share, 1.0}) : 0;
    const std::uint64_t vertices = std::max<std::uint64_t>(rounded(level.vertices / count), 1);
    visits_ = {Visit{vertices, rounded(words * std::max(mean - (share * gap), 0.0))},
               Visit{vertices, rounded(words * (mean + (1 - share) * gap))}};
  }

  /// That share of the pages, and at least one, at random.
  std::vector<std::uint64_t> choose_pages(std::uint64_t pages, double share) {
    const std::uint64_t wanted =
        std::max<std::uint64_t>(rounded(static_cast<double>(pages) * share), 1);
    std::vector<std::uint64_t> chosen;
    for (std::uint64_t page = 0; page < pages; ++page) {
      if (random_.below(pages - page) < wanted - chosen.size()) chosen.push_back(page);
    }
    return chosen;
  }

  KroneckerGenerator graph_;
  std::uint64_t page_words_;
  ExpectedSearch expected_;
  Random random_;
  std::size_t level_ = 0;
  std::vector<std::uint64_t> fuller_;  ///< Of the level's pages.
  std::array<Visit, 2> visits_;        ///< To the others, and to those.
};

}  // namespace

std::unique_ptr<Search> make_sized_search(const KroneckerGenerator& graph, std::uint64_t page_words,
                                          std::uint64_t seed) {
  return std::make_unique<SizedSearch>(graph, page_words, seed);
}

}  // namespace nearside
