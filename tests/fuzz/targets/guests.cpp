// The ELF loader, the RISC-V core and its system calls. A guest's files are all in memory.

#include <elf.h>
#include <fmt/format.h>

#include "apps/software/process/image.hpp"
#include "models/builder/system_config.hpp"
#include "models/compute/timing.hpp"
#include "tests/fuzz/targets/harness.hpp"
#include "tests/isa/riscv/surroundings.hpp"

namespace nearside::fuzz {
namespace {

constexpr std::uint64_t instruction_budget = 1000;
constexpr riscv::Address code_address = 0x10000;

class LinuxOnly final : public test::MemoryEnvironment {
 public:
  std::optional<std::int64_t> serve(std::uint64_t /*number*/,
                                    const riscv::CallArguments& /*arguments*/) override {
    return std::nullopt;
  }
  /// A directory that moved into itself would never be freed.
  void rename(const std::string& from, const std::string& to) override {
    if (to.rfind(from, 0) == 0) throw riscv::CallError{riscv::Errno::einval};
    MemoryEnvironment::rename(from, to);
  }
};

/// Runs the budget, a `step` at a time. Returns all that can be seen of how it ended.
std::string run_guest(const std::shared_ptr<const riscv::Executable>& executable,
                      riscv::Timing& timing, std::uint64_t step) {
  LinuxOnly environment;
  try {
    riscv::Process process(executable, {"guest", "word"}, environment, timing, nullptr,
                           {Bytes(std::uint64_t{10} << 20U), 1});
    for (std::uint64_t given = 0; given < instruction_budget; given += step) process.run(step);
    require(timing.counts().instructions == process.instructions(),
            "the timing was not told of every instruction");
    return fmt::format("{} {} {} {}", process.where(), process.instructions(), process.exit_code(),
                       environment.console->content);
  } catch (const SimulationError& fault) {
    return fault.what();
  }
}

template <class Header>
std::string bytes_of(const Header& header) {
  return {reinterpret_cast<const char*>(&header), sizeof header};
}

/// One segment of 64 KiB that starts with the code, and that it may also write.
std::string executable_of(const std::string& code) {
  Elf64_Ehdr file{};
  std::copy_n(ELFMAG, SELFMAG, file.e_ident);
  file.e_ident[EI_CLASS] = ELFCLASS64;
  file.e_ident[EI_DATA] = ELFDATA2LSB;
  file.e_type = ET_EXEC;
  file.e_machine = EM_RISCV;
  file.e_entry = code_address;
  file.e_phoff = sizeof file;
  file.e_phentsize = sizeof(Elf64_Phdr);
  file.e_phnum = 1;
  Elf64_Phdr segment{};
  segment.p_type = PT_LOAD;
  segment.p_flags = PF_R | PF_W | PF_X;
  segment.p_offset = sizeof file + sizeof segment;
  segment.p_vaddr = code_address;
  segment.p_filesz = code.size();
  segment.p_memsz = std::max<std::uint64_t>(code.size(), 1U << 16U);
  return bytes_of(file) + bytes_of(segment) + code;
}

}  // namespace

bool try_elf(const std::string& bytes) {
  return accepts([&bytes] {
    const guest::Image image(riscv::Executable("guest.elf", bytes));
    test::RecordingTiming timing;
    run_guest(image.executable, timing, instruction_budget);
  });
}

// The core has a fast path for a timing that only counts. Neither that nor where a run is paused
// may change what a program does.
bool try_core(const std::string& bytes) {
  static const SystemSpec system = load_system("midas");
  const auto executable = std::make_shared<const riscv::Executable>("code", executable_of(bytes));
  test::RecordingTiming counting(false);
  test::RecordingTiming following(true);
  const std::string end = run_guest(executable, counting, instruction_budget);
  require(end == run_guest(executable, following, 5), "two runs of one program differ");
  run_guest(executable, *make_timing(system.processor_at(Placement::drive)), instruction_budget);
  return end.rfind("pc ", 0) == 0;
}

}  // namespace nearside::fuzz
