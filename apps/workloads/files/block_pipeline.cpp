#include "apps/workloads/files/block_pipeline.hpp"

#include <vector>

namespace nearside {

void BlockPipeline::run(Context& context) const {
  for (std::uint64_t round = 0; blocks > 0 && round < blocks + lead + 2; ++round) {
    std::vector<Context::Task> steps;
    const auto add = [&](const Step& step, std::uint64_t delay) {
      if (round < delay || round - delay >= blocks) return;
      steps.emplace_back([&step, block = round - delay](Context& own) { step(own, block); });
    };
    add(read, 0);
    add(compute, lead + 1);
    add(write, lead + 2);
    context.parallel(steps);
  }
}

}  // namespace nearside
