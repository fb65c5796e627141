#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "isa/riscv/environment.hpp"

namespace nearside::riscv {

/// What a descriptor shares with its duplicates.
struct OpenFile {
  /// Null until it is first used, for a standard file and in a copy of a process.
  std::shared_ptr<File> file;
  std::string path;
  std::optional<int> standard_descriptor;
  bool reads = false;
  bool writes = false;
  std::uint32_t flags = 0;     ///< Those of open_flag::status.
  std::uint64_t position = 0;  ///< In a directory, it counts entries.
};

/// A process's table of open files. A bad descriptor throws a CallError.
class Descriptors {
 public:
  static constexpr std::uint32_t most = 1024;

  /// With the three standard files.
  explicit Descriptors(Environment& environment);
  Descriptors(const Descriptors& original, Environment& environment);

  /// With its `file` in place.
  OpenFile& at(std::uint64_t descriptor);
  [[nodiscard]] std::uint32_t lowest_free(std::uint32_t from = 0) const;
  /// These two close what `descriptor` was before.
  void set(std::uint32_t descriptor, std::shared_ptr<OpenFile> file);
  void duplicate(std::uint64_t original, std::uint32_t descriptor);
  void close(std::uint64_t descriptor);
  void close_all();

 private:
  [[nodiscard]] const std::shared_ptr<OpenFile>& entry(std::uint64_t descriptor) const;

  Environment& environment_;
  std::vector<std::shared_ptr<OpenFile>> table_;
};

}  // namespace nearside::riscv
