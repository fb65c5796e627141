#include "models/compute/timing.hpp"

#include "models/compute/pipeline/pipeline.hpp"

namespace nearside {
namespace {

/// Each instruction takes the cycles of its kind of operation, whatever surrounds it.
class FixedTiming : public riscv::Timing {
 public:
  explicit FixedTiming(const PerOperation& cycles) : cycles_(cycles) {}

  [[nodiscard]] bool follows_instructions() const override { return false; }

  void tally(const PerOperation& instructions) override {
    for (const Operation kind : PerOperation::kinds) instructions_[kind] += instructions[kind];
  }

  // Without caches to say more, what a device has brought is taken to be read once.
  void overwritten(riscv::Address /*first*/, std::uint64_t size) override {
    traffic_ += Bytes(size);
  }

  [[nodiscard]] riscv::CoreCounts counts() const override {
    riscv::CoreCounts counts;
    counts.memory_traffic = traffic_;
    for (const Operation kind : PerOperation::kinds) {
      counts.instructions += static_cast<std::uint64_t>(instructions_[kind]);
      counts.cycles += instructions_[kind] * cycles_[kind];
    }
    return counts;
  }

 private:
  PerOperation cycles_;
  PerOperation instructions_;
  Bytes traffic_;
};

}  // namespace

std::unique_ptr<riscv::Timing> make_timing(const ProcessorSpec& processor) {
  if (processor.timing == TimingModel::pipeline)
    return std::make_unique<pipeline::Pipeline>(processor.pipeline);
  return std::make_unique<FixedTiming>(processor.cycles);
}

}  // namespace nearside
