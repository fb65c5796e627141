#include "apps/cli/catalogue/key_reference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "apps/cli/catalogue/key_sets.hpp"
#include "platform/core/presets.hpp"

namespace nearside {
namespace {

struct KeyRow {
  std::string key;
  std::string help;
  std::string accepts;
  std::optional<std::string> default_text;
  std::optional<Bounds> bounds;
};

struct KeySection {
  std::string title;
  std::vector<KeyRow> rows;
};

/// Adds the keys that are new, under the `title`, or without one under their first word.
void add_rows(std::vector<KeySection>& sections, const KeySet& set, const std::string& title = "") {
  for (const Parameter& parameter : set.keys.all()) {
    const std::string wanted =
        title.empty() ? parameter.key.substr(0, parameter.key.find('.')) : title;
    auto section = std::find_if(sections.begin(), sections.end(),
                                [&wanted](const KeySection& each) { return each.title == wanted; });
    if (section == sections.end()) section = sections.insert(section, {wanted, {}});
    const auto is_it = [&parameter](const KeyRow& row) { return row.key == parameter.key; };
    if (std::none_of(section->rows.begin(), section->rows.end(), is_it))
      section->rows.push_back({parameter.key, parameter.help, parameter.accepts,
                               parameter.default_text, parameter.bounds});
  }
}

std::vector<KeySection> key_sections() {
  std::vector<KeySection> sections;
  for (const char* preset : reference_presets) add_rows(sections, system_keys(preset, true));
  for (const Preset& preset : presets()) {
    if (preset.is_system()) add_rows(sections, system_keys(std::string(preset.name)));
  }
  for (const PartType& type : part_types()) {
    // Those of drives are the short keys again.
    if (type.table != "drives") add_rows(sections, part_keys(type));
  }
  for (const char* preset : reference_stores) add_rows(sections, store_keys(config_named(preset)));
  add_rows(sections, file_system_keys({}));
  add_rows(sections, guest_keys());
  add_rows(sections, trace_keys());
  add_rows(sections, tenant_keys());
  for (const WorkloadEntry& entry : workloads())
    add_rows(sections, workload_keys(entry), std::string("workload: ") + entry.name);
  return sections;
}

/// "a.b.c", "b.c" and "c".
std::vector<std::string> endings_of(const std::string& key) {
  std::vector<std::string> endings{key};
  for (std::size_t dot = key.find('.'); dot != std::string::npos; dot = key.find('.', dot + 1))
    endings.push_back(key.substr(dot + 1));
  return endings;
}

std::string markdown_cell(std::string_view text) {
  std::string cell;
  for (const char c : text) {
    if (c == '|' || c == '*' || c == '<') cell += '\\';
    cell += c;
  }
  return cell;
}

}  // namespace

std::string key_reference() {
  std::string text = R"page(# Configuration keys

`nearside keys` prints this page from the specs. A key without a default gets its value from the
[preset](../guide/configuration.md#layers), and a preset can replace a default. `nearside describe PRESET`
shows the values that hold, with their sources.

Any processor whose `timing` is `pipeline` has the same keys for that as `host` has here, and the
controller of any SSD or node can have an accelerator. A [named set of drives](../guide/systems.md) has
`like`, and the keys under `drive`, `ssd`, `disk`, `controller`, `coproc` and `pcie`. A
[tenant](../guide/tenants.md) has its program's keys under `set`, as in `tenants.web.set.workload.bs`.
)page";
  for (const KeySection& section : key_sections()) {
    text += fmt::format("\n## {}\n\n| Key | Meaning | Takes | Default |\n|---|---|---|---|\n",
                        section.title);
    for (const KeyRow& row : section.rows) {
      const std::string value = row.default_text.value_or("");
      text += fmt::format("| `{}` | {} | {} | {} |\n", row.key, markdown_cell(row.help),
                          markdown_cell(row.accepts),
                          row.default_text ? "`" + (value.empty() ? "\"\"" : value) + "`" : "");
    }
  }
  return text;
}

std::vector<std::string> all_keys() {
  std::set<std::string> keys;
  for (const KeySection& section : key_sections()) {
    for (const KeyRow& row : section.rows) keys.insert(row.key);
  }
  return {keys.begin(), keys.end()};
}

std::optional<Bounds> bounds_of(const std::string& key) {
  static const std::map<std::string, std::optional<Bounds>> by_ending = [] {
    std::map<std::string, std::optional<Bounds>> all;
    for (const KeySection& section : key_sections()) {
      for (const KeyRow& row : section.rows) {
        all[row.key] = row.bounds;
        for (const std::string& ending : endings_of(row.key)) all.emplace(ending, row.bounds);
      }
    }
    return all;
  }();
  for (const std::string& ending : endings_of(key)) {
    if (const auto found = by_ending.find(ending); found != by_ending.end()) return found->second;
  }
  return std::nullopt;
}

}  // namespace nearside
