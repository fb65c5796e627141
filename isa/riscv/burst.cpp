#include "isa/riscv/burst.hpp"

#include <type_traits>

#include "isa/riscv/bits.hpp"
#include "isa/riscv/float_unit.hpp"
#include "isa/riscv/hints.hpp"

namespace nearside::riscv {
namespace {

using I32 = std::int32_t;
using I64 = std::int64_t;
using U32 = std::uint32_t;
using U64 = std::uint64_t;

constexpr Instruction not_yet_fetched;

template <class Integer>
U64 extended(Integer value) {
  return sizeof value == 4 ? as_word(static_cast<U64>(value)) : static_cast<U64>(value);
}

/// Neither of these traps: dividing by zero and overflowing have results of their own.
template <class Integer>
U64 divided(U64 a, U64 b) {
  const auto divisor = static_cast<Integer>(b);
  if (divisor == 0) return ~U64{0};
  if (std::is_signed_v<Integer> && divisor == Integer(-1)) return extended(Integer(0 - a));
  return extended(static_cast<Integer>(a) / divisor);
}

template <class Integer>
U64 left_over(U64 a, U64 b) {
  const auto divisor = static_cast<Integer>(b);
  if (divisor == 0) return extended(static_cast<Integer>(a));
  if (std::is_signed_v<Integer> && divisor == Integer(-1)) return 0;
  return extended(static_cast<Integer>(a) % divisor);
}

template <class Wide>
U64 upper_half(Wide product) {
  return static_cast<U64>(product >> 64U);
}

/// Everything is inlined into `run`, so that the members live in the host's registers.
template <bool Records>
class Stepper {
 public:
  [[gnu::flatten, gnu::noinline]] static void run(Burst& burst, Hart& hart, Memory& memory) {
    Stepper stepper(burst, hart, memory);
    U32 budget = burst.budget;
    while (mostly(budget != 0 && stepper.step())) --budget;
    burst.next = stepper.next_;
    burst.budget = budget;
    burst.weights = stepper.weights_;
    hart.pc = stepper.pc_;
  }

 private:
  Stepper(const Burst& burst, Hart& hart, Memory& memory)
      : hart_(hart),
        memory_(memory),
        page_(burst.page),
        next_(burst.next),
        record_(burst.record),
        pc_(hart.pc) {}

  /// Runs the next instruction, or changes nothing and returns false.
  bool step() {
    // With moves and constants this is the commonest by far, and a test is cheaper than the table.
    if (next_->op == Op::add) return set(a() + b());
    // clang-format off
    switch (next_->op) {
      case Op::sub: return set(a() - rs2());
      case Op::sll: return set(a() << (b() % 64));
      case Op::slt: return set(I64(a()) < I64(b()) ? 1 : 0);
      case Op::sltu: return set(a() < b() ? 1 : 0);
      case Op::bit_xor: return set(a() ^ b());
      case Op::srl: return set(a() >> (b() % 64));
      case Op::sra: return set(I64(a()) >> (b() % 64));
      case Op::bit_or: return set(a() | b());
      case Op::bit_and: return set(a() & b());
      case Op::auipc: return set(pc_ + immediate());
      case Op::addw: return set(as_word(a() + b()));
      case Op::subw: return set(as_word(a() - rs2()));
      case Op::sllw: return set(as_word(a() << (b() % 32)));
      case Op::srlw: return set(as_word(U32(a()) >> (b() % 32)));
      case Op::sraw: return set(I64(as_word(a())) >> (b() % 32));

      case Op::mul: return set(a() * rs2());
      case Op::mulh: return set(upper_half(Int128{I64(a())} * I64(rs2())));
      case Op::mulhsu: return set(upper_half(Int128{I64(a())} * Int128{rs2()}));
      case Op::mulhu: return set(upper_half(Uint128{a()} * rs2()));
      case Op::div: return set(divided<I64>(a(), rs2()));
      case Op::divu: return set(divided<U64>(a(), rs2()));
      case Op::rem: return set(left_over<I64>(a(), rs2()));
      case Op::remu: return set(left_over<U64>(a(), rs2()));
      case Op::mulw: return set(as_word(a() * rs2()));
      case Op::divw: return set(divided<I32>(a(), rs2()));
      case Op::divuw: return set(divided<U32>(a(), rs2()));
      case Op::remw: return set(left_over<I32>(a(), rs2()));
      case Op::remuw: return set(left_over<U32>(a(), rs2()));

      case Op::lb: return load<std::int8_t>();
      case Op::lh: return load<std::int16_t>();
      case Op::lw: return load<I32>();
      case Op::ld: return load<U64>();
      case Op::lbu: return load<std::uint8_t>();
      case Op::lhu: return load<std::uint16_t>();
      case Op::lwu: return load<U32>();
      case Op::flw: return load<U32>(nan_box);
      case Op::sb: return store<std::uint8_t>();
      case Op::sh: return store<std::uint16_t>();
      case Op::sw: return store<U32>();
      case Op::sd: return store<U64>();

      case Op::beq: return branch(a() == rs2());
      case Op::bne: return branch(a() != rs2());
      case Op::blt: return branch(I64(a()) < I64(rs2()));
      case Op::bge: return branch(I64(a()) >= I64(rs2()));
      case Op::bltu: return branch(a() < rs2());
      case Op::bgeu: return branch(a() >= rs2());
      case Op::jal: return link_and_jump(pc_ + immediate());
      case Op::jalr: return link_and_jump((a() + immediate()) & ~U64{1});

      case Op::float_single: return execute_single(hart_, *next_) && go_on();
      case Op::float_double: return execute_double(hart_, *next_) && go_on();
      // There is one hart, and Memory keeps decoded code up to date.
      case Op::fence: return go_on();
      default: return false;
    }
    // clang-format on
  }

  [[nodiscard]] U64 immediate() const { return static_cast<U64>(next_->immediate); }
  [[nodiscard]] U64 rs2() const { return hart_.registers[next_->operands[1]]; }
  [[nodiscard]] U64 a() const { return hart_.registers[next_->operands[0]]; }
  [[nodiscard]] U64 b() const { return rs2() + immediate(); }

  void retire([[maybe_unused]] Address address) {
    if constexpr (Records) {
      record_in(*record_++, *next_, pc_, address);
    } else {
      weights_ += next_->weight;
    }
  }

  bool go_on(Address address = 0) {
    const U64 length = next_->length;
    retire(address);
    pc_ += length;
    // In bytes, which saves the shifts that counting in slots would put on the critical path.
    next_ = reinterpret_cast<const Instruction*>(reinterpret_cast<const char*>(next_) +
                                                 (length * (sizeof(Instruction) / 2)));
    return true;
  }

  bool set(U64 value, Address address = 0) {
    hart_.registers[next_->result] = value;
    return go_on(address);
  }

  template <class Value>
  bool load(U64 upper_bits = 0) {
    const Address address = a() + immediate();
    Value value = 0;
    return memory_.try_load(address, value) && set(static_cast<U64>(value) | upper_bits, address);
  }

  template <class Value>
  bool store() {
    const Address address = a() + immediate();
    return memory_.try_store(address, static_cast<Value>(rs2())) && go_on(address);
  }

  bool jump(Address target) {
    retire(target);
    const bool leaves_page = page_of(target) != page_of(pc_);
    pc_ = target;
    if (rarely(leaves_page)) {
      page_ = memory_.try_code_at(target);
      if (page_ == nullptr) {
        next_ = &not_yet_fetched;
        return true;
      }
    }
    next_ = &(*page_)[slot_of(target)];
    return true;
  }

  bool branch(bool is_taken) {
    return is_taken ? jump(pc_ + immediate()) : go_on(pc_ + next_->length);
  }

  bool link_and_jump(Address target) {
    hart_.registers[next_->result] = pc_ + next_->length;
    return jump(target);
  }

  Hart& hart_;
  Memory& memory_;
  const CodePage* page_;
  const Instruction* next_;
  Retired* record_;
  Address pc_;
  U32 weights_ = 0;
};

}  // namespace

void run_burst(Burst& burst, Hart& hart, Memory& memory) {
  if (burst.record != nullptr) {
    Stepper<true>::run(burst, hart, memory);
  } else {
    Stepper<false>::run(burst, hart, memory);
  }
}

}  // namespace nearside::riscv
