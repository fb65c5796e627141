#pragma once

#include <utility>

#include "apps/datasets/point_generator.hpp"
#include "apps/datasets/point_table.hpp"
#include "apps/workloads/workload.hpp"

namespace nearside {

/// The points that a workload runs on. In a size-only run there are only their number and shape,
/// and perhaps a sample.
struct PointData {
  Points points;
  std::uint64_t count = 0;
  bool has_labels = false;
  bool is_real = false;

  [[nodiscard]] std::uint32_t dimensions() const { return points.dimensions; }
  /// As a point is stored: a word for each coordinate, and one for a label.
  [[nodiscard]] std::uint32_t words_per_point() const {
    return dimensions() + (has_labels ? 1 : 0);
  }
};

/// Points laid out in pages, in order.
class PointPages {
 public:
  struct Page {
    std::uint64_t first = 0;
    std::uint64_t count = 0;
  };

  /// Throws InputError if they do not fit the drive.
  PointPages(const PointData& data, const Target& target);

  [[nodiscard]] std::uint64_t size() const { return size_; }
  /// The points that are worked on with a page. Of the pages of a point that needs several, only
  /// the last has any.
  Page operator[](std::uint64_t page) const;
  /// A stream over `count` of the pages, from the source's first on.
  [[nodiscard]] Stream stream(Terminal source, std::uint64_t count,
                              std::vector<Stage> stages) const;

 private:
  std::uint64_t points_;
  std::uint64_t points_per_page_;
  std::uint64_t pages_per_point_;
  std::uint64_t size_;
  Bytes page_size_;
  std::uint64_t nodes_;  ///< Among which the points are dealt, so that each lies with one.
};

/// A workload on points.
class PointWorkload : public Workload {
 public:
  [[nodiscard]] std::string data_in_words() const override;

 protected:
  [[nodiscard]] const PointData& data() const { return data_; }
  [[nodiscard]] const PointColumns& columns() const { return columns_; }
  /// For a workload with a generator of its own.
  void set_data(PointData data) { data_ = std::move(data); }
  /// Refuses a key whose value is above the number of points.
  void check_at_most_the_points(const Config& config, const std::string& key,
                                std::uint64_t value) const;

 private:
  virtual void declare_own(Parameters& keys) = 0;
  void declare_algorithm(Parameters& keys) final;
  void declare_generator(Parameters& keys) override { generator_.declare(keys); }
  void read(TextReader& reader) final;
  void generate(const Config& config) override;

  PointColumns columns_;
  PointGenerator generator_;
  PointData data_;
};

}  // namespace nearside
