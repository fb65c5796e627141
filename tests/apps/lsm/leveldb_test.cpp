// The stock preset against the LevelDB library.

#include <fmt/ranges.h>
#include <leveldb/db.h>
#include <leveldb/env.h>

#include <deque>
#include <memory>
#include <numeric>

#include "platform/core/permutation.hpp"
#include "tests/apps/lsm/store_bench.hpp"

namespace nearside::test {
namespace {

struct FillResult {
  std::uint64_t log_bytes = 0;
  std::uint64_t table_bytes = 0;
  std::vector<std::uint64_t> files;  ///< By level.
};

class CountedFile : public leveldb::WritableFile {
 public:
  CountedFile(leveldb::WritableFile* file, std::uint64_t& bytes) : file_(file), bytes_(bytes) {}

  leveldb::Status Append(const leveldb::Slice& data) override {
    bytes_ += data.size();
    return file_->Append(data);
  }
  leveldb::Status Close() override { return file_->Close(); }
  leveldb::Status Flush() override { return leveldb::Status::OK(); }
  leveldb::Status Sync() override { return file_->Flush(); }

 private:
  std::unique_ptr<leveldb::WritableFile> file_;
  std::uint64_t& bytes_;
};

/// Counts what is written, and holds compaction back until it is asked for. The library's result
/// would otherwise depend on how its threads race on this machine.
class WatchedEnv : public leveldb::EnvWrapper {
 public:
  explicit WatchedEnv(FillResult& result) : EnvWrapper(Default()), result_(result) {}

  leveldb::Status NewWritableFile(const std::string& name, leveldb::WritableFile** file) override {
    leveldb::Status status = target()->NewWritableFile(name, file);
    const std::string kind = std::filesystem::path(name).extension();
    if (status.ok() && (kind == ".log" || kind == ".ldb")) {
      *file = std::make_unique<CountedFile>(
                  *file, kind == ".log" ? result_.log_bytes : result_.table_bytes)
                  .release();
    }
    return status;
  }
  void Schedule(void (*work)(void*), void* argument) override { due_.emplace_back(work, argument); }

  void settle() {
    for (; !due_.empty(); due_.pop_front()) due_.front().first(due_.front().second);
  }

 private:
  FillResult& result_;
  std::deque<std::pair<void (*)(void*), void*>> due_;
};

FillResult fill_library(const std::vector<std::uint64_t>& numbers, Bytes value_size) {
  const Scratch scratch;
  FillResult result;
  WatchedEnv env(result);
  leveldb::Options options;
  options.env = &env;
  options.create_if_missing = true;
  options.compression = leveldb::kNoCompression;
  leveldb::DB* opened = nullptr;
  REQUIRE(leveldb::DB::Open(options, scratch.path("db"), &opened).ok());
  const std::unique_ptr<leveldb::DB> db(opened);
  const std::string value(value_size.value(), 'v');
  bool all_stored = true;
  for (const std::uint64_t number : numbers) {
    all_stored = db->Put({}, numbered_key(number).bytes(), value).ok() && all_stored;
    env.settle();
  }
  CHECK(all_stored);
  for (std::string files;
       db->GetProperty(fmt::format("leveldb.num-files-at-level{}", result.files.size()), &files);) {
    result.files.push_back(std::stoull(files));
  }
  return result;
}

FillResult fill_model(const std::vector<std::uint64_t>& numbers, Bytes value_size) {
  StoreBench bench;
  const lsm::StoreSpec spec = store_spec();
  lsm::Store store(spec, bench.machine, {});
  bench.runtime.run([&](Context& host) {
    for (const std::uint64_t number : numbers) {
      store.put(host, numbered_key(number), {value_size}, kv::WriteMode::write_back);
      store.settle(host);
    }
    store.close(host);
  });
  FillResult result{store.counts().log_bytes.value(), store.counts().table_bytes.value(), {}};
  for (const lsm::LevelSize& level : store.levels()) result.files.push_back(level.files);
  return result;
}

void compare_fills(bool is_random, std::uint64_t count, Bytes value_size) {
  Random random(1);
  const Permutation order(count, random);
  std::vector<std::uint64_t> numbers(count);
  for (std::uint64_t index = 0; index < count; ++index)
    numbers[index] = is_random ? order.at(index) : index;
  const FillResult real = fill_library(numbers, value_size);
  const FillResult model = fill_model(numbers, value_size);
  fmt::print("log {} and {}, tables {} and {}, files {} and {}\n", real.log_bytes, model.log_bytes,
             real.table_bytes, model.table_bytes, fmt::join(real.files, " "),
             fmt::join(model.files, " "));
  const auto ratio = [](std::uint64_t ours, std::uint64_t theirs) {
    return ours == theirs ? 1 : static_cast<double>(ours) / static_cast<double>(theirs);
  };
  CHECK(ratio(model.log_bytes, real.log_bytes) == near(1, 0.01));
  CHECK(ratio(model.table_bytes, real.table_bytes) == near(1, 0.02));
  REQUIRE(model.files.size() == real.files.size());
  CHECK(real.files[3] > 0);
  for (std::size_t level = 0; level < real.files.size(); ++level) {
    INFO("level " << level);
    CHECK(ratio(model.files[level], real.files[level]) == near(1, 0.1));
  }
}

}  // namespace

TEST_CASE("leveldb: a sequential fill of 100 B values writes what the library does") {
  compare_fills(false, 1'500'000, Bytes(100));
}

TEST_CASE("leveldb: a random fill of 100 B values writes what the library does") {
  compare_fills(true, 1'500'000, Bytes(100));
}

TEST_CASE("leveldb: a sequential fill of 100 KB values writes what the library does") {
  compare_fills(false, 3000, Bytes(100'000));
}

TEST_CASE("leveldb: a random fill of 100 KB values writes what the library does") {
  compare_fills(true, 3000, Bytes(100'000));
}

}  // namespace nearside::test
