#include "apps/cli/report/page/system_graph.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>

#include "platform/core/error.hpp"
#include "platform/text/text.hpp"
#include "platform/text/wildcards.hpp"

namespace nearside::report {
namespace {

/// Far more than a system can have. The page draws them by recursion.
constexpr std::size_t most_parts = 2048;

std::vector<GraphPart::Class> classes_in(const nlohmann::json& owner) {
  std::vector<GraphPart::Class> classes;
  for (const nlohmann::json& entry : owner.at("components"))
    classes.push_back({entry.at("class"), entry.at("role")});
  return classes;
}

GraphPart* find_in(std::vector<GraphPart>& parts, const std::string& name) {
  const auto found = std::find_if(parts.begin(), parts.end(),
                                  [&name](const GraphPart& part) { return part.name == name; });
  return found == parts.end() ? nullptr : &*found;
}

std::string part_of_path(const std::string& path) {
  for (const char* part : {"pcie_switch", "network", "controller"}) {
    if (starts_with(path, part)) return part;
  }
  if (starts_with(path, "buffer")) return "buffers";
  return matches_any(path, {"pcie*", "ssd*", "drive*"}) ? "drives" : "host";
}

std::string role_of_path(const std::string& path) {
  if (matches_any(path, {"*.upstream"})) return "up";
  if (matches_any(path, {"*.downstream"})) return "down";
  if (matches_any(path, {"*buffer", "*.queue*", "*.base", "*.ports"})) return "holds";
  return matches_any(path, {"network.*", "*.link*", "*.bus", "*.mechanism"}) ? "carries" : "works";
}

std::vector<GraphPart> graph_of_paths(const nlohmann::json& components) {
  std::vector<GraphPart> parts{{"host", "host", "", 1, false, {}, "", {}}};
  std::set<std::string> known;
  for (const auto& component : components.items()) {
    const GraphPart::Class entry{component.value().at("class"), role_of_path(component.key())};
    if (!known.insert(entry.name).second) continue;
    const std::string name = part_of_path(component.key());
    if (find_in(parts, name) == nullptr)
      parts.push_back({name, name, "", 1, false, {}, "host", {}});
    GraphPart& part = *find_in(parts, name);
    (entry.role == "up" || entry.role == "down" ? part.link : part.classes).push_back(entry);
  }
  for (const char* hub : {"network", "pcie_switch"}) {
    if (find_in(parts, hub) == nullptr) continue;
    for (GraphPart& part : parts) {
      if (part.name != hub && part.name != "host") part.parent = hub;
    }
  }
  return parts;
}

}  // namespace

std::vector<GraphPart> graph_in(const nlohmann::json& result) {
  if (!result.contains("system")) return graph_of_paths(result.at("components"));
  const nlohmann::json& system = result.at("system");
  if (system.at("parts").size() > most_parts) throw ValueError("its system has too many parts");
  std::vector<GraphPart> parts;
  for (const nlohmann::json& part : system.at("parts")) {
    parts.push_back({part.at("name"),
                     part.at("type"),
                     std::filesystem::path(part.value("like", "")).filename().string(),
                     part.at("count"),
                     part.value("holds_data", false),
                     classes_in(part),
                     "",
                     {}});
  }
  for (const nlohmann::json& link : system.at("links")) {
    GraphPart* part = find_in(parts, link.at("to"));
    if (part == nullptr) throw ValueError("a link of its system leads to no part");
    part->parent = link.at("from");
    part->link = classes_in(link);
  }
  return parts;
}

}  // namespace nearside::report
