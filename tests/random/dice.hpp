#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <vector>

#include "platform/core/random.hpp"

namespace nearside::test {

using Count = std::uint64_t;

/// Roll at most once among a call's arguments, or in braces: compilers evaluate the others in
/// different orders, and a seed must give the same case with all of them.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : random_(seed) {}

  Count between(Count least, Count most) { return least + random_.below(most - least + 1); }
  bool one_in(Count chances) { return random_.below(chances) == 0; }

  template <class Value>
  Value among(const std::vector<Value>& values) {
    return values.at(random_.below(values.size()));
  }
  std::string word(std::initializer_list<const char*> words) { return among<const char*>(words); }

 private:
  Random random_;
};

}  // namespace nearside::test
