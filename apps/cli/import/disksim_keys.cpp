#include "apps/cli/import/disksim_keys.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "platform/text/text.hpp"

namespace nearside::disksim {
namespace {

constexpr const char* base_disk = "generic-disk";

/// TOML allows line ends inside a list, even in an inline table.
std::string wrapped_list(const std::vector<std::string>& items) {
  constexpr std::size_t width = 96;
  std::string text = fmt::format("[{}]", fmt::join(items, ", "));
  if (text.size() <= width / 2) return text;
  text = "[";
  std::size_t column = width;
  for (const std::string& item : items) {
    if (column + item.size() > width) {
      text += "\n ";
      column = 1;
    }
    text += " " + item + (&item == &items.back() ? "]" : ",");
    column += item.size() + 2;
  }
  return text;
}

}  // namespace

DiskKeys::DiskKeys(Imported& imported) : imported_(imported) {
  imported_.extends = {"host-disk", base_disk};
  Config base;
  base.load(base_disk);
  parameters_.group("disk", spec_);
  static_cast<void>(parameters_.bind(base, {"system."}));
}

void DiskKeys::set(const std::string& key, const std::string& toml, const Node& origin,
                   const std::string& note, Source source) {
  const std::string whole_key = "disk." + key;
  Setting setting;
  setting.text = without_quotes(toml);
  for (const Parameter& parameter : parameters_.all()) {
    try {
      if (parameter.key == whole_key) parameter.fill(setting);
    } catch (const ValueError& error) {
      origin.refuse(fmt::format("as {}, {}", whole_key, error.what()));
    }
  }
  origins_[key] = origin.span;
  std::vector<Imported::Value>& values = imported_.values;
  const auto earlier = std::find_if(values.begin(), values.end(), [&whole_key](const auto& value) {
    return value.key == whole_key;
  });
  (earlier == values.end() ? values.emplace_back() : *earlier) = {
      whole_key, toml, source, note.empty() ? origin.name : note};
}

void DiskKeys::set_flag(const std::string& key, const Node& origin) {
  set(key, toml_flag(origin.flag()), origin);
}

void DiskKeys::set_count(const std::string& key, const Node& origin) {
  set(key, std::to_string(origin.count()), origin);
}

void approximate(const Node& setting, const std::string& instead) {
  Location where = setting.span.location();
  where.quoted_line.reset();  // The message has it.
  warn(where, fmt::format("{} is {}: {}", setting.name, in_quotes(setting.text), instead));
}

void DiskKeys::check(const Node& whole) const {
  spec_.check([&](const std::vector<std::string>& keys, const std::string& cause) {
    const auto key = std::find_if(keys.begin(), keys.end(), [this](const std::string& candidate) {
      return origins_.count(candidate) > 0;
    });
    throw InputError((key == keys.end() ? whole.span : origins_.at(*key)).location(), cause);
  });
}

std::string toml_milliseconds(double time) {
  return fmt::format("\"{:.7g}ms\"", time);
}

std::string toml_blocks(std::uint64_t blocks) {
  return fmt::format("\"{}B\"", blocks * block_bytes);
}

std::string toml_flag(bool flag) {
  return flag ? "true" : "false";
}

std::string toml_list(const std::vector<std::uint64_t>& numbers) {
  std::vector<std::string> items(numbers.size());
  std::transform(numbers.begin(), numbers.end(), items.begin(),
                 [](std::uint64_t number) { return std::to_string(number); });
  return wrapped_list(items);
}

std::string toml_list(const std::vector<double>& milliseconds) {
  std::vector<std::string> items(milliseconds.size());
  std::transform(milliseconds.begin(), milliseconds.end(), items.begin(), toml_milliseconds);
  return wrapped_list(items);
}

}  // namespace nearside::disksim
