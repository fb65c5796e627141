#pragma once

#include <boost/program_options/options_description.hpp>
#include <boost/program_options/variables_map.hpp>

#include <optional>
#include <string>
#include <vector>

namespace nearside {

constexpr unsigned help_width = 100;

/// What an option takes, with the name that the help gives it.
boost::program_options::value_semantic* one_value(const char* name);
boost::program_options::value_semantic* many_values(const char* name);

/// That name, or nothing for an option that takes no value.
std::string value_name(const boost::program_options::option_description& option);

/// A command line, read against a list of options. Bad usage is an InputError.
class Arguments {
 public:
  Arguments(const std::vector<std::string>& arguments,
            const boost::program_options::options_description& options);

  [[nodiscard]] bool has(const char* option) const { return values_.count(option) != 0; }
  [[nodiscard]] std::optional<std::string> text(const char* option) const;
  [[nodiscard]] std::vector<std::string> texts(const char* option) const;
  /// Those that belong to no option.
  [[nodiscard]] const std::vector<std::string>& words() const { return words_; }

 private:
  boost::program_options::variables_map values_;
  std::vector<std::string> words_;
};

}  // namespace nearside
