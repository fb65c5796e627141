#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "platform/text/text_reader.hpp"
#include "tests/fuzz/targets/targets.hpp"

namespace nearside::fuzz {

/// Throws std::logic_error, which no target catches, unless it `holds`.
void require(bool holds, const char* otherwise);

/// False if `parse` throws an InputError, which must say where.
bool accepts(const std::function<void()>& parse);

/// The same for a parser of text.
bool accepts_text(const std::string& bytes, const std::function<void(TextReader&)>& parse);

/// Writes a file in a temporary folder that is this process's own, and returns its path.
std::string save(const std::string& name, std::string_view bytes);

/// For an input that stands for several files: the `count` parts between its form feeds.
std::vector<std::string> parts_of(const std::string& bytes, std::size_t count);

/// Whether no path that a saved file names can lead out of its folder. Formats that name other
/// files are given only those, so that the fuzzer reads nothing but what it has written.
bool stays_in_its_folder(const std::string& path);

}  // namespace nearside::fuzz
