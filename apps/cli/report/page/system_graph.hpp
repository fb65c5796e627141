#pragma once

#include <nlohmann/json.hpp>

#include <string>
#include <vector>

namespace nearside::report {

/// A part of a result's `system`, with the link by which it is reached.
struct GraphPart {
  struct Class {
    std::string name;
    std::string role;
  };

  std::string name;
  std::string type;
  std::string like;
  std::uint64_t count = 1;
  bool holds_data = false;
  std::vector<Class> classes;
  std::string parent;  ///< Empty if no link leads to it.
  std::vector<Class> link;
};

/// A result of release 1.0 has no `system`, and gets one from the paths of its components.
std::vector<GraphPart> graph_in(const nlohmann::json& result);

}  // namespace nearside::report
