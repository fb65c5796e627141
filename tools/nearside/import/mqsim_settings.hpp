#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "platform/core/error.hpp"
#include "tools/nearside/import/imported.hpp"

namespace nearside {

/// The settings in MQSim's device file. Each getter takes MQSim's default for a setting that the
/// file leaves out, and throws InputError at one that it cannot use.
class MqsimSettings {
 public:
  explicit MqsimSettings(const std::string& path);

  double number(const std::string& name, double fallback, double least, double most);
  std::uint64_t count(const std::string& name, std::uint64_t fallback, std::uint64_t least,
                      std::uint64_t most);
  /// One of the `words`, in capitals. The first is the default.
  std::string word(const std::string& name, const std::vector<std::string>& words);
  bool flag(const std::string& name, bool fallback);

  /// Has a setting listed as a leftover, with what happens instead.
  void leave_out(const std::string& name, std::string remark);
  /// Those, and the settings that no getter was asked for.
  [[nodiscard]] std::vector<Imported::Leftover> leftovers() const;

  [[noreturn]] void refuse(const std::string& name, const std::string& cause);

 private:
  struct Entry {
    Imported::Leftover setting;
    std::ptrdiff_t offset = 0;  ///< In the text, of what an error shows.
    bool used = false;
  };

  Entry* use(const std::string& name);

  std::string path_;
  std::string text_;
  std::vector<Entry> entries_;
  std::map<std::string, std::size_t> places_;  ///< Among the entries, by name.
};

}  // namespace nearside
