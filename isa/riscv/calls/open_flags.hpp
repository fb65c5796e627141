#pragma once

#include <cstdint>

#include "isa/riscv/environment.hpp"

namespace nearside::riscv {

/// Linux's O_ flags on RISC-V.
namespace open_flag {
inline constexpr std::uint32_t write_only = 01;
inline constexpr std::uint32_t read_write = 02;
inline constexpr std::uint32_t create = 0100;
inline constexpr std::uint32_t exclusive = 0200;
inline constexpr std::uint32_t truncate = 01000;
inline constexpr std::uint32_t append = 02000;
inline constexpr std::uint32_t non_blocking = 04000;
inline constexpr std::uint32_t data_sync = 010000;
inline constexpr std::uint32_t direct = 040000;
inline constexpr std::uint32_t directory = 0200000;
inline constexpr std::uint32_t no_access_time = 01000000;
/// O_SYNC is this with `data_sync`.
inline constexpr std::uint32_t full_sync = 04000000;
inline constexpr std::uint32_t unnamed = 020000000;

/// Those that F_SETFL can change, and those that an open file keeps.
inline constexpr std::uint32_t settable = append | non_blocking | direct | no_access_time;
inline constexpr std::uint32_t status = settable | data_sync | full_sync;
}  // namespace open_flag

/// As in a directory's entry, and in the top four bits of a file's mode.
constexpr std::uint32_t type_code(File::Type type) {
  if (type == File::Type::pipe) return 1;
  return type == File::Type::directory ? 4 : 8;
}

}  // namespace nearside::riscv
