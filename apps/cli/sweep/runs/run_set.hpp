#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "platform/core/error.hpp"

namespace nearside {

/// A key with the value that it has at one point.
using Coordinate = std::pair<std::string, std::string>;

/// One scenario, run for every combination of some keys' values.
class RunSet {
 public:
  struct Axis {
    std::string key;
    std::vector<std::string> values;
    Location where;  ///< Of the option or the line that gives it.
  };

  /// `command` is a scenario and its options. Its paths start from `folder`, if that is not empty.
  /// Throws InputError, at `where`, if it is not a run whose result can be collected.
  RunSet(std::vector<std::string> command, std::string folder, const Location& where);

  /// The key is one of the configuration, or one of the `options`.
  void vary(Axis axis);
  /// The keys that stand for the option of their name, such as --on.
  static const std::vector<std::string>& options();
  static bool is_option(const std::string& key);

  [[nodiscard]] const std::string& scenario() const { return command_.front(); }
  /// The scenario's executable.
  [[nodiscard]] const std::string& program() const { return program_; }
  [[nodiscard]] bool has_option(const std::string& name) const;
  [[nodiscard]] const std::string& folder() const { return folder_; }
  [[nodiscard]] const std::vector<Axis>& axes() const { return axes_; }

  /// Points are numbered with the last axis changing fastest.
  [[nodiscard]] std::size_t points() const { return points_; }
  [[nodiscard]] std::vector<Coordinate> coordinates(std::size_t point) const;
  /// The scenario's options at a point.
  [[nodiscard]] std::vector<std::string> arguments(std::size_t point) const;
  /// The messages of a point's run, with what they say of a varied key put at that key's axis.
  [[nodiscard]] std::string attributed(std::size_t point, std::string messages) const;
  /// Every word and value, as the name of a file that the runs might read.
  [[nodiscard]] std::vector<std::string> possible_files() const;

 private:
  std::vector<std::string> command_;
  std::string program_;
  std::string folder_;
  std::vector<Axis> axes_;
  std::size_t points_ = 1;
};

/// Puts it last among a scenario's options, which is before a program's arguments.
void add_option(std::vector<std::string>& words, std::string option);

/// "a=1 b=2"
std::string to_text(const std::vector<Coordinate>& coordinates);

}  // namespace nearside
