#include "apps/workloads/compiled/user_program.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <utility>

#include "apps/datasets/raw_files.hpp"
#include "apps/workloads/compiled/kernel_run.hpp"
#include "platform/text/text.hpp"

namespace nearside {
namespace {

using guest::Image;

constexpr std::uint64_t default_instruction_limit = 2'000'000'000;
constexpr std::size_t most_printed_in_result = std::size_t{64} << 10U;
constexpr std::size_t most_files_in_result = 100;

/// The exit code, what was printed, and the files that were written.
class ProgramAnswer final : public Answer {
 public:
  ProgramAnswer(const guest::Outcome& outcome, const std::string& saved)
      : outcome_(outcome), saved_(saved) {}

  void summarise(nlohmann::ordered_json& fields) const override {
    fields["exit_code"] = outcome_.exit_code;
    fields["stdout_bytes"] = outcome_.printed.size();
    fields["stdout"] = outcome_.printed.substr(0, most_printed_in_result);
    for (const auto& [path, bytes] : outcome_.files) {
      if (fields["files"].size() < most_files_in_result)
        fields["files"].push_back({{"path", path}, {"bytes", bytes->size()}});
    }
  }
  [[nodiscard]] std::string noun() const override { return "output"; }
  [[nodiscard]] Digest digest() const override {
    Digest digest;
    digest.add(fmt::format("{} {} ", outcome_.exit_code, outcome_.printed.size()));
    digest.add(outcome_.printed);
    for (const auto& [path, bytes] : outcome_.files)
      digest.add(fmt::format("{} {} ", path, bytes->size())).add(*bytes);
    return digest;
  }
  void write(OutputFile& file) const override { file.write(saved_); }

 private:
  const guest::Outcome& outcome_;
  const std::string& saved_;
};

class UserProgram final : public GuestWorkload {
 public:
  UserProgram(const std::string& path, std::vector<std::string> arguments, std::string output)
      : image_(riscv::Executable::read(path)),
        arguments_(std::move(arguments)),
        output_(std::move(output)) {
    arguments_.insert(arguments_.begin(), path);
  }

  [[nodiscard]] std::string data_in_words() const override {
    if (input_.empty()) return "";
    Bytes size;
    for (const RawFile& file : files_) size += Bytes(file.bytes->size());
    return fmt::format("{} ({}{})", input_,
                       is_one_file() ? "" : counted(files_.size(), "file") + ", ", to_text(size));
  }

  /// A whole program is too large for most coprocessors.
  [[nodiscard]] Placement default_placement(const Machine& machine) const override {
    return machine.nearest_to_data(image_.kind != Image::Kind::kernel);
  }
  /// It may print the time, or add floating-point numbers in the order of their arrival.
  [[nodiscard]] bool answers_must_agree() const override { return false; }

  [[nodiscard]] std::unique_ptr<Program> plan(const Target& target) const override {
    if (image_.kind != Image::Kind::kernel) return GuestWorkload::plan(target);
    return plan_kernel(launch(), *files_.front().bytes, target, interpretation());
  }

 private:
  void generate(const Config& /*config*/) override {}

  std::vector<std::string> read_path(const std::string& path) override {
    input_ = path;
    files_ = read_raw_files(path, spec().program.memory_limit);
    std::vector<std::string> paths;
    paths.reserve(files_.size());
    for (const RawFile& file : files_) paths.push_back(file.path);
    return paths;
  }

  [[nodiscard]] bool is_one_file() const {
    return files_.size() == 1 && files_.front().path_within.empty();
  }

  void warn_of_encoding(std::string_view bytes) const {
    const bool is_wide = starts_with(bytes, "\xff\xfe") || starts_with(bytes, "\xfe\xff");
    if (image_.kernel.record_size == 0 && is_wide)
      warn(Location::named(input_),
           "it is in UTF-16, and a kernel gets its bytes as they are; iconv makes UTF-8 of it");
    if (starts_with(bytes, "\x1f\x8b\x08"))
      warn(Location::named(input_),
           "it is gzipped, and a kernel gets its bytes as they are; gunzip unpacks it");
  }

  void prepare(const Config& config) override {
    if (image_.kind != Image::Kind::kernel) return;
    if (!is_one_file()) {
      throw InputError(Location::named(arguments_.front()),
                       "it is a kernel, and needs one file of records after --input");
    }
    warn_of_encoding(*files_.front().bytes);
    const std::uint64_t size = files_.front().bytes->size();
    const std::uint64_t record = image_.kernel.record_size;
    if (record != 0 && size % record != 0) {
      throw InputError(Location::named(input_),
                       fmt::format("its {} bytes are not a whole number of the kernel's {}-byte "
                                   "records; {} are left over",
                                   size, record, size % record));
    }
    for (const char* key : {"files.layout", "files.unit", "files.drives"}) {
      if (const Setting* setting = config.find(key)) {
        warn(setting->key_location, in_quotes(key) +
                                        " does not apply to a kernel's input, whose pages are "
                                        "striped over all of storage");
      }
    }
  }

  [[nodiscard]] guest::Launch make_launch(const os::Drives& /*drives*/) const override {
    guest::Launch launch(image_, arguments_);
    launch.instruction_limit = default_instruction_limit;
    if (!output_.empty() && !OutputFile::is_standard_output(output_))
      launch.output_path = riscv::absolute_path(output_);
    if (image_.kind == Image::Kind::kernel) return launch;
    for (const RawFile& file : files_) {
      launch.files.push_back({riscv::absolute_path(input_ + "/" + file.path_within),
                              riscv::absolute_path(last_part_of(input_) + "/" + file.path_within),
                              file.bytes,
                              {}});
    }
    if (is_one_file()) launch.standard_input = launch.files.front().path;
    return launch;
  }

  [[nodiscard]] std::unique_ptr<Answer> interpret(const guest::Outcome& outcome) const override {
    const std::string& named = spec().program.output;
    const auto file =
        outcome.files.find(named.empty() ? launch().output_path : riscv::absolute_path(named));
    if (file != outcome.files.end()) return std::make_unique<ProgramAnswer>(outcome, *file->second);
    if (!named.empty() && !output_.empty()) {
      throw SimulationError(fmt::format(
          "program.output asks for {}, but the program ended with status {} and left no such file",
          in_quotes(named), outcome.exit_code));
    }
    if (!output_.empty() && outcome.printed.empty() && !outcome.files.empty()) {
      warn(Location::named("--output " + output_),
           fmt::format("the program printed nothing; to save its file {}, name that in "
                       "program.output",
                       in_quotes(outcome.files.begin()->first)));
    }
    return std::make_unique<ProgramAnswer>(outcome, outcome.printed);
  }

  Image image_;
  std::vector<std::string> arguments_;
  std::string output_;
  std::string input_;
  std::vector<RawFile> files_;
};

}  // namespace

std::unique_ptr<GuestWorkload> make_user_program(const std::string& path,
                                                 const std::vector<std::string>& arguments,
                                                 const std::string& output) {
  return std::make_unique<UserProgram>(path, arguments, output);
}

}  // namespace nearside
