#pragma once

#include <cstdint>
#include <functional>

#include "models/builder/system_config.hpp"
#include "models/compute/timing.hpp"
#include "tests/support/support.hpp"

namespace nearside::test {

using riscv::CoreCounts;
using riscv::Kind;
using riscv::Retired;

/// Gives the instruction at each place of an endless stream.
using InstructionSource = std::function<Retired(std::uint64_t place)>;

constexpr riscv::Address code_start = 0x10000;
constexpr riscv::Address data_start = 0x4000'0000;

/// Register 0 is no operand. All are at one pc, which keeps the instruction cache out of it.
inline Retired operation(Kind kind, std::uint8_t result = 1, std::uint8_t operand = 0) {
  return {code_start, 0, kind, 4, result, {operand, 0, 0}, 0};
}

inline Retired load_of(std::uint64_t offset, std::uint8_t address_register = 0) {
  return {code_start, data_start + offset, Kind::load, 4, 1, {address_register, 0, 0}, 8};
}

inline Retired store_to(std::uint64_t offset, std::uint8_t value_register = 0) {
  return {code_start, data_start + offset, Kind::store, 4, riscv::no_result, {0, value_register, 0},
          8};
}

inline Retired transfer(Kind kind, std::uint64_t from, std::uint64_t to) {
  return {code_start + from, code_start + to, kind, 4, riscv::no_result, {}, 0};
}

inline InstructionSource repeat(std::vector<Retired> body) {
  return [body = std::move(body)](std::uint64_t place) { return body[place % body.size()]; };
}

/// A processor of the midas preset, with `settings` for keys of its own group.
inline ProcessorSpec processor_with(const Arguments& settings,
                                    Placement placement = Placement::drive) {
  const SystemSpec midas = load_system("midas");
  Arguments assignments;
  for (const PlacedProcessor& processor : midas.processors()) {
    if (processor.placement != placement) continue;
    for (const std::string& setting : settings) assignments.push_back(processor.prefix + setting);
  }
  return load_system("midas", assignments).processor_at(placement);
}

/// The timing of such a processor, fed with made-up instructions.
class CoreBench {
 public:
  explicit CoreBench(const Arguments& settings = {}, Placement placement = Placement::drive)
      : timing(make_timing(processor_with(settings, placement))) {}

  /// Retires the next instructions of the stream, and returns the counts since the start.
  CoreCounts run(const InstructionSource& source, std::uint64_t count) {
    for (const std::uint64_t end = place_ + count; place_ < end; ++place_) {
      const Retired instruction = source(place_);
      timing->retire(&instruction, 1);
    }
    return timing->counts();
  }

  /// Once as many instructions have filled the caches, the predictor and the queues.
  double cycles_each(const InstructionSource& source) {
    const double warm = run(source, measured).cycles;
    return (run(source, measured).cycles - warm) / measured;
  }

  /// The same for the share of transfers of control that are mispredicted.
  double mispredicted(const InstructionSource& source) {
    const riscv::Attempts warm = run(source, measured).branches;
    const riscv::Attempts all = run(source, measured).branches;
    return static_cast<double>(all.misses - warm.misses) /
           static_cast<double>(all.count - warm.count);
  }

  std::unique_ptr<riscv::Timing> timing;

 private:
  /// A multiple of every width and period in the tests, so that their averages are exact.
  static constexpr std::uint64_t measured = std::uint64_t{128} * 9 * 5 * 7;

  std::uint64_t place_ = 0;
};

}  // namespace nearside::test
