// Job files, beside what fio itself issues on its null engine.

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "apps/workloads/io/job_options.hpp"
#include "apps/workloads/io/other_options.hpp"
#include "platform/core/random.hpp"
#include "tests/support/requests.hpp"

namespace nearside::test {
namespace {

struct Requests {
  std::vector<std::uint64_t> addresses;
  std::vector<double> times;
  std::string operations;  ///< A letter each.
  std::uint64_t bytes = 0;
  std::uint64_t flushes = 0;

  void add(const std::string& operation, std::uint64_t address, std::uint64_t size, double time) {
    if (operation != "read" && operation != "write") {
      ++flushes;
      return;
    }
    addresses.push_back(address);
    times.push_back(time);
    operations += operation.front();
    bytes += size;
  }

  /// The share of the requests that go to so many of the most popular blocks.
  [[nodiscard]] double share_of_hottest(std::size_t blocks) const {
    std::map<std::uint64_t, double> by_address;
    for (const std::uint64_t address : addresses) ++by_address[address];
    std::vector<double> counts;
    counts.reserve(by_address.size());
    for (const auto& entry : by_address) counts.push_back(entry.second);
    std::sort(counts.rbegin(), counts.rend());
    double sum = 0;
    for (std::size_t rank = 0; rank < std::min(blocks, counts.size()); ++rank) sum += counts[rank];
    return sum / static_cast<double>(addresses.size());
  }
};

Requests of_fio(const std::string& options) {
  Scratch scratch;
  scratch.write("job.fio", "[job]\nioengine=null\nwrite_iolog=log\n" + options);
  const Outcome outcome = scratch.shell("fio job.fio");
  INFO(outcome.err);
  REQUIRE(outcome.status == 0);
  Requests requests;
  std::istringstream lines(scratch.read("log"));
  for (std::string line; std::getline(lines, line);) {
    std::istringstream fields(line);
    double microseconds = 0;
    std::string file;
    std::string operation;
    std::uint64_t address = 0;
    std::uint64_t size = 0;
    if (fields >> microseconds >> file >> operation >> address >> size)
      requests.add(operation, address, size, microseconds * 1e-6);
  }
  return requests;
}

LoggedRun simulated(const std::string& options) {
  Scratch scratch;
  return {scratch,
          {"--workload", "io", "--input", scratch.write("job.fio", "[job]\ndirect=1\n" + options)},
          {}};
}

Requests of_ours(const std::string& options) {
  Requests requests;
  for (const Issued& each : simulated(options).requests)
    requests.add(each.operation, each.address, each.bytes, each.start);
  return requests;
}

}  // namespace

TEST_CASE("fio: drawn jobs have its counts, bytes and addresses") {
  Random random(22);
  const auto one_of = [&random](const Arguments& choices) {
    return choices.at(random.below(choices.size())) + "\n";
  };
  for (int job = 0; job < 30; ++job) {
    // Going backwards needs a real file: the null engine stops at once if it has only a filesize.
    const std::string pattern = one_of(
        {"rw=read", "rw=write", "rw=randread", "rw=randwrite", "rw=read:-32k\nioengine=psync"});
    std::string options = pattern;
    options +=
        one_of({"", "bs=8k", "bs=$pagesize", "bssplit=16k/100\nbs=4k", "bsrange=8k-8k\nbs=4k"});
    options += one_of({"size=2m", "filesize=2m", "filesize=64m\nsize=2m", "filesize=2m\nsize=8m",
                       "filesize=4m\nsize=50%", "size=4m\nio_size=2m"});
    options += one_of({"", "", "number_ios=100"});
    if (pattern.find("write") != std::string::npos)
      options += one_of({"", "fsync=8\nfdatasync=0", "fsync=8\nfdatasync=6"});
    CAPTURE(options);
    const Requests real = of_fio(options);
    const Requests ours = of_ours(options);
    CHECK(ours.addresses.size() == real.addresses.size());
    CHECK(ours.bytes == real.bytes);
    CHECK(ours.flushes == real.flushes);
    const auto highest = [](const Requests& of) {
      return static_cast<double>(*std::max_element(of.addresses.begin(), of.addresses.end()));
    };
    if (pattern.find("rand") == std::string::npos) {
      CHECK(ours.addresses == real.addresses);
    } else {
      CHECK(highest(ours) == near(highest(real), 0.1));
    }
  }
}

TEST_CASE("fio: what is verified is read back when it does so") {
  Random random(23);
  for (int job = 0; job < 8; ++job) {
    std::string options = "ioengine=psync\nverify=crc32c\nsize=256k\n";
    for (const Arguments& choices : {Arguments{"rw=write", "rw=randwrite"},
                                     {"", "loops=2"},
                                     {"", "verify_backlog=16", "do_verify=0"}})
      options += choices.at(random.below(choices.size())) + "\n";
    CAPTURE(options);
    CHECK(of_ours(options).operations == of_fio(options).operations);
  }
}

TEST_CASE("fio: drawn jobs keep its pace") {
  Random random(24);
  for (int job = 0; job < 6; ++job) {
    const std::uint64_t iops = 200 + random.below(200);
    const Arguments paces{fmt::format("rate_iops={}", iops),
                          fmt::format("rate={}k\nbs=8k", 8 * iops),
                          fmt::format("thinktime={}", 1'000'000 / iops),
                          fmt::format("thinktime={}\nthinktime_blocks=2", 2'000'000 / iops)};
    const std::string options = "size=1m\nnumber_ios=40\n" + paces.at(job % paces.size()) + "\n";
    CAPTURE(options);
    // The shortest pause of at least a millisecond, since a busy machine can only stretch fio's.
    // A rate makes up for that, so there the earliest that any request came counts.
    const auto pace_of = [&options](const Requests& of) {
      double least = 1;
      for (std::size_t next = 20; next < of.times.size(); ++next) {
        const double gap = of.times[next] - of.times[next - 1];
        if (options.find("rate") != std::string::npos) {
          least = std::min(least, of.times[next] / static_cast<double>(next));
        } else if (gap > 1e-3) {
          least = std::min(least, gap);
        }
      }
      return least;
    };
    CHECK(pace_of(of_ours(options)) == near(pace_of(of_fio(options)), 0.2));
  }
}

TEST_CASE("fio: each distribution makes blocks as popular as it does") {
  for (const char* law :
       {"zipf", "zipf:1.2", "zipf:0.8", "pareto:0.2", "pareto:0.9", "normal", "normal:40",
        "zoned:80/10:20/90", "zoned:50/5:30/15:20/", "zoned_abs:70/64k:30/2m"}) {
    CAPTURE(law);
    const std::string options =
        fmt::format("rw=randread\nsize=4m\nio_size=64m\nrandom_distribution={}\n", law);
    const Requests real = of_fio(options);
    const Requests ours = of_ours(options);
    for (const std::size_t blocks : {1, 10, 100, 400})
      CHECK(ours.share_of_hottest(blocks) == Approx(real.share_of_hottest(blocks)).margin(0.02));
  }
}

TEST_CASE("fio: a job keeps the pace that its manual gives") {
  const auto seconds = [](const std::string& options) {
    return seconds_of(simulated("ioengine=libaio\niodepth=32\n" + options).result);
  };
  // A pause for each request, or each eighth, however many could be outstanding.
  CHECK(seconds("size=1m\nthinktime=100ms") == near(25.6, 0.01));
  CHECK(seconds("size=1m\nthinktime=100ms\nthinktime_blocks=8") == near(3.2, 0.01));
  // 100 requests of 4 KiB a second.
  CHECK(seconds("size=4m\nrate_iops=100\nbssplit=4k/50:16k/50") == near(10.24, 0.01));

  // Of exponential gaps, 1 - 1/e are shorter than the mean.
  const LoggedRun poisson =
      simulated("ioengine=libaio\niodepth=32\nsize=16m\nrate_iops=100\nrate_process=poisson");
  double shorter = 0;
  for (std::size_t next = 1; next < poisson.requests.size(); ++next)
    shorter += poisson.requests[next].start - poisson.requests[next - 1].start < 0.01 ? 1 : 0;
  CHECK(shorter / 4095 == near(0.632, 0.05));
  CHECK(seconds_of(poisson.result) == near(40.96, 0.05));
}

TEST_CASE("fio: none of its options is taken for a slip") {
  Scratch scratch;
  std::istringstream lines(scratch.shell("fio --cmdhelp=all").out);
  int options = 0;
  for (std::string line, name; std::getline(lines, line); ++options) {
    std::istringstream(line.substr(0, line.find(':'))) >> name;
    const bool is_known = std::any_of(job_options().begin(), job_options().end(),
                                      [&name](const JobOption& option) {
                                        return name == option.name || name == option.alias;
                                      }) ||
                          is_harmless_option(name) || unsimulated_effect(name) != nullptr;
    CAPTURE(name);
    CHECK((is_known || name == "kb_base" || name.rfind("filename", 0) == 0));
  }
  CHECK(options > 150);
}

TEST_CASE("fio: a job without a size goes over the whole device, at the default engine's depth") {
  Scratch scratch;
  const LoggedRun run(scratch,
                      {"--workload", "io", "--input",
                       scratch.write("job.fio", "[j]\ndirect=1\nbs=64k\niodepth=8\n")},
                      {"ssd.blocks=16", "ssd.spare=0.25"});
  CHECK(run.requests.size() > 10'000);
  CHECK(run.requests.back().address == (run.requests.size() - 1) * 65536);
  CHECK(run.depth() == 1);
}

}  // namespace nearside::test
