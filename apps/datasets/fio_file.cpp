#include "apps/datasets/fio_file.hpp"

#include <algorithm>
#include <filesystem>

#include "platform/text/text.hpp"

namespace nearside {
namespace {

constexpr std::size_t most_jobs_in_a_file = 1024;
constexpr std::size_t most_options_in_a_job = 1024;
constexpr std::size_t most_includes = 256;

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

class FioReader {
 public:
  FioFile read(TextReader& reader) {
    read_lines(reader, false);
    if (file_.jobs.empty()) {
      throw InputError(Location::named(reader.name()),
                       "the file has no job: a section such as [reader], other than [global]");
    }
    return std::move(file_);
  }

 private:
  void read_lines(TextReader& reader, bool is_included) {
    constexpr std::string_view include = "include ";
    reader.limit_size(1, "a job file");
    while (reader.next()) {
      std::string_view line = reader.plain_line();
      line = trim(line.substr(0, line.find_first_of(";#")));
      if (line.empty()) continue;
      if (line.front() == '[') {
        if (is_included)
          throw InputError(reader.location(line), "an included file can have only options");
        begin_section(reader, line);
      } else if (options_ == nullptr) {
        throw InputError(reader.location(line), "an option must come after [global] or a [JOB]");
      } else if (starts_with(line, include)) {
        read_included(reader, trim(line.substr(include.size())));
      } else if (options_->size() == most_options_in_a_job) {
        throw InputError(reader.location(line), "a job may have at most 1024 options");
      } else {
        options_->push_back(fio_option(reader, line));
      }
    }
  }

  void begin_section(const TextReader& reader, std::string_view line) {
    const std::string_view name = section_name(reader, line);
    if (to_lower(name) == "global") {
      options_ = &globals_;
      return;
    }
    if (file_.jobs.size() == most_jobs_in_a_file)
      throw InputError(reader.location(line), "a file may have at most 1024 jobs");
    file_.jobs.push_back({std::string(name), reader.location(line), globals_});
    options_ = &file_.jobs.back().options;
  }

  /// As in fio, a name is looked for in the current folder, and then beside the file that has it.
  void read_included(const TextReader& reader, std::string_view name) {
    namespace fs = std::filesystem;
    fs::path path(name);
    std::error_code error;
    if (!fs::exists(path, error)) path = fs::path(reader.name()).parent_path() / path;
    if (!fs::is_regular_file(path, error))
      throw InputError(reader.location(name),
                       "there is no file " + in_quotes(name) + " to include");
    if (file_.included.size() == most_includes) {
      throw InputError(reader.location(name),
                       "more than 256 files are included; does one include itself?");
    }
    TextReader included(file_.included.emplace_back(path.string()));
    read_lines(included, true);
  }

  FioFile file_;
  std::vector<FioOption> globals_;
  std::vector<FioOption>* options_ = nullptr;
};

}  // namespace

FioFile read_fio_file(TextReader& reader) {
  return FioReader().read(reader);
}

}  // namespace nearside
