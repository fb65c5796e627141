#include "tools/nearside/import/mqsim_settings.hpp"

#include <fmt/format.h>
#include <pugixml.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

#include "platform/core/numbers.hpp"
#include "platform/core/text.hpp"
#include "platform/core/text_reader.hpp"

namespace nearside {
namespace {

/// Hundreds of times a real one.
constexpr std::size_t largest_device_file_mib = 1;
constexpr int deepest_element = 64;

Location place_in(const std::string& path, const std::string& text, std::ptrdiff_t offset,
                  std::size_t length) {
  if (text.empty()) return Location::named(path);
  const auto at = std::min(static_cast<std::size_t>(offset), text.size() - 1);
  const std::size_t start = at == 0 ? 0 : text.rfind('\n', at - 1) + 1;
  const auto line = std::count(text.begin(), text.begin() + static_cast<std::ptrdiff_t>(at), '\n');
  Location where{path, static_cast<std::size_t>(line) + 1, at - start + 1, length, {}};
  where.quote(text.substr(start, text.find('\n', start) - start));
  return where;
}

/// Stops at the first node that is nested too deeply.
struct DepthCheck : pugi::xml_tree_walker {
  bool for_each(pugi::xml_node& node) override {
    last = node;
    return depth() < deepest_element;
  }
  pugi::xml_node last;
};

}  // namespace

MqsimSettings::MqsimSettings(const std::string& path)
    : path_(path), text_(TextReader(path).whole(largest_device_file_mib, "an MQSim device file")) {
  pugi::xml_document document;
  const pugi::xml_parse_result parsed =
      document.load_buffer(text_.data(), text_.size(),
                           pugi::parse_default | pugi::parse_trim_pcdata, pugi::encoding_utf8);
  if (parsed.status == pugi::status_no_document_element) {
    throw InputError(Location::named(path), "there is no XML in this file");
  }
  if (!parsed) {
    throw InputError(place_in(path, text_, parsed.offset, 1),
                     "this is not well-formed XML: " + to_lower(parsed.description()));
  }
  if (DepthCheck check; !document.traverse(check)) {
    throw InputError(place_in(path, text_, check.last.offset_debug(), 1),
                     fmt::format("this is nested more than {} deep", deepest_element));
  }
  const pugi::xml_node root = document.document_element();
  if (root.child("Device_Parameter_Set").empty()) {
    throw InputError(
        place_in(path, text_, root.offset_debug(), 1),
        "expected MQSim's device file, which has a Device_Parameter_Set" +
            std::string(root.child("IO_Scenario").empty() ? "" : "; this is a workload"));
  }
  for (const pugi::xpath_node& leaf : root.select_nodes("*//*[not(*)]")) {
    const pugi::xml_node node = leaf.node();
    const std::string value = node.child_value();
    const pugi::xml_node shown = value.empty() ? node : node.first_child();
    // As in MQSim, the last of a name counts.
    const auto [place, is_new] = places_.emplace(node.name(), entries_.size());
    if (is_new) entries_.emplace_back();
    entries_[place->second] = {{node.name(), value, ""}, shown.offset_debug()};
  }
}

MqsimSettings::Entry* MqsimSettings::use(const std::string& name) {
  const auto place = places_.find(name);
  if (place == places_.end()) return nullptr;
  Entry* found = &entries_[place->second];
  found->used = true;
  return found;
}

void MqsimSettings::refuse(const std::string& name, const std::string& cause) {
  const Entry* entry = use(name);
  throw InputError(entry == nullptr
                       ? Location::named(path_)
                       : place_in(path_, text_, entry->offset,
                                  std::max<std::size_t>(entry->setting.value.size(), 1)),
                   name + ": " + cause);
}

double MqsimSettings::number(const std::string& name, double fallback, double least, double most) {
  const Entry* entry = use(name);
  if (entry == nullptr) return fallback;
  const std::optional<double> value = parse_real(with_decimal_point(entry->setting.value));
  if (!value || *value < least || *value > most) {
    refuse(name, fmt::format("expected a number from {} to {}, not {}", least, most,
                             in_quotes(entry->setting.value)));
  }
  return *value;
}

std::uint64_t MqsimSettings::count(const std::string& name, std::uint64_t fallback,
                                   std::uint64_t least, std::uint64_t most) {
  const double value = number(name, static_cast<double>(fallback), static_cast<double>(least),
                              static_cast<double>(most));
  if (value != std::floor(value)) refuse(name, fmt::format("{} is not a whole number", value));
  return static_cast<std::uint64_t>(value);
}

std::string MqsimSettings::word(const std::string& name, const std::vector<std::string>& words) {
  const Entry* entry = use(name);
  if (entry == nullptr) return words.front();
  for (const std::string& word : words) {
    if (to_lower(word) == to_lower(entry->setting.value)) return word;
  }
  refuse(name,
         fmt::format("expected {}, not {}", list_in_words(words), in_quotes(entry->setting.value)));
}

bool MqsimSettings::flag(const std::string& name, bool fallback) {
  return use(name) == nullptr ? fallback : word(name, {"true", "false"}) == "true";
}

void MqsimSettings::leave_out(const std::string& name, std::string remark) {
  if (Entry* entry = use(name)) entry->setting.remark = std::move(remark);
}

std::vector<Imported::Leftover> MqsimSettings::leftovers() const {
  std::vector<Imported::Leftover> found;
  for (const Entry& entry : entries_) {
    if (!entry.used || !entry.setting.remark.empty()) found.push_back(entry.setting);
  }
  return found;
}

}  // namespace nearside
