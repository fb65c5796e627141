#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "platform/text/text_reader.hpp"

// The XML files of MQSim and its forks.
namespace nearside {

/// The settings of a device or of a flow. Each getter takes MQSim's default for a setting that the
/// file leaves out, and throws InputError at one that it cannot use.
class MqsimSettings {
 public:
  /// A place in a file's text.
  struct Place {
    std::shared_ptr<const std::string> path;
    std::shared_ptr<const std::string> text;
    std::ptrdiff_t offset = 0;

    [[nodiscard]] Location location(std::size_t length = 1) const;
  };

  MqsimSettings(std::string kind, Place place) : kind_(std::move(kind)), place_(std::move(place)) {}
  /// As in MQSim, the last of a name counts.
  void add(const std::string& name, std::string value, std::ptrdiff_t offset);

  /// Its element's name.
  [[nodiscard]] const std::string& kind() const { return kind_; }
  [[nodiscard]] Location location() const { return place_.location(); }

  std::optional<std::string> text(const std::string& name);
  double number(const std::string& name, double fallback, double least, double most);
  std::uint64_t count(const std::string& name, std::uint64_t fallback, std::uint64_t least,
                      std::uint64_t most);
  /// One of the `words`, in capitals. The first is the default.
  std::string word(const std::string& name, const std::vector<std::string>& words);
  /// The same for a policy, of which forks have their own. Those get a warning, and the default.
  std::string policy(const std::string& name, const std::vector<std::string>& words);
  bool flag(const std::string& name, bool fallback);

  /// Warns that a setting, if the file has it, is only approximated, and says what happens.
  void approximate(const std::string& name, const std::string& instead);
  /// Warns of the settings that no getter was asked for.
  void warn_of_unused() const;

  [[noreturn]] void refuse(const std::string& name, const std::string& cause);

 private:
  struct Entry {
    std::string name;
    std::string value;
    std::ptrdiff_t offset = 0;
    bool used = false;
  };

  Entry* use(const std::string& name);
  [[nodiscard]] Location location_of(const Entry& entry) const;

  std::string kind_;
  Place place_;
  std::vector<Entry> entries_;
  std::map<std::string, std::size_t> places_;  ///< Among the entries, by name.
};

/// A device file, or a workload file.
struct MqsimFile {
  std::optional<MqsimSettings> device;
  std::vector<std::vector<MqsimSettings>> scenarios;  ///< The flows of each.
};

/// Throws InputError if it is neither.
MqsimFile read_mqsim_file(TextReader& reader);

}  // namespace nearside
