#include "apps/datasets/fio_file.hpp"

#include <algorithm>

#include "platform/core/text.hpp"

namespace nearside {
namespace {

constexpr std::size_t most_jobs_in_a_file = 1024;
constexpr std::size_t most_options_in_a_job = 1024;

std::string_view section_name(const TextReader& reader, std::string_view line) {
  const std::string_view name = trim(line.substr(1, line.size() - 2));
  if (line.back() != ']' || name.empty()) {
    throw InputError(reader.location(line), "expected a job's name in brackets, such as [reader]");
  }
  return name;
}

FioOption fio_option(const TextReader& reader, std::string_view line) {
  const std::size_t equals = line.find('=');
  const std::string_view name = trim(line.substr(0, equals));
  if (starts_with(name, "include ")) {
    throw InputError(reader.location(line), "include is not read; paste that file's lines here");
  }
  const auto fits_a_name = [](char c) {
    return is_letter(c) || is_digit(c) || c == '_' || c == '-';
  };
  if (name.empty() || !std::all_of(name.begin(), name.end(), fits_a_name)) {
    throw InputError(reader.location(line), "expected [JOB], OPTION or OPTION=VALUE");
  }
  FioOption option{to_lower(name), std::nullopt, reader.location(name), reader.location(name)};
  if (equals == std::string_view::npos) return option;
  const std::string_view value = trim(line.substr(equals + 1));
  option.value = without_quotes(value);
  if (!value.empty()) option.value_location = reader.location(value);
  return option;
}

}  // namespace

std::vector<FioSection> read_fio_file(TextReader& reader) {
  reader.limit_size(1, "a job file");
  std::vector<FioSection> jobs;
  std::vector<FioOption> globals;
  std::vector<FioOption>* options = nullptr;
  while (reader.next()) {
    std::string_view line = reader.plain_line();
    line = trim(line.substr(0, line.find_first_of(";#")));
    if (line.empty()) continue;
    if (line.front() != '[') {
      FioOption option = fio_option(reader, line);
      if (options == nullptr) {
        throw InputError(option.name_location, "an option must come after [global] or a [JOB]");
      }
      if (options->size() == most_options_in_a_job) {
        throw InputError(option.name_location, "a job may have at most 1024 options");
      }
      options->push_back(std::move(option));
    } else if (const std::string_view name = section_name(reader, line);
               to_lower(name) == "global") {
      options = &globals;
    } else if (jobs.size() == most_jobs_in_a_file) {
      throw InputError(reader.location(line), "a file may have at most 1024 jobs");
    } else {
      jobs.push_back({std::string(name), reader.location(line), globals});
      options = &jobs.back().options;
    }
  }
  if (jobs.empty()) {
    throw InputError(Location::named(reader.name()),
                     "the file has no job: a section such as [reader], other than [global]");
  }
  return jobs;
}

}  // namespace nearside
