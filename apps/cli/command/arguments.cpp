#include "apps/cli/command/arguments.hpp"

#include <boost/program_options/parsers.hpp>

#include "platform/core/error.hpp"
#include "platform/text/text.hpp"

namespace nearside {

namespace po = boost::program_options;

po::value_semantic* one_value(const char* name) {
  return po::value<std::string>()->value_name(name);
}

po::value_semantic* many_values(const char* name) {
  return po::value<std::vector<std::string>>()->value_name(name);
}

std::string value_name(const po::option_description& option) {
  return option.semantic()->max_tokens() == 0 ? "" : option.format_parameter();
}

Arguments::Arguments(const std::vector<std::string>& arguments,
                     const po::options_description& options) {
  // An abbreviation that works today would break when an option is added.
  const int style = po::command_line_style::default_style & ~po::command_line_style::allow_guessing;
  try {
    const po::parsed_options parsed =
        po::command_line_parser(arguments).options(options).style(style).run();
    for (const po::option& option : parsed.options) {
      if (option.position_key >= 0) {
        words_.push_back(option.value.front());
      }
      if (option.original_tokens.size() > 1 && starts_with(option.original_tokens[1], "--")) {
        throw InputError(Location::named(option.original_tokens[0]), "its value is missing");
      }
    }
    po::store(parsed, values_);
  } catch (const po::unknown_option& error) {
    std::vector<std::string> known;
    for (const auto& option : options.options()) known.push_back("--" + option->long_name());
    const std::string name = error.get_option_name().substr(0, error.get_option_name().find('='));
    throw InputError({},
                     "unknown option " + in_quotes(name) + suggestion(name, known, "; see --help"));
  } catch (const po::error& error) {
    throw InputError({}, error.what());
  }
}

std::optional<std::string> Arguments::text(const char* option) const {
  if (!has(option)) return std::nullopt;
  const auto& value = values_[option].as<std::string>();
  if (value.empty())
    throw InputError(Location::named(std::string("--") + option), "its value is empty");
  return value;
}

std::vector<std::string> Arguments::texts(const char* option) const {
  return has(option) ? values_[option].as<std::vector<std::string>>() : std::vector<std::string>();
}

}  // namespace nearside
