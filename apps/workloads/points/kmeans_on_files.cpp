#include "apps/workloads/points/kmeans_on_files.hpp"

#include <algorithm>
#include <utility>

#include "apps/software/pfs/file_system.hpp"
#include "apps/workloads/files/block_pipeline.hpp"
#include "apps/workloads/files/processes.hpp"
#include "apps/workloads/points/clustering.hpp"
#include "apps/workloads/share.hpp"

namespace nearside {
namespace {

constexpr pfs::FileOptions points_or_output{pfs::Purpose::lasting, pfs::Caching::cached, true};
constexpr pfs::FileOptions of_assignments{pfs::Purpose::intermediate, pfs::Caching::cached, true};

class LloydOnFiles final : public Program {
 public:
  LloydOnFiles(const PointData& data, const KmeansSpec& spec, const pfs::Spec& file_system,
               const Target& target)
      : data_(data),
        spec_(spec),
        target_(target),
        point_size_(target.words(data.words_per_point())),
        processes_(target, spec.share, file_system),
        file_system_(file_system, target.machine(), target.placement()),
        files_(processes_.count()) {
    const Bytes assignments = target.words(data.count);
    file_system_.check_room("the points and their assignments",
                            {(point_size_ * data.count) + assignments, assignments, of_assignments},
                            target.input());
    divide_memory();
  }

  void run(Context& host) override {
    if (data_.is_real) clustering_ = std::make_unique<Clustering>(data_.points, spec_.clusters);
    for (std::uint32_t pass = 0; pass <= spec_.iterations; ++pass) {
      host.phase("assign", [&](Context& job) {
        processes_.each(job, [&](Context& own, Rank rank) { assign(own, rank, pass == 0); });
      });
      host.phase("update", [&](Context& job) { update(job, pass); });
    }
    host.phase("merge", [this](Context& job) {
      processes_.each(job, [this](Context& own, Rank rank) { write_output(own, rank); });
      processes_.each(job, [this](Context& own, Rank rank) {
        file_system_.remove(own, std::move(files_[rank].assignments), of_assignments);
      });
    });
  }

  [[nodiscard]] std::vector<std::string> phases() const override {
    return {"assign", "update", "merge"};
  }
  [[nodiscard]] const Answer* answer() const override { return clustering_.get(); }
  [[nodiscard]] std::vector<Metric> metrics(Duration /*elapsed*/) const override {
    std::vector<Metric> all{
        {"data_bytes", static_cast<double>((point_size_ * data_.count).value())},
        {"bytes_read", bytes_read_}};
    for (Metric& metric : file_system_.metrics()) all.push_back(std::move(metric));
    return all;
  }

 private:
  using Rank = Processes::Rank;

  struct OwnFiles {
    std::unique_ptr<pfs::File> points;
    std::unique_ptr<pfs::File> assignments;
    std::unique_ptr<pfs::File> output;
  };

  /// Two blocks of points and two of assignments are on their way, and the rest keeps points.
  void divide_memory() {
    constexpr Bytes largest_block{std::uint64_t{16} << 20U};

    const Bytes fixed = centres_size() + sums_size();
    const Bytes in_transit = (point_size_ + target_.words(1)) * 2;
    const Bytes free = processes_.memory_of_each(fixed + in_transit) - fixed;
    block_points_ = std::max<std::uint64_t>(std::min(free.value() / 4 / in_transit.value(),
                                                     largest_block.value() / point_size_.value()),
                                            1);
    kept_blocks_ =
        (free - (in_transit * block_points_)).value() / (point_size_ * block_points_).value();
  }

  [[nodiscard]] Share points_of(Rank rank) const {
    return share_of(data_.count, rank, processes_.count());
  }
  [[nodiscard]] std::uint64_t blocks_of(Rank rank) const {
    return (points_of(rank).count + block_points_ - 1) / block_points_;
  }
  /// Counted from the process's first point.
  [[nodiscard]] Share block_of(Rank rank, std::uint64_t block) const {
    const std::uint64_t first = block * block_points_;
    return {first, std::min(block_points_, points_of(rank).count - first)};
  }
  [[nodiscard]] pfs::Span span_of(Rank rank, std::uint64_t block, Bytes each) const {
    const Share share = block_of(rank, block);
    return pfs::Span::at(each * share.first, each * share.count);
  }

  void assign(Context& own, Rank rank, bool is_first_pass) {
    const Share points = points_of(rank);
    OwnFiles& files = files_[rank];
    if (is_first_pass) {
      files.points =
          file_system_.existing(own.node(), point_size_ * points.count, points_or_output);
      file_system_.open(own);
      files.assignments = file_system_.create(own, target_.words(points.count), of_assignments);
    }
    const Operations each =
        operations_to_assign(spec_.clusters, data_.dimensions(), target_.overhead());
    BlockPipeline pipeline;
    pipeline.blocks = blocks_of(rank);
    pipeline.read = [&](Context& lane, std::uint64_t block) {
      if (!is_first_pass && block < kept_blocks_) return;
      files.points->read(lane, span_of(rank, block, point_size_));
      bytes_read_ += static_cast<double>(span_of(rank, block, point_size_).size().value());
    };
    pipeline.compute = [&](Context& lane, std::uint64_t block) {
      const Share share = block_of(rank, block);
      for (std::uint64_t point = share.first; clustering_ && point < share.end(); ++point)
        clustering_->assign(points.first + point);
      lane.compute(in_one_process(work_on(share.count, each, point_size_ * share.count)));
    };
    pipeline.write = [&](Context& lane, std::uint64_t block) {
      files.assignments->write(lane, span_of(rank, block, target_.words(1)));
    };
    pipeline.run(own);
  }

  void update(Context& job, std::uint32_t pass) {
    const Bytes all_sums = sums_size() * processes_.count();
    processes_.exchange(job, sums_size(),
                        work_on(target_.words_in(all_sums), {1, 0, 0}, all_sums) +
                            work_on(target_.words_in(centres_size()), {0, 1, 0}, centres_size()),
                        centres_size());
    if (clustering_ && pass < spec_.iterations) clustering_->move_centres();
  }

  void write_output(Context& own, Rank rank) {
    OwnFiles& files = files_[rank];
    files.output = file_system_.create(own, target_.words(points_of(rank).count), points_or_output);
    BlockPipeline pipeline;
    pipeline.blocks = blocks_of(rank);
    pipeline.read = [&](Context& lane, std::uint64_t block) {
      files.assignments->read(lane, span_of(rank, block, target_.words(1)));
    };
    pipeline.compute = [](Context& /*lane*/, std::uint64_t /*block*/) {};
    pipeline.write = [&](Context& lane, std::uint64_t block) {
      files.output->write(lane, span_of(rank, block, target_.words(1)));
    };
    pipeline.run(own);
    files.output->sync(own);
  }

  [[nodiscard]] Bytes centres_size() const {
    return target_.words(std::uint64_t{spec_.clusters} * data_.dimensions());
  }
  [[nodiscard]] Bytes sums_size() const { return centres_size() + target_.words(spec_.clusters); }

  const PointData& data_;
  const KmeansSpec& spec_;
  Target target_;
  Bytes point_size_;
  Processes processes_;
  pfs::FileSystem file_system_;
  std::vector<OwnFiles> files_;  ///< By rank.
  std::uint64_t block_points_ = 0;
  std::uint64_t kept_blocks_ = 0;  ///< Of each process, from its first on.
  double bytes_read_ = 0;
  std::unique_ptr<Clustering> clustering_;  ///< Null in a size-only run.
};

}  // namespace

std::unique_ptr<Program> make_kmeans_on_files(const PointData& data, const KmeansSpec& spec,
                                              const pfs::Spec& file_system, const Target& target) {
  return std::make_unique<LloydOnFiles>(data, spec, file_system, target);
}

}  // namespace nearside
