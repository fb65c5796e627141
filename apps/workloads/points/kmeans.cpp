#include "apps/workloads/points/kmeans.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <cstddef>
#include <utility>

#include "apps/workloads/points/point_workload.hpp"

namespace nearside {
namespace {

/// The real arithmetic. Points are assigned in any order, and then added up in their own, so that
/// every placement rounds alike.
class Clustering final : public Answer {
 public:
  Clustering(const Points& points, std::uint32_t clusters)
      : points_(points), centres_(points.first(clusters)), cluster_of_(points.count()) {}

  void assign(std::uint64_t point) {
    double least = centres_.squared_distance(0, points_.at(point));
    cluster_of_[point] = 0;
    for (std::uint32_t cluster = 1; cluster < centres_.count(); ++cluster) {
      const double distance = centres_.squared_distance(cluster, points_.at(point));
      if (distance >= least) continue;
      least = distance;
      cluster_of_[point] = cluster;
    }
  }

  void move_centres() {
    const std::size_t dimensions = points_.dimensions;
    std::vector<double> sums(centres_.coordinates.size());
    for (std::size_t i = 0; i < points_.coordinates.size(); ++i) {
      sums[(cluster_of_[i / dimensions] * dimensions) + (i % dimensions)] += points_.coordinates[i];
    }
    const std::vector<std::uint64_t> members = sizes();
    for (std::size_t i = 0; i < sums.size(); ++i) {
      if (members[i / dimensions] > 0)
        centres_.coordinates[i] = sums[i] / static_cast<double>(members[i / dimensions]);
    }
  }

  void summarise(nlohmann::ordered_json& fields) const override {
    double inertia = 0;
    for (std::uint64_t point = 0; point < cluster_of_.size(); ++point) {
      inertia += points_.squared_distance(point, centres_.at(cluster_of_[point]));
    }
    fields["inertia"] = inertia;
  }
  [[nodiscard]] std::string noun() const override { return "clusters"; }
  [[nodiscard]] Digest digest() const override {
    return Digest().add(centres_.coordinates).add(cluster_of_);
  }

  void write(OutputFile& file) const override {
    file.write("cluster,points");
    for (std::uint32_t axis = 1; axis <= centres_.dimensions; ++axis)
      file.write(fmt::format(",x{}", axis));
    const std::vector<std::uint64_t> members = sizes();
    for (std::uint64_t cluster = 0; cluster < members.size(); ++cluster) {
      file.write(fmt::format("\n{},{},{}", cluster + 1, members[cluster],
                             fmt::join(centres_.at(cluster), centres_.at(cluster + 1), ",")));
    }
    file.write("\n");
  }

 private:
  [[nodiscard]] std::vector<std::uint64_t> sizes() const {
    std::vector<std::uint64_t> members(centres_.count());
    for (const std::uint32_t cluster : cluster_of_) ++members[cluster];
    return members;
  }

  const Points& points_;
  Points centres_;
  std::vector<std::uint32_t> cluster_of_;
};

/// In each pass the nodes get the centres, assign their own points and send back sums. A last pass
/// assigns the points to the final centres.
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

 private:
  void assign(Context& host, std::uint32_t pass) {
    const double dimensions = data_.dimensions();
    // For each centre: load, subtract, square and add each coordinate, then compare. Then add the
    // point to its cluster's sums and count.
    const Operations each{(clusters_ * 2.0 * dimensions) + dimensions + 1, clusters_ * dimensions,
                          (clusters_ * (dimensions + 1)) + target_.overhead()};
    const Stage stage{target_.placement(), [this, each](const Chunk& chunk) {
                        const PointPages::Page page = pages_[chunk.page];
                        for (std::uint64_t i = 0; clustering_ && i < page.count; ++i)
                          clustering_->assign(page.first + i);
                        return Step{{}, work_on(page.count, each, chunk.size), {}};
                      }};
    const Bytes size = target_.pages(pages_.size());
    const bool is_in_memory = pass > 0 && target_.can_keep(size + centres_size() + sums_size());
    target_.broadcast(host, centres_size());
    host.stream({is_in_memory ? Terminal::memory(target_.placement()) : Terminal::storage(),
                 size,
                 {stage},
                 {}});
  }

  void update(Context& host, std::uint32_t pass) {
    target_.gather(host, sums_size(),
                   work_on(target_.words_in(sums_size()), {1, 0, 0}, sums_size() * 2));
    if (pass == iterations_) return;
    if (clustering_) clustering_->move_centres();
    host.on({target_.coordinator(), 0}, [this](Context& coordinator) {
      coordinator.compute(
          work_on(target_.words_in(centres_size()), {0, 1, 0}, sums_size() + centres_size()));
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
  std::unique_ptr<Clustering> clustering_;  ///< Null in a size-only run.
};

class Kmeans final : public PointWorkload {
 public:
  [[nodiscard]] std::unique_ptr<Program> plan(const Target& target) const override {
    return std::make_unique<Lloyd>(data(), clusters_, iterations_, target);
  }

 private:
  void declare_own(Parameters& keys) override {
    keys.add("k", clusters_, {"1", "1e9"}, "Clusters; the first k points are their first centres")
        .or_default("8");
    keys.add("iterations", iterations_, {"0", "1e6"}, "Times that the centres are moved")
        .or_default("10");
  }

  void prepare(const Config& config) override { check_at_most_the_points(config, "k", clusters_); }

  std::uint32_t clusters_ = 0;
  std::uint32_t iterations_ = 0;
};

}  // namespace

std::unique_ptr<Workload> make_kmeans() {
  return std::make_unique<Kmeans>();
}

}  // namespace nearside
