#include "apps/software/pfs/file_system.hpp"

#include <algorithm>

#include "platform/core/random.hpp"
#include "platform/core/stripe_map.hpp"
#include "tests/apps/lsm/store_bench.hpp"

namespace nearside::test {
namespace {

pfs::Spec file_system_spec(const Arguments& settings) {
  Config config;
  for (const std::string& setting : settings) config.set("pfs." + setting);
  pfs::add_defaults(config);
  pfs::Spec spec;
  Parameters keys;
  keys.group("pfs", spec);
  static_cast<void>(keys.bind(config));
  return spec;
}

double figure_of(const pfs::FileSystem& files, const std::string& name) {
  const std::vector<Metric> all = files.metrics();
  const auto found = std::find_if(all.begin(), all.end(),
                                  [&name](const Metric& each) { return each.name == name; });
  REQUIRE(found != all.end());
  return found->value;
}

Span random_span(Random& random, std::uint64_t size, std::uint64_t longest) {
  const std::uint64_t begin = random.below(size);
  return {begin, std::min(size, begin + random.below(longest + 1))};
}

TEST_CASE("file system: a set of spans agrees with a flag for each byte") {
  Random random(1);
  os::SpanSet set;
  std::vector<bool> flags(300);
  const auto flagged = [&flags](Span span) {
    std::uint64_t count = 0;
    for (std::uint64_t byte = span.begin; byte < span.end; ++byte) count += flags[byte] ? 1 : 0;
    return Bytes(count);
  };
  const auto flag = [&flags](Span span, bool value) {
    for (std::uint64_t byte = span.begin; byte < span.end; ++byte) flags[byte] = value;
  };
  for (int step = 0; step < 1000; ++step) {
    const Span added = random_span(random, flags.size(), 20);
    REQUIRE(set.add(added) == added.size() - flagged(added));
    flag(added, true);
    for (const Span taken : set.take(Bytes(random.below(10)))) {
      REQUIRE(flagged({0, taken.end}) == taken.size());
      flag(taken, false);
    }
    const Span asked = random_span(random, flags.size(), 100);
    Bytes lacking;
    for (const Span gap : set.missing(asked)) {
      REQUIRE(flagged(gap) == Bytes());
      lacking += gap.size();
    }
    REQUIRE(lacking == asked.size() - flagged(asked));
    REQUIRE(set.size() == flagged({0, flags.size()}));
  }
}

TEST_CASE("file system: striping puts each byte where dealing them out one by one does") {
  for (const std::uint32_t objects : {1U, 3U, 8U}) {
    const StripeMap striping{objects, Bytes(5)};
    std::vector<std::uint64_t> dealt(objects);
    for (std::uint64_t offset = 0; offset < 100; ++dealt[offset++ / 5 % objects]) {
      for (std::uint32_t object = 0; object < objects; ++object)
        REQUIRE(striping.address_in(object, offset) == dealt[object]);
    }
  }
}

// A server refuses to read what was not written to it, so a lost byte would end the run.
TEST_CASE("file system: what many clients write at random can be read, through a full buffer too") {
  constexpr std::uint64_t size = 3'000'000;
  StoreBench bench({"host.count=3", "drive.count=3", "buffer.count=2"}, "oed");
  const pfs::Spec spec = file_system_spec({"stripe_size=10000B", "request_size=50000B",
                                           "buffer.stripe_size=100000B", "buffer.capacity=400KiB"});
  pfs::FileSystem files(spec, bench.machine, Placement::host);
  Random random(7);
  double written = 0;
  double read = 0;
  bench.runtime.run([&](Context& host) {
    for (const pfs::Purpose purpose : {pfs::Purpose::lasting, pfs::Purpose::intermediate}) {
      for (const pfs::Caching caching : {pfs::Caching::cached, pfs::Caching::direct}) {
        std::unique_ptr<File> file = files.create(host, Bytes(size), {purpose, caching});
        std::vector<Span> done;
        const Context::Task client = [&](Context& task) {
          task.on({Placement::host, static_cast<std::uint32_t>(random.below(3))},
                  [&](Context& own) {
                    for (int step = 0; step < 12; ++step) {
                      const Span span = random_span(random, size, 250'000);
                      file->write(own, span);
                      done.push_back(span);
                      written += static_cast<double>(span.size().value());
                      file->read(own, done[random.below(done.size())]);
                    }
                    file->sync(own);
                  });
        };
        host.parallel(std::vector(6, client));
        const double before =
            figure_of(files, "pfs_read_bytes") + figure_of(files, "buffer_read_bytes");
        read = 0;
        for (const Span span : done) {
          file->read(host, span);
          read += static_cast<double>(span.size().value());
        }
        CHECK(figure_of(files, "pfs_read_bytes") + figure_of(files, "buffer_read_bytes") - before ==
              read);
        files.remove(host, std::move(file), {purpose, caching});
      }
    }
  });
  const double drained = figure_of(files, "buffer_drained_bytes");
  CHECK(drained > 0.5 * size);
  CHECK(figure_of(files, "buffer_stall_s") > 0);
  CHECK(figure_of(files, "pfs_written_bytes") + figure_of(files, "buffer_written_bytes") ==
        written + drained);
}

TEST_CASE("file system: to read what nobody wrote ends the run") {
  StoreBench bench({}, "oed");
  const pfs::Spec spec = file_system_spec({});
  pfs::FileSystem files(spec, bench.machine, Placement::host);
  std::unique_ptr<File> file;
  CHECK_THROWS_WITH(bench.runtime.run([&](Context& host) {
    file = files.create(host, Bytes(1'000'000), {});
    file->write(host, {0, 500'000});
    file->read(host, {499'999, 500'001});
  }),
                    Contains("nothing has written"));
}

}  // namespace
}  // namespace nearside::test
