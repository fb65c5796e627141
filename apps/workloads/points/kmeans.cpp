#include "apps/workloads/points/kmeans.hpp"

#include <algorithm>
#include <utility>

#include "apps/workloads/files/file_system_user.hpp"
#include "apps/workloads/points/clustering.hpp"
#include "apps/workloads/points/kmeans_on_files.hpp"

namespace nearside {
namespace {

/// In each pass the nodes get the centres, assign their own points and send back sums. A last pass
/// assigns the points to the final centres. The first pages stay in memory, as many as fit.
class Lloyd final : public Program {
 public:
  Lloyd(const PointData& data, std::uint32_t clusters, std::uint32_t iterations, Target target)
      : data_(data),
        clusters_(clusters),
        iterations_(iterations),
        target_(std::move(target)),
        pages_(data, target_) {
    for (const Placement place : {target_.placement(), target_.coordinator()}) {
      target_.check_memory("the centres and their sums", centres_size() + sums_size(), place);
    }
    kept_pages_ = std::min(
        pages_.size(), target_.tier().nodes *
                           target_.pages_each_keeps(pages_.size(), centres_size() + sums_size()));
  }

  void run(Context& context) override {
    if (data_.is_real) clustering_ = std::make_unique<Clustering>(data_.points, clusters_);
    Target::move(context, centres_size(), Placement::host, target_.coordinator());
    for (std::uint32_t pass = 0; pass <= iterations_; ++pass) {
      context.phase("assign", [this, pass](Context& host) { assign(host, pass); });
      context.phase("update", [this, pass](Context& host) { update(host, pass); });
    }
    Target::move(context, sums_size(), target_.coordinator(), Placement::host);
  }

  [[nodiscard]] std::vector<std::string> phases() const override { return {"assign", "update"}; }
  [[nodiscard]] double planned_pages() const override {
    return static_cast<double>(pages_.size()) * (iterations_ + 1);
  }
  [[nodiscard]] const Answer* answer() const override { return clustering_.get(); }
  [[nodiscard]] std::vector<Metric> metrics(Duration /*elapsed*/) const override {
    return {{"data_bytes", static_cast<double>(target_.pages(pages_.size()).value())},
            {"bytes_read", bytes_read_}};
  }

 private:
  void assign(Context& host, std::uint32_t pass) {
    target_.broadcast(host, centres_size());
    const std::uint64_t kept = pass == 0 ? 0 : kept_pages_;
    const std::uint64_t stored = pages_.size() - kept;
    bytes_read_ += static_cast<double>(target_.pages(stored).value());
    host.parallel(
        {[&](Context& own) { assign_pages(own, Terminal::storage(kept), stored); },
         [&](Context& own) { assign_pages(own, Terminal::memory(target_.placement()), kept); }});
  }

  void assign_pages(Context& host, Terminal source, std::uint64_t count) {
    const Operations each = operations_to_assign(clusters_, data_.dimensions(), target_.overhead());
    const Stage stage{target_.placement(), [&](const Chunk& chunk) {
                        const PointPages::Page page = pages_[source.first_page + chunk.page];
                        for (std::uint64_t i = 0; clustering_ && i < page.count; ++i)
                          clustering_->assign(page.first + i);
                        return Step{{}, work_on(page.count, each, chunk.size), {}};
                      }};
    target_.stream(host, {source, target_.pages(count), {stage}, {}});
  }

  void update(Context& host, std::uint32_t pass) {
    target_.gather(host, sums_size(),
                   work_on(target_.words_in(sums_size()), {1, 0, 0}, sums_size() * 2));
    if (pass == iterations_) return;
    if (clustering_) clustering_->move_centres();
    host.on({target_.coordinator(), 0}, [this](Context& coordinator) {
      target_.compute(coordinator, work_on(target_.words_in(centres_size()), {0, 1, 0},
                                           sums_size() + centres_size()));
    });
  }

  [[nodiscard]] Bytes centres_size() const {
    return target_.words(std::uint64_t{clusters_} * data_.dimensions());
  }
  [[nodiscard]] Bytes sums_size() const { return centres_size() + target_.words(clusters_); }

  const PointData& data_;
  std::uint32_t clusters_;
  std::uint32_t iterations_;
  Target target_;
  PointPages pages_;
  std::uint64_t kept_pages_ = 0;
  double bytes_read_ = 0;
  std::unique_ptr<Clustering> clustering_;  ///< Null in a size-only run.
};

/// How the points are reached.
enum class Route : std::uint8_t { automatic, blocks, files };

class Kmeans final : public PointWorkload, public FileSystemUser {
 public:
  void fit_to(const Machine& machine, const Config& config) override {
    file_system().check(config, machine);
  }
  [[nodiscard]] Placement default_placement(const Machine& machine) const override {
    return uses_files(machine) ? file_user_placement(machine)
                               : Workload::default_placement(machine);
  }
  [[nodiscard]] bool uses_files(const Machine& machine) const override {
    return route_ == Route::automatic ? machine.buffers.count > 0 : route_ == Route::files;
  }

  [[nodiscard]] std::unique_ptr<Program> plan(const Target& target) const override {
    if (uses_files(target.machine()))
      return make_kmeans_on_files(data(), spec_, file_system(), target);
    return std::make_unique<Lloyd>(data(), spec_.clusters, spec_.iterations,
                                   target.within(spec_.share));
  }

 private:
  void declare_own(Parameters& keys) override {
    keys.add("k", spec_.clusters, {"1", "1e9"},
             "Clusters; the first k points are their first centres")
        .or_default("8");
    keys.add("iterations", spec_.iterations, {"0", "1e6"}, "Times that the centres are moved")
        .or_default("10");
    spec_.share.declare(keys);
    keys.add_choice(
            "through", route_, {"auto", "blocks", "files"},
            "Whether it reads the drives' blocks, or the parallel file system; auto is files "
            "if there are buffer nodes")
        .or_default("auto");
  }

  void prepare(const Config& config) override {
    check_at_most_the_points(config, "k", spec_.clusters);
  }

  KmeansSpec spec_;
  Route route_ = Route::automatic;
};

}  // namespace

std::unique_ptr<Workload> make_kmeans() {
  return std::make_unique<Kmeans>();
}

}  // namespace nearside
