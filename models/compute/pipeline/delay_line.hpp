#pragma once

#include <cstddef>
#include <vector>

#include "models/compute/pipeline/cycle.hpp"

namespace nearside::pipeline {

/// Gives back each cycle that is put in, a fixed number of turns later. It starts with zeros.
class DelayLine {
 public:
  explicit DelayLine(std::size_t turns) : cycles_(turns), oldest_(cycles_.begin()) {}
  DelayLine(const DelayLine&) = delete;
  DelayLine& operator=(const DelayLine&) = delete;

  [[nodiscard]] Cycle oldest() const { return *oldest_; }
  void replace_oldest(Cycle newest) {
    *oldest_ = newest;
    const auto next = oldest_ + 1;
    oldest_ = next == cycles_.end() ? cycles_.begin() : next;
  }

 private:
  std::vector<Cycle> cycles_;
  std::vector<Cycle>::iterator oldest_;
};

}  // namespace nearside::pipeline
