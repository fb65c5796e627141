#pragma once

#include <utility>

#include "isa/script/script.hpp"
#include "platform/api/program.hpp"

namespace nearside::script {

/// Walks a script's tree and makes its calls on a Context.
class Interpreter : public Program {
 public:
  Interpreter(Script script, Bytes page_size) : script_(std::move(script)), page_size_(page_size) {}

  void run(Context& context) override;
  [[nodiscard]] std::vector<std::string> phases() const override { return script_.phases; }
  [[nodiscard]] double planned_pages() const override;

 private:
  Script script_;
  Bytes page_size_;
};

}  // namespace nearside::script
