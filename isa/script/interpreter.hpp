#pragma once

#include <utility>

#include "isa/script/script.hpp"
#include "platform/api/program.hpp"

namespace nearside::script {

/// Walks a script's tree and makes its calls on a Context.
class Interpreter : public Program {
 public:
  Interpreter(Script script, const Machine& machine, std::uint64_t seed)
      : script_(std::move(script)),
        page_size_(machine.page_size),
        placer_(machine.capacity, seed) {}

  void run(Context& context) override;
  [[nodiscard]] std::vector<std::string> phases() const override { return script_.phases; }
  [[nodiscard]] double planned_pages() const override;

 private:
  Script script_;
  Bytes page_size_;
  RequestPlacer placer_;
};

}  // namespace nearside::script
