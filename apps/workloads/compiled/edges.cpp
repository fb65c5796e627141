#include "apps/workloads/compiled/edges.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <utility>

#include "apps/datasets/face_generator.hpp"
#include "apps/datasets/pgm.hpp"
#include "apps/workloads/compiled/guest_workload.hpp"
#include "platform/text/text.hpp"

namespace nearside {
namespace {

/// Larger than any image, so that each is one unit.
constexpr Bytes whole_image{std::uint64_t{1} << 40U};

/// The maps of the edges, as PGM images one after another.
class EdgeMaps final : public Answer {
 public:
  explicit EdgeMaps(const std::string& printed) : printed_(printed) {}

  void summarise(nlohmann::ordered_json& fields) const override {
    const std::vector<GreyImage> maps = parse_binary_pgm("the program's output", printed_);
    std::uint64_t pixels = 0;
    std::uint64_t on_edges = 0;
    for (const GreyImage& map : maps) {
      pixels += map.pixels.size();
      on_edges +=
          static_cast<std::uint64_t>(std::count(map.pixels.begin(), map.pixels.end(), '\xff'));
    }
    fields["images"] = maps.size();
    fields["pixels"] = pixels;
    fields["edge_pixels"] = on_edges;
  }
  [[nodiscard]] std::string noun() const override { return "edges"; }
  [[nodiscard]] Digest digest() const override { return Digest().add(printed_); }
  void write(OutputFile& file) const override { file.write(printed_); }

 private:
  const std::string& printed_;
};

class Edges final : public GuestWorkload {
 public:
  [[nodiscard]] std::string data_in_words() const override {
    return fmt::format("{} ({}, {})", input_or("generated faces"), counted(images_.size(), "image"),
                       to_text(size_));
  }

 private:
  void declare_algorithm(Parameters& keys) override {
    keys.add("threshold", threshold_, {"1", "255"},
             "The difference in brightness, of 255, from which two pixels are unlike")
        .or_default("20");
  }
  void declare_generator(Parameters& keys) override { generator_.declare(keys); }

  std::vector<std::string> read_path(const std::string& path) override {
    std::vector<std::string> paths = pgm_files_in(path);
    for (const std::string& each : paths) {
      for (const GreyImage& image : read_pgm(each)) add(image);
    }
    return paths;
  }

  void generate(const Config& /*config*/) override {
    for (const GreyImage& image : generator_.generate(seed())) add(image);
  }

  void add(const GreyImage& image) {
    size_ += Bytes(images_.emplace_back(std::make_shared<std::string>(to_pgm(image)))->size());
  }

  [[nodiscard]] guest::Launch make_launch(const os::Drives& /*drives*/) const override {
    guest::Launch launch(built_in("edges"), {"edges", std::to_string(threshold_), "images/%d.pgm",
                                             std::to_string(images_.size())});
    // An image lies on one drive, or on flash in one package, so that one processor has all of it.
    os::LayoutSpec layout = spec().files.layout.or_else({os::Layout::contiguous, {}, {}});
    if (layout.layout == os::Layout::random && !layout.unit) layout.unit = whole_image;
    for (std::size_t i = 0; i < images_.size(); ++i)
      launch.files.push_back({fmt::format("/images/{}.pgm", i), "", images_[i], layout});
    return launch;
  }

  [[nodiscard]] std::unique_ptr<Answer> interpret(const guest::Outcome& outcome) const override {
    check_success(outcome);
    return std::make_unique<EdgeMaps>(outcome.printed);
  }

  std::uint32_t threshold_ = 0;
  FaceGenerator generator_;
  std::vector<std::shared_ptr<const std::string>> images_;
  Bytes size_;
};

}  // namespace

std::unique_ptr<Workload> make_edges() {
  return std::make_unique<Edges>();
}

}  // namespace nearside
