#include "apps/workloads/graph/real_search.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <utility>

#include "apps/workloads/graph/validation.hpp"
#include "apps/workloads/row_pages.hpp"
#include "platform/core/error.hpp"

namespace nearside {
namespace {

void add_unless_last(std::vector<std::uint64_t>& pages, std::uint64_t page) {
  if (pages.empty() || pages.back() != page) pages.push_back(page);
}

class RealSearch final : public Search, Answer {
 public:
  RealSearch(const EdgeList& graph, const Adjacency& adjacency, Vertex root,
             std::uint64_t page_words)
      : graph_(graph),
        adjacency_(adjacency),
        root_(root),
        page_words_(page_words),
        pages_(adjacency.start, {}, page_words),
        parent_(graph.vertices(), no_parent),
        depth_(graph.vertices()),
        frontier_{root} {
    parent_[root] = root;
  }

  [[nodiscard]] std::uint64_t vertices() const override { return graph_.vertices(); }
  [[nodiscard]] std::uint64_t pages() const override { return pages_.size(); }

  std::vector<std::uint64_t> frontier_pages() override {
    std::vector<std::uint64_t> pages;
    for (const Vertex vertex : frontier_) {
      const RowPages::Span span = pages_.pages_of(vertex);
      for (std::uint64_t page = span.begin; page < span.end; ++page) add_unless_last(pages, page);
    }
    return pages;
  }

  Visit visit(std::uint64_t index) override {
    const RowPage& page = pages_[index];
    Visit counts;
    for (auto vertex = std::lower_bound(frontier_.begin(), frontier_.end(), page.first_row);
         vertex != frontier_.end() && *vertex < page.end_row(); ++vertex) {
      const RowPages::Span edges = pages_.entries_of(*vertex, page);
      for (std::uint64_t edge = edges.begin; edge < edges.end; ++edge)
        discover(adjacency_.neighbour[edge], *vertex);
      ++counts.vertices;
      counts.edges += edges.size();
    }
    return counts;
  }

  Discoveries end_level() override {
    level_sizes_.push_back(frontier_.size());
    frontier_ = std::exchange(discovered_, {});
    std::sort(frontier_.begin(), frontier_.end());
    Discoveries found{frontier_.size(), {}};
    for (const Vertex vertex : frontier_) add_unless_last(found.parent_pages, vertex / page_words_);
    if (frontier_.empty()) {
      if (const auto fault = find_fault_in_tree(graph_, root_, parent_)) {
        throw SimulationError("the search failed its validation: " + *fault);
      }
    }
    return found;
  }

  [[nodiscard]] double edges_in_component() const override {
    return static_cast<double>(
        std::count_if(graph_.edges.begin(), graph_.edges.end(),
                      [this](const Edge& edge) { return parent_[edge.first] != no_parent; }));
  }
  [[nodiscard]] const Answer* answer() const override { return this; }

 private:
  /// Of several discoveries in one level the lowest parent's is kept, whichever comes first.
  void discover(Vertex vertex, Vertex parent) {
    const auto depth = static_cast<std::uint32_t>(level_sizes_.size() + 1);
    if (parent_[vertex] == no_parent) {
      depth_[vertex] = depth;
      discovered_.push_back(vertex);
    }
    if (depth_[vertex] == depth) parent_[vertex] = std::min(parent_[vertex], parent);
  }

  void summarise(nlohmann::ordered_json& fields) const override {
    fields["root"] = graph_.ids[root_];
    fields["levels"] = level_sizes_;
    fields["validated"] = true;  // Or end_level would have thrown.
  }
  [[nodiscard]] std::string noun() const override { return "tree"; }
  [[nodiscard]] Digest digest() const override { return Digest().add(parent_); }

  void write(OutputFile& file) const override {
    file.write("vertex,parent,depth\n");
    for (Vertex vertex = 0; vertex < parent_.size(); ++vertex) {
      if (parent_[vertex] == no_parent) continue;
      file.write(fmt::format("{},{},{}\n", graph_.ids[vertex], graph_.ids[parent_[vertex]],
                             depth_[vertex]));
    }
  }

  const EdgeList& graph_;
  const Adjacency& adjacency_;
  Vertex root_;
  std::uint64_t page_words_;
  RowPages pages_;
  std::vector<Vertex> parent_;
  std::vector<std::uint32_t> depth_;
  std::vector<Vertex> frontier_;  ///< In ascending order.
  std::vector<Vertex> discovered_;
  std::vector<std::uint64_t> level_sizes_;  ///< Of the levels before the frontier.
};

}  // namespace

std::unique_ptr<Search> make_real_search(const EdgeList& graph, const Adjacency& adjacency,
                                         Vertex root, std::uint64_t page_words) {
  return std::make_unique<RealSearch>(graph, adjacency, root, page_words);
}

}  // namespace nearside
