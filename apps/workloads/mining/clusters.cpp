#include "apps/workloads/mining/clusters.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "apps/datasets/subspace_generator.hpp"
#include "apps/workloads/leader_phase.hpp"
#include "apps/workloads/mining/grid_survey.hpp"
#include "apps/workloads/mining/level_counter.hpp"
#include "apps/workloads/mining/subspace_clusters.hpp"

namespace nearside {
namespace {

/// The nodes lay the grid and find its dense cells, and the client joins those into clusters.
class SubspaceSearch final : public Program {
 public:
  SubspaceSearch(const PointData& data, const GridSettings& settings, std::uint64_t max_candidates,
                 Target target)
      : data_(data),
        settings_(settings),
        max_candidates_(max_candidates),
        target_(std::move(target)),
        grid_(data, settings) {
    check_room_to_count();
    target_.check_memory("the bounds and one dimension's histogram",
                         GridSurvey::least_memory(target_, data.dimensions(), settings.resolution),
                         target_.placement(), "lower workload.resolution");
    target_.check_share("the points", grid_.largest_share(target_));
  }

  void run(Context& host) override {
    constexpr std::uint64_t request_words = 4;
    const Parcel found = run_team(host, target_, target_.words(request_words),
                                  [this](Member& member) { return find_dense_cells(member); });
    target_.check_memory("the dense cells", found.size, Placement::host, "raise workload.density");
    host.phase("connect", [this](Context& client) {
      clusters_ = std::make_unique<SubspaceClusters>(search_->levels(), grid_.dense_bins(),
                                                     data_.points.axis_names);
      client.compute(work_of_steps(clusters_->steps(), 1));
    });
  }

  [[nodiscard]] std::vector<std::string> phases() const override {
    return {"bounds", "histograms", "populate", "connect"};
  }
  [[nodiscard]] const Answer* answer() const override {
    return data_.is_real ? clusters_.get() : nullptr;
  }
  [[nodiscard]] std::vector<Metric> metrics(Duration /*elapsed*/) const override {
    return {{"candidates", static_cast<double>(search_->candidates_in_all())},
            {"scans", static_cast<double>(scans_)}};
  }

 private:
  [[nodiscard]] Bytes bins_size() const {
    return target_.words(DenseBin::words * grid_.dense_bins().size());
  }
  /// The dense bins, and a point with the bins that it is in.
  [[nodiscard]] Bytes reserved() const {
    return bins_size() + target_.words(data_.dimensions()) * 2;
  }
  void check_room_to_count() const {
    target_.check_memory("a point, the dense bins and the buffers for counting",
                         reserved() + target_.pages(LevelCounter::least_pages),
                         target_.placement());
  }

  Parcel find_dense_cells(Member& member) {
    OwnRecords own(member, grid_);
    GridSurvey survey(member, own, data_.points, settings_);
    leader_phase(member, "bounds", [&] { survey.find_bounds(grid_); });
    leader_phase(member, "histograms", [&] { survey.find_bins(grid_); });
    if (!search_) start_search();
    LevelCounter counter(member, own, *search_, {}, reserved());
    leader_phase(member, "populate", [&] {
      for (std::uint32_t width = 2; counter.count(width);) ++width;
    });
    scans_ = own.passes();
    return {counter.result().size + bins_size(), {}};
  }

  void warn_of_doubts() const {
    constexpr std::size_t most_shown = 10;
    const std::vector<std::string>& doubts = grid_.doubts();
    for (std::size_t i = 0; i < std::min(doubts.size(), most_shown); ++i) warn({}, doubts[i]);
    if (doubts.size() > most_shown)
      warn({}, fmt::format("and {} more about later dimensions", doubts.size() - most_shown));
  }

  /// The histograms have counted the cells of one dimension already.
  void start_search() {
    warn_of_doubts();
    check_room_to_count();
    search_ = std::make_unique<LevelSearch>(grid_, grid_, max_candidates_, "workload.density");
    std::vector<FrequentCandidate> dense;
    for (const DenseBin& bin : grid_.dense_bins()) dense.push_back({dense.size(), bin.bin.points});
    search_->record(1, {0, dense.size()}, dense);
  }

  const PointData& data_;
  GridSettings settings_;
  std::uint64_t max_candidates_;
  Target target_;
  AdaptiveGrid grid_;
  std::unique_ptr<LevelSearch> search_;
  std::unique_ptr<SubspaceClusters> clusters_;
  std::uint64_t scans_ = 0;
};

class Clusters final : public PointWorkload {
 public:
  [[nodiscard]] std::unique_ptr<Program> plan(const Target& target) const override {
    return std::make_unique<SubspaceSearch>(data(), grid_, max_candidates_, target);
  }

 private:
  void declare_own(Parameters& keys) override {
    grid_.declare(keys);
    LevelSearch::declare_limit(keys, max_candidates_);
  }
  void declare_generator(Parameters& keys) override { planter_.declare(keys); }

  void generate(const Config& config) override {
    constexpr std::uint64_t sample_size = 200'000;
    if (planter_.clusters > 0 && planter_.cluster_dimensions > planter_.dimensions) {
      refuse_settings(
          config, {workload_prefix + "cluster_dimensions", workload_prefix + "dimensions"},
          fmt::format("workload.cluster_dimensions is {}, more than workload.dimensions, {}",
                      planter_.cluster_dimensions, planter_.dimensions));
    }
    const std::uint64_t made =
        executes() ? planter_.points : std::min(planter_.points, sample_size);
    set_data({planter_.generate(made, seed()), planter_.points, false, executes()});
  }

  GridSettings grid_;
  std::uint64_t max_candidates_ = 0;
  SubspaceGenerator planter_;
};

}  // namespace

std::unique_ptr<Workload> make_clusters() {
  return std::make_unique<Clusters>();
}

}  // namespace nearside
