#include "models/compute/pipeline/branch_predictor.hpp"

namespace nearside::pipeline {

BranchPredictor::BranchPredictor(const BranchSpec& spec)
    : counters_(spec.counters, weakly_not_taken),
      counter_mask_(spec.counters - 1),
      targets_(spec.btb_entries, spec.btb_ways),
      returns_(spec.return_stack) {}

[[gnu::noinline]] bool BranchPredictor::predicts_jump(const riscv::Retired& jump) {
  using riscv::Kind;
  if (jump.kind == Kind::function_return) return counted(predicts_return(jump));
  if (jump.kind == Kind::call || jump.kind == Kind::indirect_call) note_call(jump);
  return counted(predicts_target(jump));
}

bool BranchPredictor::predicts_return(const riscv::Retired& transfer) {
  if (returns_.empty()) return predicts_target(transfer);
  const riscv::Address expected = returns_[top_];
  top_ = (top_ == 0 ? returns_.size() : top_) - 1;
  return expected == transfer.address;
}

void BranchPredictor::note_call(const riscv::Retired& call) {
  if (returns_.empty()) return;
  top_ = top_ + 1 == returns_.size() ? 0 : top_ + 1;
  returns_[top_] = call.pc + call.length;
}

}  // namespace nearside::pipeline
