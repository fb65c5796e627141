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

/// The `sh` block of a page in docs that has this `part`. Such a block needs a test of its own,
/// which sets up what it takes for granted.
std::string shown_commands(const std::string& page, const std::string& part);

/// Saves each block that is labelled with a name, as in "toml NAME", runs each "console" block
/// after the `set_up`, and checks what that prints. Returns how many it ran.
int follow_page(Scratch& scratch, const std::filesystem::path& page,
                const std::string& set_up = "");

}  // namespace nearside::test
