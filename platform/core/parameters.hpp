#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "platform/core/config.hpp"
#include "platform/core/quantity.hpp"
#include "platform/core/units.hpp"

namespace nearside {

/// What a result needs to know to store a value with its type.
enum class ValueType : std::uint8_t { number, numbers, flag, path, text };

/// The numbers that a key takes, in base units.
struct Bounds {
  double least = 0;
  double most = 0;
  bool is_whole = false;
};

/// One configuration key, tied to the field of a spec that it fills.
struct Parameter {
  std::string key;
  std::string help;
  std::string accepts;  ///< In words, with the range.
  ValueType type = ValueType::text;
  std::optional<Bounds> bounds;
  std::optional<std::string> default_text;         ///< Without one, the key must be set.
  std::function<void(const Setting& value)> fill;  ///< Throws ValueError.

  /// Gives the value that holds when nothing sets one. Its source is `assumed`.
  void or_default(std::string text) { default_text = std::move(text); }

  /// Takes other words for its values too, in any case. They must be given in lower case.
  Parameter& also_spelled(std::map<std::string, std::string> spellings);

  /// Its value in a configuration, or else its default.
  [[nodiscard]] std::optional<Setting> setting_in(const Config& config) const;
};

/// A key with the value that it ended up with.
struct BoundValue {
  std::string key;
  ValueType type = ValueType::text;
  Setting setting;
};

/// The values that a parameter may take, written as a user would write them.
struct Range {
  const char* least;
  const char* most;
};

/// The keys of one or more specs. A spec declares each of its fields here once, and that drives
/// parsing, checking and `describe`. The spec must outlive this list.
class Parameters {
 public:
  /// Declares the fields of `spec` under "`name`.".
  template <class Spec>
  void group(const std::string& name, Spec& spec) {
    const std::string outer = prefix_;
    prefix_ += name + ".";
    spec.declare(*this);
    prefix_ = outer;
  }

  /// The keys that are declared from now on are short keys of this part.
  void enter(KeyScope scope) { scope_ = std::move(scope); }
  /// What the keys that are declared now start with, such as "host.dram.".
  [[nodiscard]] const std::string& prefix() const { return prefix_; }

  Parameter& add(const char* name, std::uint32_t& field, Range range, const char* help);
  Parameter& add(const char* name, std::uint64_t& field, Range range, const char* help);
  /// Also takes "auto", which leaves the field empty.
  Parameter& add(const char* name, std::optional<std::uint64_t>& field, Range range,
                 const char* help);
  /// One whole number, or a list of them. "auto" is an empty list.
  Parameter& add(const char* name, std::vector<std::uint64_t>& field, Range range,
                 const char* help);
  Parameter& add(const char* name, double& field, Range range, const char* help);
  Parameter& add(const char* name, Bytes& field, Range range, const char* help);
  /// Also takes "auto", which leaves the field empty.
  Parameter& add(const char* name, std::optional<Bytes>& field, Range range, const char* help);
  Parameter& add(const char* name, Duration& field, Range range, const char* help);
  /// Also takes "auto", which leaves the field empty.
  Parameter& add(const char* name, std::optional<Duration>& field, Range range, const char* help);
  /// One time, or a list of them.
  Parameter& add(const char* name, std::vector<Duration>& field, Range range, const char* help);
  Parameter& add(const char* name, Frequency& field, Range range, const char* help);
  Parameter& add(const char* name, Bandwidth& field, Range range, const char* help);
  /// Also takes "auto", which leaves the field empty.
  Parameter& add(const char* name, std::optional<Bandwidth>& field, Range range, const char* help);
  /// A list, in which each "auto" is an empty item.
  Parameter& add(const char* name, std::vector<std::optional<Bandwidth>>& field, Range range,
                 const char* help);
  Parameter& add(const char* name, Power& field, Range range, const char* help);
  Parameter& add(const char* name, EnergyPerByte& field, Range range, const char* help);
  Parameter& add(const char* name, bool& field, const char* help);
  /// A list such as [1, 2.5].
  Parameter& add(const char* name, std::vector<double>& field, const char* help);
  /// A list of names, such as ["x", "y"] or x,y.
  Parameter& add(const char* name, std::vector<std::string>& field, const char* help);

  /// An amount of money in the user's currency. The default is "none", which leaves it empty.
  void add_price(const char* name, std::optional<double>& field, const char* help);
  Parameter& add_text(const char* name, std::string& field, const char* help);
  /// A relative path in a configuration file starts from that file's folder.
  Parameter& add_path(const char* name, std::string& field, const char* help);

  /// `choices` names the enumerators in order.
  template <class Enum>
  Parameter& add_choice(const char* name, Enum& field, const std::vector<std::string>& choices,
                        const char* help) {
    return add_choice_by_index(name, choices, help,
                               [&field](std::size_t index) { field = static_cast<Enum>(index); });
  }

  [[nodiscard]] const std::deque<Parameter>& all() const { return parameters_; }

  /// Fills every field. Throws one InputError for all bad values, unknown keys and missing keys.
  /// Keys that start with one of `foreign_prefixes` are somebody else's to check.
  [[nodiscard]] std::vector<BoundValue> bind(
      const Config& config, const std::vector<std::string>& foreign_prefixes = {}) const;

 private:
  enum class Numbers : std::uint8_t { whole, any };

  Parameter& declare(const char* name, const char* help, std::string accepts);
  Parameter& add_number(const char* name, Dimension dimension, Numbers numbers, Range range,
                        const char* help, std::function<void(double)> store);
  Parameter& add_choice_by_index(const char* name, const std::vector<std::string>& choices,
                                 const char* help, std::function<void(std::size_t)> store);
  template <class Kind>
  Parameter& add_measure(const char* name, Measure<Kind, double>& field, Dimension dimension,
                         Range range, const char* help);

  KeyScope scope_;
  std::string prefix_;
  std::deque<Parameter> parameters_;
};

/// The items of a list such as [1, "a"], without their quotes. The brackets may be left out.
std::vector<std::string> list_items(std::string_view text);

/// Refuses a combination of values. It points at whichever of `keys` the user set.
[[noreturn]] void refuse_settings(const Config& config, const std::vector<std::string>& keys,
                                  const std::string& cause);

}  // namespace nearside
