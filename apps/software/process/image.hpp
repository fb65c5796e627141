#pragma once

#include <cstdint>
#include <memory>

#include "isa/riscv/executable.hpp"

namespace nearside::guest {

/// An executable, with what the guest headers have recorded in it.
struct Image {
  enum class Kind : std::uint8_t {
    plain,   ///< All of it runs where it is placed.
    active,  ///< It starts on the host, and sends requests.
    kernel,  ///< The simulator calls its functions on chunks of the input.
  };

  /// The fields of NearsideKernel. A function that it lacks is 0.
  struct Kernel {
    std::uint64_t record_size = 0;
    std::uint64_t result_size = 0;
    riscv::Address setup = 0;
    riscv::Address process = 0;
    riscv::Address merge = 0;
    riscv::Address report = 0;
    riscv::Address flush = 0;
  };

  /// Throws InputError if what is recorded is damaged, or from a later version.
  explicit Image(riscv::Executable loaded);

  std::shared_ptr<const riscv::Executable> executable;
  Kind kind = Kind::plain;
  riscv::Address main = 0;
  riscv::Address exit = 0;
  Kernel kernel;
};

}  // namespace nearside::guest
