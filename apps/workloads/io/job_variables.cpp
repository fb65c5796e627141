#include "apps/workloads/io/job_variables.hpp"

#include <cstdlib>

#include "platform/core/error.hpp"
#include "platform/text/encoding.hpp"
#include "platform/text/text.hpp"

namespace nearside {

JobVariables::JobVariables(const Machine& machine) {
  const Tier& host = machine.tiers.front();
  keywords_ = {{"$pagesize", "4096"},
               {"$ncpus", std::to_string(host.cores)},
               {"$mb_memory", std::to_string(host.memory.value() >> 20U)}};
}

std::string JobVariables::expand(std::string text) {
  for (std::size_t at = 0; (at = text.find("${", at)) != std::string::npos;) {
    const std::size_t end = text.find('}', at);
    if (end == std::string::npos) throw ValueError("'${' has no '}'");
    const std::string name = text.substr(at + 2, end - at - 2);
    const char* value = std::getenv(name.c_str());
    if (value == nullptr || *value == '\0')
      throw ValueError("the environment has no value for " + in_quotes(name));
    const std::string& kept = used_["${" + name + "}"] = value;
    text.replace(at, end + 1 - at, kept);
    at += kept.size();
  }
  bool has_keyword = false;
  for (const auto& [keyword, value] : keywords_) {
    if (text.find(keyword) == std::string::npos) continue;
    replace_all(text, keyword, used_[keyword] = value);
    has_keyword = true;
  }
  // With a keyword, arithmetic needs no parentheses.
  return has_keyword && text.find_first_of("+-*/") != std::string::npos ? "(" + text + ")" : text;
}

}  // namespace nearside
