#include "apps/workloads/io/job_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <list>

#include "apps/workloads/io/job_options.hpp"
#include "apps/workloads/workload.hpp"
#include "platform/core/text.hpp"

namespace nearside {
namespace {

/// Options of fio that are not simulated, and that could be taken for a slip in one that is.
constexpr std::array lookalikes{"rate_iops_min", "softrandommap", "ss"};
constexpr std::array engines_without_storage{"cpuio",
                                             "e4defrag",
                                             "exec",
                                             "falloc",
                                             "filecreate",
                                             "filedelete",
                                             "filestat",
                                             "ftruncate",
                                             "librpma_apm_client",
                                             "librpma_apm_server",
                                             "librpma_gpspm_client",
                                             "librpma_gpspm_server",
                                             "net",
                                             "netsplice",
                                             "null",
                                             "rdma"};
/// Options that change how fio runs or reports, and not its requests.
constexpr std::array harmless_options{"allow_mounted_write",
                                      "clat_percentiles",
                                      "cpus_allowed",
                                      "cpus_allowed_policy",
                                      "create_on_open",
                                      "create_serialize",
                                      "description",
                                      "direct",
                                      "directory",
                                      "disk_util",
                                      "fadvise_hint",
                                      "fallocate",
                                      "fixedbufs",
                                      "group_reporting",
                                      "gtod_reduce",
                                      "hipri",
                                      "invalidate",
                                      "ioengine",
                                      "lat_percentiles",
                                      "log_avg_msec",
                                      "new_group",
                                      "numa_cpu_nodes",
                                      "percentile_list",
                                      "random_generator",
                                      "randrepeat",
                                      "refill_buffers",
                                      "registerfiles",
                                      "sqthread_poll",
                                      "thinktime_blocks_type",
                                      "thread",
                                      "unlink",
                                      "write_bw_log",
                                      "write_iolog",
                                      "write_iops_log",
                                      "write_lat_log"};
constexpr std::array synchronous_engines{
    "dev-dax",  "gfapi",   "http",   "ime_psync", "ime_psyncv", "libcufile", "libhdfs",
    "libiscsi", "libpmem", "libzbc", "mmap",      "mtd",        "pmemblk",   "psync",
    "pvsync",   "pvsync2", "splice", "sync",      "vsync"};

template <class Words>
bool is_among(const std::string& word, const Words& words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

void apply_option(const JobOption& option, IoJob& job, const JobValue& value, const Location& where,
                  const std::string& shown_name) {
  if (value.text == "auto" && value.text == option.default_text) return;
  try {
    if (value.text.empty()) throw ValueError(std::string("expected ") + option.kind.accepts);
    option.apply(job, value);
  } catch (const ValueError& error) {
    throw InputError(where, shown_name + ": " + error.what());
  }
}

const JobOption* find_job_option(const std::string& name) {
  for (const JobOption& option : job_options()) {
    if (name == option.name || name == option.alias) return &option;
  }
  return nullptr;
}

const FioOption* last_line(const FioSection& section, const char* name) {
  const auto found = std::find_if(section.options.rbegin(), section.options.rend(),
                                  [name](const FioOption& line) { return line.name == name; });
  return found == section.options.rend() ? nullptr : &*found;
}

/// By default fio takes k for 1024 and Ki for 1000, and kb_base=1000 swaps the two.
Prefixes prefixes_of(const FioSection& section) {
  const FioOption* base = last_line(section, "kb_base");
  if (base == nullptr || base->value == "1024") return {1024, 1000};
  if (base->value == "1000") return {1000, 1024};
  throw InputError(base->value_location, "kb_base: expected 1000 or 1024");
}

class JobReader {
 public:
  explicit JobReader(const Config& config) : config_(config) {}

  IoJob read(const FioSection& section) {
    IoJob job;
    job.name = section.name;
    job.location = section.location;
    job.file = "";
    for (const JobOption& option : job_options()) {
      apply_option(option, job, {option.default_text, {}}, {}, option.name);
    }
    const Prefixes prefixes = prefixes_of(section);
    // In any order, bs gives way to bsrange and bssplit.
    std::list<FioOption> lines(section.options.begin(), section.options.end());
    const auto is_plain_size = [plain = find_job_option("bs")](const FioOption& line) {
      return find_job_option(line.name) == plain;
    };
    lines.sort([&](const FioOption& a, const FioOption& b) {
      return is_plain_size(a) && !is_plain_size(b);
    });
    for (const FioOption& line : lines) {
      if (const JobOption* option = find_job_option(line.name)) {
        apply_line(*option, job, line, prefixes);
      } else if (line.name == "name") {
        job.name = line.value.value_or(job.name);
      } else if (line.name == "filename") {
        job.file = line.value.value_or("");
      } else if (line.name != "kb_base" && !limits_depth(line)) {
        ignore(line);
      }
    }
    const FioOption* engine = last_line(section, "ioengine");
    if ((engine == nullptr || limits_depth(*engine)) && job.depth > 1) {
      warn(section.location,
           fmt::format("iodepth is 1 here, as in fio, because the {}ioengine is synchronous",
                       engine == nullptr ? "default " : ""));
      job.depth = 1;
    }
    for (const JobOption& option : job_options()) {
      const std::string key = workload_prefix + option.name;
      if (const Setting* setting = config_.find(key)) {
        apply_option(option, job, {setting->text, {}}, setting->value_location, key);
      }
    }
    return job;
  }

  void warn_of_ignored(const std::string& file) const {
    const auto warn_of = [&file](const std::vector<std::string>& names, const char* one,
                                 const char* many, const char* rest) {
      if (names.empty()) return;
      warn(Location::named(file), fmt::format("{} {} {}", list_in_words(names, "and"),
                                              names.size() == 1 ? one : many, rest));
    };
    warn_of(harmless_, "has", "have", "no effect in the simulation");
    warn_of(unsimulated_, "is", "are", "not simulated, so the load may differ from fio's");
  }

 private:
  static bool limits_depth(const FioOption& line) {
    return line.name == "ioengine" && is_among(line.value.value_or(""), synchronous_engines);
  }

  void apply_line(const JobOption& option, IoJob& job, const FioOption& line,
                  Prefixes prefixes) const {
    // The file's value may be one that only fio can read, such as ${SIZE}.
    if (config_.find(workload_prefix + option.name) != nullptr) return;
    const bool may_stand_alone = starts_with(option.kind.accepts, "true");
    const std::string text = line.value.value_or(may_stand_alone ? "1" : "");
    if (text.find('$') != std::string::npos) {
      throw InputError(line.value_location,
                       fmt::format("variables are not expanded; write the value, or give it with "
                                   "--set {}{}=VALUE",
                                   workload_prefix, option.name));
    }
    apply_option(option, job, {text, prefixes}, line.value_location, line.name);
  }

  void ignore(const FioOption& line) {
    if (line.name == "read_iolog") {
      throw InputError(line.name_location,
                       "read_iolog is not read here; replay that file with --trace");
    }
    if (line.name == "ioengine" && is_among(line.value.value_or(""), engines_without_storage)) {
      throw InputError(line.value_location,
                       "a job with this ioengine uses no storage for data; remove it");
    }
    const bool is_buffered = line.name == "direct" && line.value == "0";
    std::vector<std::string>& ignored =
        is_among(line.name, harmless_options) && !is_buffered ? harmless_ : unsimulated_;
    if (is_among(line.name, ignored)) return;
    std::vector<std::string> known;
    for (const JobOption& option : job_options()) known.emplace_back(option.name);
    const std::string hint = suggestion(line.name, known);
    if (!hint.empty() && !is_among(line.name, lookalikes) &&
        !is_among(line.name, harmless_options)) {
      throw InputError(line.name_location, "unknown option " + in_quotes(line.name) + hint);
    }
    ignored.push_back(line.name);
  }

  const Config& config_;
  std::vector<std::string> harmless_;
  std::vector<std::string> unsimulated_;
};

}  // namespace

std::vector<IoJob> read_jobs(const std::vector<FioSection>& sections, const Config& config) {
  JobReader reader(config);
  std::vector<IoJob> jobs;
  jobs.reserve(sections.size());
  for (const FioSection& section : sections) jobs.push_back(reader.read(section));
  reader.warn_of_ignored(sections.front().location.source);
  return jobs;
}

}  // namespace nearside
