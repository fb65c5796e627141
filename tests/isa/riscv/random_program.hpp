#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "platform/core/random.hpp"
#include "platform/text/text.hpp"
#include "tests/isa/riscv/edge_values.hpp"
#include "tests/support/support.hpp"

namespace nearside::test {

/// Instructions that are written alike. In the pattern, %m is one of the mnemonics, and:
///   %x %f     a source: an integer, or a float of the width that ends the mnemonic
///   %d %D     the integer or float result      %c %C  the same, from x8 to x15 or f8 to f15
///   %y %Y     sources from those eight         %b %s  a pointer into the data: one of them, or sp
///   %a        an aligned pointer               %r     a rounding mode
///   %<L,H,S>  a number from L to H, times S
struct Form {
  std::string_view mnemonics;
  std::string_view pattern;
};

// clang-format off
inline const std::vector<Form> integer_forms{
    {"add sub sll slt sltu xor srl sra or and addw subw sllw srlw sraw mul mulh mulhsu mulhu div "
     "divu rem remu mulw divw divuw remw remuw", "%m %d, %x, %x"},
    {"addi slti sltiu xori ori andi addiw", "%m %d, %x, %<-2048,2047,1>"},
    {"slli srli srai", "%m %d, %x, %<0,63,1>"},
    {"slliw srliw sraiw", "%m %d, %x, %<0,31,1>"},
    {"lui auipc", "%m %d, %<0,1048575,1>"},
    {"lb lh lw ld lbu lhu lwu", "%m %d, %<-2048,2047,1>(%b)"},
    {"lh lw ld lhu lwu", "%m %d, %<-8,8,1>(%b)"},
    {"sb sh sw sd", "%m %x, %<-2048,2047,1>(%b)"},
    {"sh sw sd", "%m %x, %<-8,8,1>(%b)"},
    {"amoswap.w amoadd.w amoxor.w amoand.w amoor.w amomin.w amomax.w amominu.w amomaxu.w "
     "amoswap.d amoadd.d amoxor.d amoand.d amoor.d amomin.d amomax.d amominu.d amomaxu.d",
     "%m %d, %x, (%a)"},
    {"w d", "mv x30, %a; lr.%m %d, (x30); sc.%m x29, %x, (x30); sc.%m x30, x29, (x30)"},
    {"beq bne blt bge bltu bgeu",
     "%m %x, %x, 1f; j 2f; .skip %<1,600,2>; 1: addi x29, x29, 1; 2:"},
    {"beq bne blt bge bltu bgeu",
     "j 2f; 1: addi x29, x29, 1; j 3f; .skip %<1,300,2>; 2: %m %x, %x, 1b; 3:"},
    {"jal", "%m %d, 1f; .skip %<1,3000,2>; 1:"},
    {"jalr", "lla x30, 1f - 99; %m %d, 100(x30); .skip %<1,20,2>; 1:"},
    {"fence fence.i fence.tso", "%m"},
};

inline const std::vector<Form> float_forms{
    {"fadd.s fsub.s fmul.s fdiv.s fadd.d fsub.d fmul.d fdiv.d", "%m %D, %f, %f, %r"},
    {"fmadd.s fmsub.s fnmadd.s fnmsub.s fmadd.d fmsub.d fnmadd.d fnmsub.d",
     "%m %D, %f, %f, %f, %r"},
    {"fsqrt.s fsqrt.d", "%m %D, %f, %r"},
    {"fsgnj.s fsgnjn.s fsgnjx.s fmin.s fmax.s fsgnj.d fsgnjn.d fsgnjx.d fmin.d fmax.d",
     "%m %D, %f, %f"},
    {"feq.s flt.s fle.s feq.d flt.d fle.d", "%m %d, %f, %f"},
    {"fclass.s fclass.d fmv.x.s fmv.x.d", "%m %d, %f"},
    {"fcvt.w.s fcvt.wu.s fcvt.l.s fcvt.lu.s fcvt.w.d fcvt.wu.d fcvt.l.d fcvt.lu.d",
     "%m %d, %f, %r"},
    {"fcvt.s.w fcvt.s.wu fcvt.s.l fcvt.s.lu fcvt.d.l fcvt.d.lu", "%m %D, %x, %r"},
    {"fcvt.d.w fcvt.d.wu fmv.s.x fmv.d.x", "%m %D, %x"},
    {"fcvt.s.d fcvt.s.d", "%m %D, %f, %r"},
    {"fcvt.d.s", "%m %D, %f"},
    {"flw fld", "%m %D, %<-8,8,1>(%b)"},
    {"fsw fsd", "%m %f, %<-8,8,1>(%b)"},
    {"csrrw csrrs csrrc", "%m %d, %<1,3,1>, %x; frcsr x29; fsrmi %<0,4,1>"},
    {"csrrwi csrrsi csrrci", "%m %d, %<1,3,1>, %<0,31,1>; frcsr x29; fsrmi %<0,4,1>"},
};

inline const std::vector<Form> compressed_forms{
    {"c.sub c.xor c.or c.and c.subw c.addw c.add c.mv", "%m %c, %y"},
    {"c.addi c.addiw c.li c.andi", "%m %c, %<-32,31,1>"},
    {"c.slli c.srli c.srai", "%m %c, %<1,63,1>"},
    {"c.lui", "%m %c, %<1,31,1>"},
    {"c.lui", "%m %c, %<1048544,1048575,1>"},
    {"c.addi4spn", "%m %c, %s, %<1,255,4>"},
    {"c.addi16sp", "%m %s, %<1,31,16>; %m sp, %<-32,-1,16>; mv x29, sp"},
    {"c.lw c.sw", "%m %c, %<0,31,4>(%b)"},
    {"c.ld c.sd", "%m %c, %<0,31,8>(%b)"},
    {"c.fld", "%m %C, %<0,31,8>(%b)"},
    {"c.fsd", "%m %Y, %<0,31,8>(%b)"},
    {"c.lwsp c.swsp", "%m %c, %<0,63,4>(%s)"},
    {"c.ldsp c.sdsp", "%m %c, %<0,63,8>(%s)"},
    {"c.fldsp c.fsdsp", "%m %D, %<0,63,8>(%s)"},
    {"c.beqz c.bnez", "%m %y, 1f; j 2f; .skip %<1,120,2>; 1: addi x29, x29, 1; 2:"},
    {"c.beqz c.bnez", "j 2f; 1: addi x29, x29, 1; j 3f; .skip %<1,120,2>; 2: %m %y, 1b; 3:"},
    {"c.j", "%m 2f; 1: %m 3f; .skip %<1,1000,2>; 2: %m 1b; 3:"},
    {"c.jr c.jalr", "lla x30, 1f; %m x30; .skip %<1,20,2>; 1: mv x29, ra"},
};
// clang-format on

/// Assembly that runs random instructions. It prints three words after each: the result, x29 and
/// the flags. Then it prints all registers and its data. x30 is scratch, and x31 points at the log.
class RandomProgram {
 public:
  static constexpr std::size_t bytes_a_step = 24;

  RandomProgram(const std::vector<Form>& forms, std::uint64_t seed, std::size_t count)
      : random_(seed), values_(random_) {
    std::vector<std::pair<std::string_view, std::string_view>> choices;
    for (const Form& form : forms) {
      std::vector<std::string_view> mnemonics;
      split_fields(form.mnemonics, mnemonics);
      for (const std::string_view mnemonic : mnemonics)
        choices.emplace_back(mnemonic, form.pattern);
    }
    text_ = "lla x31, log\n";
    for (int number = 1; number < 31; ++number) text_ += fmt::format("li x{}, 0\n", number);
    while (steps_.size() < count) {
      const auto& [mnemonic, pattern] = choices[random_.below(choices.size())];
      add_step(mnemonic, pattern);
    }
    add_ending();
  }

  [[nodiscard]] const std::string& text() const { return text_; }
  /// With the loads of its operands.
  [[nodiscard]] std::string step_at(std::size_t output_offset) const {
    const std::size_t step = output_offset / bytes_a_step;
    return step < steps_.size() ? steps_[step] : "the registers or the data at the end";
  }

 private:
  void add_step(std::string_view mnemonic, std::string_view pattern) {
    // With inexact already set, the core may leave the arithmetic to the host.
    setup_ = fmt::format("fsflagsi {}\n", random_.below(2));
    result_ = "x0";
    std::string line;
    for (std::size_t at = 0; at < pattern.size(); ++at) {
      if (pattern[at] != '%') {
        line += pattern[at];
      } else if (pattern[++at] == '<') {
        const std::size_t end = pattern.find('>', at);
        line += number_in(pattern.substr(at + 1, end - at - 1));
        at = end;
      } else {
        line += operand(pattern[at], mnemonic);
      }
    }
    steps_.push_back(setup_ + pointers_ + line);
    pointers_.clear();
    text_ += fmt::format(
        "{}\n{}sd {}, 0(x31); sd x29, 8(x31); add x29, x29, x30; frflags x30; sd x30, 16(x31)\n"
        "addi x31, x31, {}\n",
        steps_.back(), result_.front() == 'f' ? "f" : "", result_, bytes_a_step);
  }

  std::string number_in(std::string_view range) {
    const std::vector<std::string_view> parts = split_list(range);
    const auto part = [&parts](std::size_t index) { return std::stoll(std::string(parts[index])); };
    const auto above_lowest = static_cast<std::int64_t>(random_.below(part(1) - part(0) + 1));
    return std::to_string((part(0) + above_lowest) * part(2));
  }

  std::string operand(char code, std::string_view mnemonic) {
    constexpr std::array modes{"rne", "rne", "rtz", "rdn", "rup", "rmm", "dyn"};
    const std::string any = std::to_string(random_.below(29));
    const std::string of_eight = std::to_string(8 + random_.below(8));
    // clang-format off
    switch (code) {
      case 'm': return std::string(mnemonic);
      case 'r': return modes[random_.below(modes.size())];
      case 'd': return result_ = "x" + any;
      case 'D': return result_ = "f" + std::to_string(random_.below(32));
      case 'c': return result_ = loaded("x" + of_eight, values_.integer());
      case 'C': return result_ = "f" + of_eight;
      case 'x': return loaded("x" + any, values_.integer());
      case 'y': return loaded("x" + of_eight, values_.integer());
      case 'f': return loaded("f" + std::to_string(random_.below(32)), float_for(mnemonic));
      case 'Y': return loaded("f" + of_eight, values_.floating<std::uint64_t>());
      case 'a': return pointer("x" + of_eight, 8 * random_.below(8));
      case 's': return pointer("sp", random_.below(16));
      default: return pointer("x" + of_eight, random_.below(16));
    }
    // clang-format on
  }

  std::uint64_t float_for(std::string_view mnemonic) {
    if (mnemonic.back() == 'd') return values_.floating<std::uint64_t>();
    const std::uint64_t box = random_.below(30) == 0 ? random_.below(0xffff'ffff) : 0xffff'ffff;
    return box << 32U | values_.floating<std::uint32_t>();
  }

  /// Some operands keep what earlier instructions left there.
  std::string loaded(const std::string& name, std::uint64_t value) {
    if (random_.below(8) == 0) return name;
    setup_ += fmt::format(".data; 9: .dword {:#x}; .text; {}ld {}, 9b{}\n", value,
                          name.front() == 'f' ? "f" : "", name == "x0" ? "x30" : name,
                          name.front() == 'f' ? ", x30" : "");
    return name;
  }

  /// Near the boundary between two pages.
  std::string pointer(const std::string& name, std::uint64_t offset) {
    pointers_ += fmt::format("lla {}, data + {}\n", name, 4096 - 8 + offset);
    return name;
  }

  void add_ending() {
    for (int number = 0; number < 32; ++number) {
      text_ += fmt::format("sd x{0}, {1}(x31); fsd f{0}, {2}(x31)\n", number, 16 * number,
                           (16 * number) + 8);
    }
    const std::size_t log_size = (steps_.size() * bytes_a_step) + 512;
    text_ += fmt::format(
        "li a7, 64; li a0, 1; lla a1, log; li a2, {0}; ecall\n"
        "li a0, 1; lla a1, data; li a2, 8192; ecall\n"
        "li a7, 93; li a0, 0; ecall\n"
        ".bss; .balign 8; log: .skip {0}\n"
        ".data; .balign 4096; data:\n",
        log_size);
    for (int word = 0; word < 1024; ++word) text_ += fmt::format(".dword {}\n", values_.integer());
  }

  Random random_;
  EdgeValues values_;
  std::vector<std::string> steps_;
  std::string text_;
  std::string setup_;
  std::string pointers_;  ///< Set last, so that no other operand takes their registers.
  std::string result_;
};

}  // namespace nearside::test
