#include "apps/runner/comparison.hpp"

#include <algorithm>
#include <utility>

#include "platform/core/format_version.hpp"
#include "platform/core/json_text.hpp"

namespace nearside {

// The components travel as a list of pairs, because parsing an ordered object takes quadratic time.
std::string pack_result(Json result) {
  Json pairs = Json::array();
  for (auto& [name, fields] : result.at("components").get_ref<Json::object_t&>()) {
    pairs.push_back(Json::array({name, std::move(fields)}));
  }
  result["components"] = std::move(pairs);
  return json_text(result);
}

Json unpack_result(const std::string& packed) {
  Json result = Json::parse(packed);
  Json::object_t components;
  components.reserve(result.at("components").size());
  for (Json& pair : result.at("components")) {
    components.emplace_back(pair.at(0).get<std::string>(), std::move(pair.at(1)));
  }
  result["components"] = std::move(components);
  return result;
}

Json compare_results(const std::vector<Json>& runs) {
  Json comparison{{"schema", format_version}, {"runs", runs}};
  if (runs.front().contains("answer_digest")) {
    comparison["answers_agree"] = std::all_of(runs.begin(), runs.end(), [&runs](const Json& run) {
      return run.at("answer_digest") == runs.front().at("answer_digest");
    });
  }
  return comparison;
}

}  // namespace nearside
