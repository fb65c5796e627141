#pragma once

#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "apps/execution/guest_spec.hpp"
#include "apps/execution/image.hpp"
#include "apps/os/file_system.hpp"
#include "isa/riscv/timing.hpp"
#include "platform/api/program.hpp"

namespace nearside::guest {

/// A new model of one core.
struct Core {
  Frequency clock;
  std::unique_ptr<riscv::Timing> timing;
};

/// The runner supplies this, because programs do not see the models.
using CoreSource = std::function<Core(Placement)>;

/// A compiled program with all that it is given, whatever the placement.
struct Launch {
  Launch(Image program, std::vector<std::string> words)
      : image(std::move(program)), arguments(std::move(words)) {}

  Image image;
  std::vector<std::string> arguments;  ///< The first is its name.
  std::vector<os::GivenFile> files;
  std::string standard_input;  ///< The path of one of the files, or empty.
  /// The path that --output has, so that a program can write a file there.
  std::string output_path;
  /// Unless the spec gives one.
  std::uint64_t instruction_limit = std::numeric_limits<std::uint64_t>::max();
  GuestSpec spec;
  CoreSource cores;
  std::uint64_t seed = 0;
};

/// What the programs of a run have left behind.
struct Outcome {
  int exit_code = 0;
  std::string printed;
  std::map<std::string, const std::string*> files;  ///< Those that were written, by path.
};

/// Makes a run's answer. Throws SimulationError if there is none.
using Interpretation = std::function<std::unique_ptr<Answer>(const Outcome&)>;

/// What one process has used.
struct Usage {
  riscv::CoreCounts counts;
  Bytes most_memory;
  Bytes swapped_in;
  Bytes swapped_out;
};

/// What all the processes of one run share.
class Session {
 public:
  /// Throws InputError if the files cannot be placed. The launch must outlive it.
  Session(const Launch& launch, Machine machine);

  [[nodiscard]] const Launch& launch() const { return launch_; }
  [[nodiscard]] const Machine& machine() const { return machine_; }
  os::Allowance& allowance() { return allowance_; }
  os::FileSystem& files() { return files_; }
  Outcome& outcome() { return outcome_; }

  /// A warning that is given once in a run.
  void warn_once(const std::string& message);

  /// For a process that has ended.
  void add_usage(Placement placement, const Usage& usage);
  [[nodiscard]] std::vector<CoreFigures> figures() const;

 private:
  const Launch& launch_;
  Machine machine_;
  os::Allowance allowance_;
  os::FileSystem files_;
  Outcome outcome_;
  std::set<std::string> warnings_;
  std::map<Placement, std::vector<Usage>> usages_;
};

/// A Program that runs a launch, and answers with what that leaves.
class GuestProgram : public Program {
 public:
  GuestProgram(const Launch& launch, const Machine& machine, Interpretation interpret)
      : session_(launch, machine), interpret_(std::move(interpret)) {}

  void run(Context& host) final;
  [[nodiscard]] bool uses_one_node() const final {
    return session_.launch().image.kind == Image::Kind::plain;
  }
  [[nodiscard]] const Answer* answer() const final { return answer_.get(); }
  [[nodiscard]] std::vector<CoreFigures> cores() const final { return session_.figures(); }

 protected:
  Session& session() { return session_; }

 private:
  /// Returns the exit code.
  virtual int execute(Context& host) = 0;

  Session session_;
  Interpretation interpret_;
  std::unique_ptr<Answer> answer_;
};

}  // namespace nearside::guest
