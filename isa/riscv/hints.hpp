#pragma once

namespace nearside::riscv {

/// These tell the compiler which way to lay out straight, in code that runs for each instruction.
[[gnu::always_inline]] constexpr bool rarely(bool condition) {
  return __builtin_expect(static_cast<long>(condition), 0) != 0;
}

[[gnu::always_inline]] constexpr bool mostly(bool condition) {
  return __builtin_expect(static_cast<long>(condition), 1) != 0;
}

}  // namespace nearside::riscv
