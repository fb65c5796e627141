#pragma once

#include <map>
#include <string>
#include <vector>

namespace nearside {

/// All that `warn` has said in this process, and in its parent before the fork. They are in order,
/// each once, and as printed but for the excerpt of the input.
const std::vector<std::string>& warnings_given();

/// Records how a file was understood, such as "commas, header on line 1", for the result to say.
/// A later note on the same file replaces it.
void note_reading(const std::string& file, std::string reading);
/// By file.
const std::map<std::string, std::string>& readings_noted();

}  // namespace nearside
