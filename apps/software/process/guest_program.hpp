#pragma once

#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "apps/software/process/session.hpp"
#include "platform/api/program.hpp"

namespace nearside::guest {

/// Makes a run's answer. Throws SimulationError if there is none.
using Interpretation = std::function<std::unique_ptr<Answer>(const Outcome&)>;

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
