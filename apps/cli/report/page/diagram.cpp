#include "apps/cli/report/page/diagram.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "platform/text/text.hpp"

namespace nearside::report {
namespace {

class Diagram {
 public:
  explicit Diagram(const RunResult& run) : run_(run) {}

  /// A box for the part, with its link and all that lies beyond it.
  Json box_of(const GraphPart& part) {
    drawn_.insert(&part);
    Json box{{"title", title_of(part)},
             {"parts", figures_of(part.classes)},
             {"link", figures_of(part.link)},
             {"children", Json::array()}};
    // Such as the bus of a disk on a network.
    Json& link = box.at("link");
    if (link.size() > 1) {
      const auto is_spare = [](const Json& each) {
        return each.at("direction") == "both" && each.at("bytes") == 0;
      };
      link.erase(std::remove_if(link.begin(), link.end(), is_spare), link.end());
    }
    for (const GraphPart& child : run_.graph) {
      if (child.parent == part.name && !has_drawn(child)) box["children"].push_back(box_of(child));
    }
    return box;
  }

  [[nodiscard]] bool has_drawn(const GraphPart& part) const { return drawn_.count(&part) > 0; }

 private:
  [[nodiscard]] std::string title_of(const GraphPart& part) const {
    // A name with a dot is that of something within a part.
    std::string title = part.name.find('.') == std::string::npos ? part.name : part.type;
    if (part.count > 1) title += fmt::format(" ×{}", part.count);
    if (!part.like.empty() && part.like != part.name) title += fmt::format(" ({})", part.like);
    const auto is_drives = [](const GraphPart& each) { return each.type == "drives"; };
    const bool has_rivals = std::count_if(run_.graph.begin(), run_.graph.end(), is_drives) > 1;
    return part.holds_data && has_rivals ? title + ", with the data" : title;
  }

  [[nodiscard]] Json figures_of(const std::vector<GraphPart::Class>& classes) const {
    Json all = Json::array();
    for (const auto& [name, role] : classes) {
      const ClassTotals* totals = run_.find_class(name);
      const bool is_bottleneck = name == run_.bottleneck_class && run_.time_s > 0;
      const bool holds = role == "holds";
      if (totals == nullptr || (holds && !is_bottleneck)) continue;
      const std::size_t label = name.find(": ");
      Json figures{
          {"name", name},
          {"label", label == std::string::npos ? name : name.substr(label + 2)},
          {"utilization",
           totals->share(holds ? totals->held_seconds : totals->busy_seconds, run_.time_s)},
          {"direction", role}};
      if (!holds) figures["units"] = totals->units;
      figures["bytes"] = totals->bytes.value();
      if (!holds && role != "works") figures["moved"] = to_text(totals->bytes);
      if (is_bottleneck) figures["bottleneck"] = true;
      all.push_back(std::move(figures));
    }
    return all;
  }

  const RunResult& run_;
  std::set<const GraphPart*> drawn_;
};

}  // namespace

Json system_diagram(const RunResult& run, const std::string& title) {
  Diagram diagram(run);
  Json trees = Json::array();
  for (const GraphPart& part : run.graph) {
    if (!diagram.has_drawn(part)) trees.push_back(diagram.box_of(part));
  }
  return {{"type", "diagram"}, {"title", title}, {"trees", trees}};
}

}  // namespace nearside::report
