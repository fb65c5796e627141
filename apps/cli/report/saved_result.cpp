#include "apps/cli/report/saved_result.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "platform/core/format_version.hpp"
#include "platform/core/output_file.hpp"
#include "platform/text/nesting.hpp"
#include "platform/text/text.hpp"
#include "platform/text/text_reader.hpp"

namespace nearside::report {
namespace {

/// A comparison on the largest array has a few hundred thousand components in each run.
constexpr std::size_t largest_result_mib = 256;

std::string text_of_saved(const std::string& path) {
  return TextReader(path).whole(largest_result_mib, "a result");
}

Json parse_saved(const std::string& text, const std::string& path) {
  check_nesting(text, Location::named(path));
  const std::size_t last = text.find_last_not_of(" \t\r\n");
  if (last == std::string::npos) throw ValueError("it is empty");
  try {
    return Json::parse(text);
  } catch (const Json::parse_error& error) {
    const std::size_t at = std::min(error.byte - 1, last);
    Location where = Location::named(path);
    where.line = 1 + std::count(text.begin(), text.begin() + static_cast<long>(at), '\n');
    throw InputError(
        where, error.byte > last + 1 ? "the JSON is cut short here" : "this is not valid JSON");
  }
}

/// A file of another format is not damaged, and must not be called so.
void check_schema(const Json& saved, const std::string& path) {
  if (!saved.contains("schema") || !saved.at("schema").is_number())
    throw ValueError("it has no schema, so it is not a result of Nearside");
  try {
    check_format_version(saved.at("schema").dump());
  } catch (const ValueError& error) {
    throw InputError(Location::named(path), error.what());
  }
}

}  // namespace

void SavedResults::read(const std::string& path, const std::function<void(const Json&)>& take) {
  note_input(path);
  const auto skip_because = [&](const std::string& cause) {
    skip(InputError(Location::named(path), "this is not a whole result: " + cause));
  };
  try {
    const Json saved = parse_saved(text_of_saved(path), path);
    check_schema(saved, path);
    take(saved);
  } catch (const InputError& error) {
    skip(error);
  } catch (const ValueError& error) {
    skip_because(error.what());
  } catch (const Json::exception& error) {
    skip_because(cause_of(error));
  }
}

std::vector<RunFigures> SavedResults::read_figures(const std::string& path) {
  std::vector<RunFigures> runs;
  try {
    const Json excerpt = parse_saved(excerpt_of(text_of_saved(path)), path);
    check_schema(excerpt, path);
    runs = figures_in(excerpt);
    note_input(path);
  } catch (const std::exception&) {
    // The whole has what a result of release 1.0 needs, and shows where any damage is.
    read(path, [&runs](const Json& result) { runs = figures_in(result); });
  }
  return runs;
}

void SavedResults::skip(const InputError& error) {
  const std::string message = error.what();
  causes_.push_back(message.substr(0, message.find('\n')));
  tell(causes_.back() + "\n");
}

void SavedResults::caution(const std::string& sentence) {
  cautions_.push_back(sentence);
  tell(sentence + "\n");
}

std::vector<std::string> SavedResults::warnings() const {
  constexpr std::size_t most_named = 10;
  std::vector<std::string> warnings;
  for (const std::string& cause : causes_) {
    if (warnings.size() == most_named) {
      warnings.push_back(fmt::format("Skipped {} more.", causes_.size() - most_named));
      break;
    }
    warnings.push_back("Skipped " + cause);
  }
  warnings.insert(warnings.begin(), cautions_.begin(), cautions_.end());
  return warnings;
}

}  // namespace nearside::report
