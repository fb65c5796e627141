#include "isa/riscv/executable.hpp"

#include <cxxabi.h>
#include <elf.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <utility>

#include "platform/core/error.hpp"
#include "platform/text/text.hpp"

namespace nearside::riscv {
namespace {

constexpr std::uint64_t largest_executable = std::uint64_t{1} << 30U;
constexpr std::uint32_t rv64e_flag = 0x8;   // Older versions of <elf.h> lack it.
constexpr Address lowest_segment = 0x1000;  // So that a null pointer faults.

std::optional<std::string_view> part_of(std::string_view bytes, std::uint64_t offset,
                                        std::uint64_t size) {
  if (offset > bytes.size() || size > bytes.size() - offset) return std::nullopt;
  return bytes.substr(offset, size);
}

/// Empty if the file ends before the table does.
template <class Entry>
std::vector<Entry> table_in(std::string_view bytes, std::uint64_t offset, std::uint64_t count) {
  const auto part = part_of(bytes, offset, count * sizeof(Entry));
  if (!part || count == 0) return {};
  std::vector<Entry> entries(count);
  std::memcpy(entries.data(), part->data(), part->size());
  return entries;
}

Elf64_Ehdr file_header(std::string_view bytes) {
  const auto headers = table_in<Elf64_Ehdr>(bytes, 0, 1);
  if (headers.empty()) throw ValueError("the file is truncated: it ends inside its header");
  return headers.front();
}

std::vector<Elf64_Phdr> program_headers(std::string_view bytes) {
  const Elf64_Ehdr header = file_header(bytes);
  return table_in<Elf64_Phdr>(bytes, header.e_phoff, header.e_phnum);
}

std::vector<Elf64_Shdr> section_headers(std::string_view bytes) {
  const Elf64_Ehdr header = file_header(bytes);
  return table_in<Elf64_Shdr>(bytes, header.e_shoff, header.e_shnum);
}

std::string what_is_not_elf(std::string_view bytes) {
  if (bytes.empty()) return "the file is empty";
  if (starts_with(bytes, "#!")) return "this is a script, not a compiled program";
  if (bytes.substr(0, 1024).find('\0') == std::string_view::npos)
    return "this is text, such as source code, not a compiled program";
  return "this is not an ELF file";
}

std::string machine_name(std::uint16_t machine) {
  if (machine == EM_X86_64) return "x86-64";
  if (machine == EM_386) return "x86";
  if (machine == EM_AARCH64 || machine == EM_ARM) return "Arm";
  return fmt::format("machine {}", machine);
}

void check_file_header(std::string_view bytes) {
  if (!starts_with(bytes, ELFMAG)) throw ValueError(what_is_not_elf(bytes));
  const Elf64_Ehdr header = file_header(bytes);
  if (header.e_ident[EI_DATA] != ELFDATA2LSB) throw ValueError("the program is big-endian");
  if (header.e_machine != EM_RISCV) {
    throw ValueError(
        fmt::format("the program is for {}, not RISC-V", machine_name(header.e_machine)));
  }
  if (header.e_ident[EI_CLASS] != ELFCLASS64) throw ValueError("the program is 32-bit, not 64-bit");
  if ((header.e_flags & rv64e_flag) != 0) throw ValueError("the program is for RV64E, not RV64GC");
  if (header.e_type == ET_REL) throw ValueError("this is an object file that is not yet linked");
  if (header.e_type != ET_EXEC && header.e_type != ET_DYN)
    throw ValueError("this ELF file is not a program");
  if (header.e_phentsize != sizeof(Elf64_Phdr) || header.e_phnum == 0)
    throw ValueError("the file is damaged: it has no proper program headers");
  if (program_headers(bytes).empty())
    throw ValueError("the file is truncated: it ends inside its program headers");
  if (header.e_shnum != 0 && section_headers(bytes).empty())
    throw ValueError("the file is truncated: it ends before its section headers do");
}

void check_is_static(std::string_view bytes) {
  for (const Elf64_Phdr& header : program_headers(bytes)) {
    if (header.p_type == PT_INTERP) throw ValueError("the program is dynamically linked");
  }
  if (file_header(bytes).e_type == ET_DYN)
    throw ValueError("this is a shared library or a position-independent program (-static-pie)");
}

void check_segment(const Elf64_Phdr& header, std::string_view bytes, Address lowest) {
  if (!part_of(bytes, header.p_offset, header.p_filesz))
    throw ValueError("the file is truncated: it ends inside a segment");
  if (header.p_filesz > header.p_memsz)
    throw ValueError("the file is damaged: a segment is smaller than its content");
  if (header.p_vaddr < lowest_segment || header.p_vaddr > Executable::highest_end ||
      header.p_memsz > Executable::highest_end - header.p_vaddr) {
    throw ValueError(
        fmt::format("the segment at {:#x} lies outside the address space", header.p_vaddr));
  }
  if (header.p_vaddr < lowest) throw ValueError("the file is damaged: its segments overlap");
}

std::string demangled(const std::string& symbol) {
  if (!starts_with(symbol, "_Z")) return symbol;
  int status = 0;
  const std::unique_ptr<char, void (*)(void*)> name(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, &status), std::free);
  return name ? name.get() : symbol;
}

/// Of several names for one function, such as raise and gsignal, the lowest is the best known.
std::pair<bool, std::size_t> obscurity(const Elf64_Sym& symbol, std::string_view name) {
  return {starts_with(name, "_"), ELF64_ST_BIND(symbol.st_info) == STB_GLOBAL ? 0 : name.size()};
}

}  // namespace

Executable::Executable(std::string name, std::string bytes)
    : name_(std::move(name)), bytes_(std::move(bytes)) {
  try {
    check_file_header(bytes_);
    check_is_static(bytes_);
    read_segments();
  } catch (const ValueError& error) {
    throw InputError(Location::named(name_),
                     fmt::format("{}; build a static 64-bit RISC-V program with: "
                                 "riscv64-linux-gnu-gcc -O2 -static FILE.c -o FILE.elf, and for "
                                 "Nearside's headers, -I apps/guest/include",
                                 error.what()));
  }
}

Executable Executable::read(const std::string& path) {
  const auto refusal = [&path](std::string_view cause) {
    return InputError(Location::named(path), fmt::format("cannot read the program: {}", cause));
  };
  struct stat status = {};
  if (::stat(path.c_str(), &status) != 0) throw refusal(std::strerror(errno));
  if (!S_ISREG(status.st_mode)) throw refusal("it is not a regular file");
  const auto size = static_cast<std::uint64_t>(status.st_size);
  if (size > largest_executable) throw refusal("it is larger than 1 GiB");

  std::string bytes(size, '\0');
  std::FILE* file = std::fopen(path.c_str(), "rb");
  if (file == nullptr) throw refusal(std::strerror(errno));
  const std::size_t got = std::fread(bytes.data(), 1, bytes.size(), file);
  std::fclose(file);
  bytes.resize(got);
  return {path, std::move(bytes)};
}

void Executable::read_segments() {
  const Elf64_Ehdr file = file_header(bytes_);
  entry_ = file.e_entry;
  header_table_ = {0, file.e_phentsize, file.e_phnum};
  Address end = 0;
  bool has_entry = false;
  for (const Elf64_Phdr& header : program_headers(bytes_)) {
    const bool is_executable = (header.p_flags & PF_X) != 0;
    if (header.p_type == PT_GNU_STACK) needs_executable_stack_ = is_executable;
    if (header.p_type != PT_LOAD || header.p_memsz == 0) continue;
    check_segment(header, bytes_, end);
    end = header.p_vaddr + header.p_memsz;
    segments_.push_back({header.p_vaddr, header.p_memsz, header.p_offset, header.p_filesz,
                         (header.p_flags & PF_W) != 0, is_executable});
    if (is_executable && entry_ - header.p_vaddr < header.p_memsz) has_entry = true;
    if (file.e_phoff - header.p_offset < header.p_filesz)
      header_table_.address = header.p_vaddr + file.e_phoff - header.p_offset;
  }
  if (!has_entry || entry_ % 2 != 0)
    throw ValueError("the file is damaged: its entry point is not in its code");
}

std::string_view Executable::content(const Segment& segment) const {
  return std::string_view(bytes_).substr(segment.file_offset, segment.file_size);
}

std::optional<std::string> Executable::function_at(Address address) const {
  const std::vector<Elf64_Shdr> sections = section_headers(bytes_);
  for (const Elf64_Shdr& section : sections) {
    if (section.sh_type != SHT_SYMTAB || section.sh_link >= sections.size()) continue;
    const Elf64_Shdr& strings = sections[section.sh_link];
    const std::string_view names = part_of(bytes_, strings.sh_offset, strings.sh_size).value_or("");
    std::string_view best;
    std::pair<bool, std::size_t> best_obscurity;
    for (const Elf64_Sym& symbol :
         table_in<Elf64_Sym>(bytes_, section.sh_offset, section.sh_size / sizeof(Elf64_Sym))) {
      if (ELF64_ST_TYPE(symbol.st_info) != STT_FUNC || symbol.st_name >= names.size() ||
          address - symbol.st_value >= symbol.st_size)
        continue;
      std::string_view name = names.substr(symbol.st_name);
      name = name.substr(0, name.find('\0'));
      if (!best.empty() && best_obscurity <= obscurity(symbol, name)) continue;
      best = name;
      best_obscurity = obscurity(symbol, name);
    }
    if (!best.empty()) return demangled(std::string(best));
  }
  return std::nullopt;
}

std::optional<std::string> Executable::note(std::string_view owner, std::uint32_t type) const {
  for (const Elf64_Phdr& header : program_headers(bytes_)) {
    if (header.p_type != PT_NOTE) continue;
    const std::string_view notes = part_of(bytes_, header.p_offset, header.p_filesz).value_or("");
    const std::uint64_t padding = header.p_align == 8 ? 7 : 3;
    for (std::uint64_t offset = 0;;) {
      const auto heads = table_in<Elf64_Nhdr>(notes, offset, 1);
      if (heads.empty()) break;
      const Elf64_Nhdr& head = heads.front();
      offset += sizeof head;
      const auto name = part_of(notes, offset, head.n_namesz);
      offset = (offset + head.n_namesz + padding) & ~padding;
      const auto body = part_of(notes, offset, head.n_descsz);
      offset = (offset + head.n_descsz + padding) & ~padding;
      if (!name || !body) break;
      if (head.n_type == type && name->substr(0, name->find('\0')) == owner)
        return std::string(*body);
    }
  }
  return std::nullopt;
}

}  // namespace nearside::riscv
