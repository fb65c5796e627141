#include "apps/workloads/points/knn.hpp"

#include <fmt/format.h>

#include "apps/workloads/points/neighbour_search.hpp"
#include "platform/text/text.hpp"

namespace nearside {
namespace {

class Knn final : public PointWorkload {
 public:
  [[nodiscard]] std::unique_ptr<Program> plan(const Target& target) const override {
    return plan_neighbour_search(data(), question_, target);
  }

 private:
  void declare_own(Parameters& keys) override {
    keys.add("k", question_.k, {"1", "1e9"}, "Neighbours to find").or_default("5");
    keys.add("query", query_, "The point to find them for").or_default("[]");
    keys.add_path("query_file", query_file_, "Or a table of such points").or_default("");
    keys.add("queries", question_.query_count, {"1", "1e9"},
             "Or how many of the data's own first points to find them for")
        .or_default("1");
    keys.add_choice("merge", question_.merge, {"auto", "controller", "network"},
                    "Whether coprocessors send every distance to the controller, or keep their "
                    "nearest and merge those over the links between packages. With auto, nodes "
                    "keep their nearest if they have a DRAM")
        .or_default("auto");
    keys.add("share", question_.share, {"1", "4096"},
             "With a merge over the network, how many neighbouring coprocessors see each page that "
             "one of them has fetched, and split the queries")
        .or_default("1");
  }

  void prepare(const Config& config) override {
    check_at_most_the_points(config, "k", question_.k);
    if (question_.share > 1 && question_.merge != Merge::network) {
      refuse(config, "share",
             "pages are shared over the links, so this needs workload.merge=network");
    }
    if (!query_.empty() && !query_file_.empty())
      refuse(config, "query", "give workload.query or workload.query_file, not both");
    if (query_.empty() && query_file_.empty()) {
      check_at_most_the_points(config, "queries", question_.query_count);
      if (executes()) question_.queries = data().points.first(question_.query_count);
      return;
    }
    if (question_.query_count > 1)
      refuse(config, "queries",
             "the queries are already given, by workload.query or workload.query_file");
    question_.queries = query_.empty()
                            ? read_queries()
                            : Points{static_cast<std::uint32_t>(query_.size()), query_, {}, {}, {}};
    question_.query_count = static_cast<std::uint32_t>(question_.queries.count());
    if (question_.queries.dimensions != data().dimensions()) {
      refuse(
          config, query_.empty() ? "query_file" : "query",
          fmt::format("a query has {}, but the points have {}{}",
                      counted(question_.queries.dimensions, "coordinate"), data().dimensions(),
                      question_.queries.dimensions + 1 == data().dimensions() && !data().has_labels
                          ? "; if one of their columns is a class, name it in workload.label"
                          : ""));
    }
  }

  [[nodiscard]] Points read_queries() const {
    TextReader reader(query_file_);
    return read_points_like(reader, columns(), data().points);
  }

  [[noreturn]] static void refuse(const Config& config, const std::string& key,
                                  const std::string& cause) {
    refuse_settings(config, {workload_prefix + key}, cause);
  }

  NeighbourQuestion question_;
  std::vector<double> query_;
  std::string query_file_;
};

}  // namespace

std::unique_ptr<Workload> make_knn() {
  return std::make_unique<Knn>();
}

}  // namespace nearside
