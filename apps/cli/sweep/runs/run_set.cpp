#include "apps/cli/sweep/runs/run_set.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "apps/cli/installation.hpp"
#include "apps/cli/run/scenario.hpp"
#include "apps/cli/sweep/runs/messages.hpp"
#include "platform/text/text.hpp"

namespace nearside {
namespace {

constexpr std::size_t most_points = 1'000'000;

}  // namespace

RunSet::RunSet(std::vector<std::string> command, std::string folder, const Location& where)
    : command_(std::move(command)), folder_(std::move(folder)) {
  if (!command_.empty()) program_ = find_scenario_program(command_.front()).value_or("");
  if (program_.empty()) {
    std::vector<std::string> known;
    for (const Scenario& each : scenarios()) known.emplace_back(each.name);
    throw InputError(where,
                     fmt::format("expected a scenario ({}){}", list_in_words(known),
                                 command_.empty() ? "" : ", not " + in_quotes(command_.front())));
  }
  if (has_option("report"))
    throw InputError(where,
                     "--report makes one page of all the runs, so it goes before the scenario");
  for (const char* name : {"json", "csv", "output", "latency", "vcd", "perfetto", "files-read"}) {
    if (has_option(name)) {
      throw InputError(
          where,
          fmt::format("--{} cannot be used here, because every point would write the same file",
                      name));
    }
  }
  for (const std::string& word : command_) {
    std::error_code error;
    if (std::filesystem::is_fifo(word.substr(word.rfind('=') + 1), error)) {
      throw InputError(where, in_quotes(word) +
                                  " is a pipe, which only one point could read; save it to a file");
    }
  }
  for (const char* name : {"check", "help", "version"}) {
    if (has_option(name))
      throw InputError(where,
                       fmt::format("--{} cannot be used here, because it gives no result", name));
  }
}

std::vector<std::string> RunSet::possible_files() const {
  std::vector<std::string> files(command_.begin() + 1, command_.end());
  for (const Axis& axis : axes_) files.insert(files.end(), axis.values.begin(), axis.values.end());
  for (std::string& file : files)
    file = std::filesystem::path(folder_) / file.substr(file.rfind('=') + 1);
  return files;
}

bool RunSet::has_option(const std::string& name) const {
  return std::any_of(command_.begin(), std::find(command_.begin(), command_.end(), "--"),
                     [option = "--" + name](const std::string& word) {
                       return word == option || starts_with(word, option + "=");
                     });
}

const std::vector<std::string>& RunSet::options() {
  static const std::vector<std::string> names{"config",  "calibration", "script", "workload",
                                              "program", "input",       "trace",  "format",
                                              "on",      "data",        "seed"};
  return names;
}

bool RunSet::is_option(const std::string& key) {
  return std::find(options().begin(), options().end(), key) != options().end();
}

void RunSet::vary(Axis axis) {
  const auto refuse = [&](const std::string& cause) {
    throw InputError(axis.where, in_quotes(axis.key) + " " + cause);
  };
  if (std::any_of(axes_.begin(), axes_.end(),
                  [&axis](const Axis& other) { return other.key == axis.key; })) {
    refuse("is varied twice");
  }
  if (is_option(axis.key) && has_option(axis.key)) refuse("is varied, so it cannot also be given");
  if (!is_option(axis.key) && axis.key.find('.') == std::string::npos) {
    refuse("is neither a dotted key, such as ssd.channels, nor " + list_in_words(options()));
  }
  if (axis.values.empty()) refuse("has no values");
  std::set<std::string> seen;
  for (const std::string& value : axis.values) {
    if (value.empty()) refuse("has an empty value");
    if (!seen.insert(value).second) refuse("has the value " + in_quotes(value) + " twice");
  }
  points_ *= axis.values.size();
  if (points_ > most_points)
    refuse(fmt::format("makes more than the limit of {} points", most_points));
  axes_.push_back(std::move(axis));
}

std::vector<Coordinate> RunSet::coordinates(std::size_t point) const {
  std::vector<Coordinate> found(axes_.size());
  for (std::size_t axis = axes_.size(); axis-- > 0; point /= axes_[axis].values.size()) {
    found[axis] = {axes_[axis].key, axes_[axis].values[point % axes_[axis].values.size()]};
  }
  return found;
}

std::vector<std::string> RunSet::arguments(std::size_t point) const {
  std::vector<std::string> words(command_.begin() + 1, command_.end());
  for (const auto& [key, value] : coordinates(point)) {
    add_option(words, fmt::format("--{}{}={}", is_option(key) ? "" : "set=", key, value));
  }
  return words;
}

std::string RunSet::attributed(std::size_t point, std::string messages) const {
  if (messages.empty()) return messages;
  const std::vector<Coordinate> varied = coordinates(point);
  for (std::size_t axis = 0; axis < axes_.size(); ++axis)
    attribute_to(axes_[axis].where, varied[axis], messages);
  return messages;
}

void add_option(std::vector<std::string>& words, std::string option) {
  words.insert(std::find(words.begin(), words.end(), "--"), std::move(option));
}

std::string to_text(const std::vector<Coordinate>& coordinates) {
  std::string text;
  for (const auto& [key, value] : coordinates)
    text += fmt::format("{}{}={}", text.empty() ? "" : " ", key, value);
  return text;
}

}  // namespace nearside
