#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "apps/execution/session.hpp"
#include "apps/os/open_files.hpp"

namespace nearside::guest {

using riscv::CallArguments;
using OwnCalls = std::function<std::optional<std::int64_t>(std::uint64_t, const CallArguments&)>;

/// The files, the output and the clock that a process has on its node. What ends the run is thrown
/// as a ValueError.
class NodeEnvironment final : public riscv::Environment {
 public:
  /// `catch_up` lets the time of the instructions so far pass, and gives the node's Context. It
  /// gives null within a kernel's function, which cannot wait.
  NodeEnvironment(Session& session, NodeId node, std::function<Context*()> catch_up)
      : session_(session), node_(node), catch_up_(std::move(catch_up)) {}

  OwnCalls own_calls;
  /// What it printed without a Context.
  std::string held_output;

  std::shared_ptr<riscv::File> standard_file(int descriptor) override;
  std::shared_ptr<riscv::File> open(const std::string& path, riscv::OpenMode mode) override;
  void remove(const std::string& path) override { files().remove(path); }
  void rename(const std::string& from, const std::string& to) override { files().rename(from, to); }
  void make_folder(const std::string& path) override { files().make_folder(path); }
  Instant now() override { return context("read the clock").now(); }
  void sleep(Duration time) override;
  std::optional<std::int64_t> serve(std::uint64_t number, const CallArguments& arguments) override;
  void note_unknown_call(std::uint64_t number) override;

 private:
  Context& context(const char* purpose);
  os::FileSystem& files();
  os::Transfer transfer();
  [[nodiscard]] bool has_own_drive() const;
  void print(std::string_view text);
  std::shared_ptr<riscv::File> open_device(const std::string& path);
  std::shared_ptr<riscv::File> open_local(const std::string& path, riscv::OpenMode mode);
  [[noreturn]] void report_missing(const std::string& path);

  Session& session_;
  NodeId node_;
  std::function<Context*()> catch_up_;
};

}  // namespace nearside::guest
