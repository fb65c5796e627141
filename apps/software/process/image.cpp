#include "apps/software/process/image.hpp"

#include <string>
#include <utility>
#include <vector>

#include "apps/guest/include/nearside/abi.h"
#include "platform/core/error.hpp"

namespace nearside::guest {
namespace {

constexpr std::size_t word_size = 8;

[[noreturn]] void refuse_image(const riscv::Executable& executable, const std::string& cause) {
  throw InputError(Location::named(executable.name()), cause);
}

/// The first `count` little-endian words.
std::vector<std::uint64_t> words_in(const riscv::Executable& executable, std::string_view bytes,
                                    std::size_t count) {
  if (bytes.size() < count * word_size)
    refuse_image(executable, "what Nearside's header put in it is damaged; build it again");
  std::vector<std::uint64_t> words(count);
  for (std::size_t i = 0; i < count * word_size; ++i) {
    words[i / word_size] |= std::uint64_t{static_cast<unsigned char>(bytes[i])}
                            << (i % word_size * 8);
  }
  return words;
}

std::vector<std::uint64_t> words_at(const riscv::Executable& executable, riscv::Address address,
                                    std::size_t count) {
  std::string_view bytes;
  for (const riscv::Executable::Segment& segment : executable.segments()) {
    if (address - segment.address < segment.file_size)
      bytes = executable.content(segment).substr(address - segment.address);
  }
  return words_in(executable, bytes, count);
}

Image::Kernel read_kernel(const riscv::Executable& executable, riscv::Address address) {
  const std::vector<std::uint64_t> entry = words_at(executable, address, 3);
  const std::vector<std::uint64_t> fields = words_at(executable, entry[0], 6);
  const Image::Kernel kernel{fields[0], fields[1], fields[2], entry[1],
                             fields[4], fields[5], entry[2]};
  if (fields[3] == 0) refuse_image(executable, "its NEARSIDE_KERNEL has no .process");
  if (kernel.result_size > 0 && kernel.merge == 0)
    refuse_image(executable, "its NEARSIDE_KERNEL has a .result_size, and so needs a .merge");
  if (kernel.result_size == 0 && kernel.merge != 0)
    refuse_image(executable, "its NEARSIDE_KERNEL has a .merge, and so needs a .result_size");
  return kernel;
}

}  // namespace

Image::Image(riscv::Executable loaded)
    : executable(std::make_shared<const riscv::Executable>(std::move(loaded))) {
  std::optional<std::string> note = executable->note(NEARSIDE_NOTE_OWNER, NEARSIDE_NOTE_KERNEL);
  kind = note ? Kind::kernel : Kind::active;
  if (!note) note = executable->note(NEARSIDE_NOTE_OWNER, NEARSIDE_NOTE_ACTIVE);
  if (!note) {
    kind = Kind::plain;
    return;
  }
  const std::vector<std::uint64_t> words = words_in(*executable, *note, 4);
  if (words[0] != NEARSIDE_ABI_VERSION) {
    refuse_image(*executable,
                 "it was built with the headers of a later Nearside; build it with this one's");
  }
  main = words[1];
  exit = words[2];
  if (kind == Kind::kernel) kernel = read_kernel(*executable, words[3]);
}

}  // namespace nearside::guest
