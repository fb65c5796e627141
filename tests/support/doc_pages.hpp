#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tests/support/support.hpp"

namespace nearside::test {

std::vector<std::string> lines_of(const std::filesystem::path& file);

/// The README and those in docs.
std::vector<std::filesystem::path> doc_pages();

/// A fenced block of a Markdown page, with the words after its opening fence.
struct CodeBlock {
  std::string label;
  std::string text;
};

std::vector<CodeBlock> code_blocks(const std::filesystem::path& page);

/// Saves each block that is labelled with a name, as in "toml NAME", runs each "console" block
/// after the `set_up`, and checks what that prints. Returns how many it ran.
int follow_page(Scratch& scratch, const std::filesystem::path& page,
                const std::string& set_up = "");

}  // namespace nearside::test
