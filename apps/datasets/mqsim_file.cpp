#include "apps/datasets/mqsim_file.hpp"

#include <fmt/format.h>
#include <pugixml.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

#include "platform/text/numbers.hpp"
#include "platform/text/text.hpp"

namespace nearside {
namespace {

/// Hundreds of times a real one.
constexpr std::size_t largest_file_mib = 1;
constexpr int deepest_element = 64;

/// Stops at the first node that is nested too deeply.
struct DepthCheck : pugi::xml_tree_walker {
  bool for_each(pugi::xml_node& node) override {
    last = node;
    return depth() < deepest_element;
  }
  pugi::xml_node last;
};

/// Of the elements that the `query` finds below it.
MqsimSettings settings_in(const pugi::xml_node& parent, const char* query,
                          MqsimSettings::Place place) {
  place.offset = parent.offset_debug();
  MqsimSettings settings(parent.name(), std::move(place));
  for (const pugi::xpath_node& leaf : parent.select_nodes(query)) {
    const pugi::xml_node node = leaf.node();
    settings.add(node.name(), node.child_value(),
                 (node.first_child().empty() ? node : node.first_child()).offset_debug());
  }
  return settings;
}

}  // namespace

Location MqsimSettings::Place::location(std::size_t length) const {
  if (!text || text->empty()) return Location::named(path ? *path : "");
  const auto at = std::min(static_cast<std::size_t>(offset), text->size() - 1);
  const std::size_t start = at == 0 ? 0 : text->rfind('\n', at - 1) + 1;
  const auto line =
      std::count(text->begin(), text->begin() + static_cast<std::ptrdiff_t>(at), '\n');
  Location where{*path, static_cast<std::size_t>(line) + 1, at - start + 1, length, {}};
  where.quote(text->substr(start, text->find('\n', start) - start));
  return where;
}

MqsimFile read_mqsim_file(TextReader& reader) {
  const auto text =
      std::make_shared<const std::string>(reader.whole(largest_file_mib, "an MQSim file"));
  const auto place_at =
      [&, path = std::make_shared<const std::string>(reader.name())](std::ptrdiff_t offset) {
        return MqsimSettings::Place{path, text, offset};
      };
  pugi::xml_document document;
  const pugi::xml_parse_result parsed =
      document.load_buffer(text->data(), text->size(),
                           pugi::parse_default | pugi::parse_trim_pcdata, pugi::encoding_utf8);
  if (parsed.status == pugi::status_no_document_element)
    throw InputError(Location::named(reader.name()), "there is no XML in this file");
  if (!parsed) {
    throw InputError(place_at(parsed.offset).location(),
                     "this is not well-formed XML: " + to_lower(parsed.description()));
  }
  if (DepthCheck check; !document.traverse(check)) {
    throw InputError(place_at(check.last.offset_debug()).location(),
                     fmt::format("this is nested more than {} deep", deepest_element));
  }
  const pugi::xml_node root = document.document_element();
  MqsimFile file;
  if (!root.child("Device_Parameter_Set").empty())
    file.device = settings_in(root, "*//*[not(*)]", place_at(0));
  for (const pugi::xml_node& scenario : root.children("IO_Scenario")) {
    std::vector<MqsimSettings>& flows = file.scenarios.emplace_back();
    for (const pugi::xpath_node& flow : scenario.select_nodes("*"))
      flows.push_back(settings_in(flow.node(), "*", place_at(0)));
    if (flows.empty())
      throw InputError(place_at(scenario.offset_debug()).location(), "this scenario has no flow");
  }
  if (file.device || !file.scenarios.empty()) return file;
  throw InputError(place_at(root.offset_debug()).location(),
                   "expected a file of MQSim, which has a Device_Parameter_Set or an IO_Scenario");
}

void MqsimSettings::add(const std::string& name, std::string value, std::ptrdiff_t offset) {
  const auto [place, is_new] = places_.emplace(name, entries_.size());
  if (is_new) entries_.emplace_back();
  entries_[place->second] = {name, std::move(value), offset};
}

MqsimSettings::Entry* MqsimSettings::use(const std::string& name) {
  const auto place = places_.find(name);
  if (place == places_.end()) return nullptr;
  Entry* found = &entries_[place->second];
  found->used = true;
  return found;
}

Location MqsimSettings::location_of(const Entry& entry) const {
  return Place{place_.path, place_.text, entry.offset}.location(
      std::max<std::size_t>(entry.value.size(), 1));
}

void MqsimSettings::refuse(const std::string& name, const std::string& cause) {
  const Entry* entry = use(name);
  throw InputError(entry == nullptr ? location() : location_of(*entry), name + ": " + cause);
}

std::optional<std::string> MqsimSettings::text(const std::string& name) {
  const Entry* entry = use(name);
  return entry == nullptr ? std::nullopt : std::optional(entry->value);
}

double MqsimSettings::number(const std::string& name, double fallback, double least, double most) {
  const Entry* entry = use(name);
  if (entry == nullptr) return fallback;
  const std::optional<double> value = parse_real(with_decimal_point(entry->value));
  if (!value || *value < least || *value > most) {
    refuse(name, fmt::format("expected a number from {} to {}, not {}", least, most,
                             in_quotes(entry->value)));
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
    if (to_lower(word) == to_lower(entry->value)) return word;
  }
  refuse(name, fmt::format("expected {}, not {}", list_in_words(words), in_quotes(entry->value)));
}

bool MqsimSettings::flag(const std::string& name, bool fallback) {
  return use(name) == nullptr ? fallback : word(name, {"true", "false"}) == "true";
}

std::string MqsimSettings::policy(const std::string& name, const std::vector<std::string>& words) {
  const std::string given = to_lower(text(name).value_or(words.front()));
  for (const std::string& word : words) {
    if (to_lower(word) == given) return word;
  }
  approximate(name, "it has no equivalent, so " + words.front() + " is used");
  return words.front();
}

void MqsimSettings::approximate(const std::string& name, const std::string& instead) {
  const Entry* entry = use(name);
  if (entry == nullptr) return;
  Location where = location_of(*entry);
  where.quoted_line.reset();  // The message has it.
  warn(where, fmt::format("{} is {}: {}", name, in_quotes(entry->value), instead));
}

void MqsimSettings::warn_of_unused() const {
  std::vector<std::string> names;
  for (const Entry& entry : entries_) {
    if (!entry.used) names.push_back(entry.name);
  }
  if (names.empty()) return;
  warn(Location::named(*place_.path),
       fmt::format("{} {} no equivalent", list_in_words(names, "and"),
                   names.size() == 1 ? "has" : "have"));
}

}  // namespace nearside
