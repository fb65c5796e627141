#include "tests/fuzz/targets/harness.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>

#include "platform/text/text.hpp"

namespace nearside::fuzz {
namespace {

class TemporaryFolder {
 public:
  TemporaryFolder() : path_(std::filesystem::temp_directory_path() / "nearside-fuzz-XXXXXX") {
    require(::mkdtemp(path_.data()) != nullptr, "no temporary folder can be made");
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
};

/// "GB/s" and "a / b" cannot, while "/etc", "../x" and the escapes that could spell those can.
bool could_lead_out(std::string_view line) {
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char before = at == 0 ? '\0' : line[at - 1];
    const char c = line[at];
    if (c == '/' && !is_letter(before) && !is_digit(before) && line.substr(at, 2) != "/ ")
      return true;
    if (before == '\\' && (c == 'u' || c == 'U' || c == 'x')) return true;
  }
  return false;
}

}  // namespace

void require(bool holds, const char* otherwise) {
  if (!holds) throw std::logic_error(otherwise);
}

bool accepts(const std::function<void()>& parse) {
  try {
    parse();
    return true;
  } catch (const InputError& error) {
    require(!starts_with(error.what(), "nearside:"), error.what());
    return false;
  }
}

bool accepts_text(const std::string& bytes, const std::function<void(TextReader&)>& parse) {
  return accepts([&] {
    TextReader reader("input", bytes);
    parse(reader);
  });
}

std::string save(const std::string& name, std::string_view bytes) {
  static const TemporaryFolder folder;
  std::string path = folder.path() + "/" + name;
  // ext4 writes a file out at once if it is truncated and written again.
  std::filesystem::remove(path);
  require(static_cast<bool>(std::ofstream(path, std::ios::binary) << bytes << std::flush),
          "a temporary file cannot be written");
  return path;
}

std::vector<std::string> parts_of(const std::string& bytes, std::size_t count) {
  std::vector<std::string> parts;
  for (std::size_t begin = 0; parts.size() < count;) {
    const std::size_t end = std::min(bytes.find('\f', begin), bytes.size());
    parts.push_back(bytes.substr(begin, end - begin));
    begin = std::min(end + 1, bytes.size());
  }
  return parts;
}

bool stays_in_its_folder(const std::string& path) {
  bool leads_out = false;
  // A parser gets no further than this does.
  accepts([&] {
    for (TextReader reader(path); !leads_out && reader.next();)
      leads_out = could_lead_out(reader.line());
  });
  return !leads_out;
}

}  // namespace nearside::fuzz
