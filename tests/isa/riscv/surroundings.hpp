#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "isa/riscv/process.hpp"

// What a process needs around it, all in memory: nothing here reaches a real file.
namespace nearside::test {

using riscv::Address;
using riscv::CallError;
using riscv::Errno;
using riscv::Stop;

class MemoryFile : public riscv::File {
 public:
  explicit MemoryFile(Type type) : type_(type) {}

  std::string content;
  std::map<std::string, std::shared_ptr<MemoryFile>> children;
  int closings = 0;

  [[nodiscard]] Type type() const override { return type_; }
  [[nodiscard]] std::uint64_t inode() const override { return 7; }
  [[nodiscard]] std::uint64_t size() const override { return content.size(); }
  std::string read(std::uint64_t offset, std::uint64_t size) override {
    return offset < content.size() ? content.substr(offset, size) : "";
  }
  void write(std::uint64_t offset, std::string_view bytes) override {
    if (type_ == Type::pipe) offset = content.size();
    resize(std::max<std::uint64_t>(content.size(), offset + bytes.size()));
    content.replace(offset, bytes.size(), bytes);
  }
  void resize(std::uint64_t size) override {
    if (size > (1U << 24U)) throw CallError{Errno::enospc};
    content.resize(size);
  }
  void close() override { ++closings; }
  [[nodiscard]] std::vector<Entry> entries() const override {
    std::vector<Entry> all;
    all.reserve(children.size());
    for (const auto& [name, file] : children) all.push_back({name, file->type(), file->inode()});
    return all;
  }

 private:
  Type type_;
};

class MemoryEnvironment : public riscv::Environment {
 public:
  using Type = riscv::File::Type;

  std::shared_ptr<MemoryFile> root = std::make_shared<MemoryFile>(Type::directory);
  std::shared_ptr<MemoryFile> console = std::make_shared<MemoryFile>(Type::pipe);
  Instant time;
  std::vector<std::uint64_t> unknown_calls;

  std::shared_ptr<riscv::File> standard_file(int /*descriptor*/) override { return console; }
  std::shared_ptr<riscv::File> open(const std::string& path, riscv::OpenMode mode) override {
    if (mode.creates && directory_of(path).count(name_of(path)) == 0) {
      directory_of(path)[name_of(path)] = std::make_shared<MemoryFile>(Type::regular);
    } else if (mode.must_be_new) {
      throw CallError{Errno::eexist};
    }
    if (mode.truncates) find(path)->content.clear();
    return find(path);
  }
  void remove(const std::string& path) override {
    if (!find(path)->children.empty()) throw CallError{Errno::enotempty};
    directory_of(path).erase(name_of(path));
  }
  void rename(const std::string& from, const std::string& to) override {
    directory_of(to)[name_of(to)] = find(from);
    directory_of(from).erase(name_of(from));
  }
  void make_directory(const std::string& path) override {
    if (!directory_of(path)
             .emplace(name_of(path), std::make_shared<MemoryFile>(Type::directory))
             .second)
      throw CallError{Errno::eexist};
  }
  Instant now() override { return time; }
  void sleep(Duration duration) override { time += duration; }
  /// The first adds its arguments, and the second throws.
  std::optional<std::int64_t> serve(std::uint64_t number,
                                    const std::array<std::uint64_t, 6>& arguments) override {
    if (number == riscv::first_own_call + 1) throw std::range_error("from the environment");
    if (number != riscv::first_own_call) return std::nullopt;
    return arguments[0] + arguments[5];
  }
  void note_unknown_call(std::uint64_t number) override { unknown_calls.push_back(number); }

 private:
  static std::string name_of(const std::string& path) { return path.substr(path.rfind('/') + 1); }
  std::map<std::string, std::shared_ptr<MemoryFile>>& directory_of(const std::string& path) {
    return find(path.substr(0, path.rfind('/')))->children;
  }
  std::shared_ptr<MemoryFile> find(const std::string& path) {
    if (path.size() <= 1) return root;
    if (directory_of(path).count(name_of(path)) == 0) throw CallError{Errno::enoent};
    return directory_of(path).at(name_of(path));
  }
};

/// Every instruction takes two cycles.
class RecordingTiming : public riscv::Timing {
 public:
  explicit RecordingTiming(bool follows = false) : follows_(follows) {}

  std::vector<riscv::Retired> retired;
  PerOperation tallied;
  std::uint64_t overwritten_bytes = 0;

  [[nodiscard]] bool follows_instructions() const override { return follows_; }
  void retire(const riscv::Retired* first, std::size_t count) override {
    retired.insert(retired.end(), first, first + count);
  }
  void tally(const PerOperation& instructions) override {
    for (const Operation kind : PerOperation::kinds) tallied[kind] += instructions[kind];
  }
  void overwritten(Address /*address*/, std::uint64_t size) override { overwritten_bytes += size; }
  [[nodiscard]] riscv::CoreCounts counts() const override {
    riscv::CoreCounts counts;
    counts.instructions = retired.size();
    for (const Operation kind : PerOperation::kinds)
      counts.instructions += static_cast<std::uint64_t>(tallied[kind]);
    counts.cycles = 2.0 * static_cast<double>(counts.instructions);
    return counts;
  }

 private:
  bool follows_;
};

}  // namespace nearside::test
