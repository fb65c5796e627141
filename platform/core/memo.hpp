#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "platform/core/interruption.hpp"

// Lets the runs of a sweep or a study share what is slow to work out and the same for all.
namespace nearside {

/// While it lasts, the processes that this one starts keep their memos in a hidden file of the
/// folder. If that cannot be written, they keep none. If this process was itself given a file, as
/// by a search, they keep to that.
class SharedMemos {
 public:
  explicit SharedMemos(const std::filesystem::path& folder);
  ~SharedMemos();
  SharedMemos(const SharedMemos&) = delete;
  SharedMemos& operator=(const SharedMemos&) = delete;

 private:
  TemporaryFile file_;
  bool was_sharing_;
};

/// Whether this run has others to share with. If not, a question that is costly to put can be
/// spared.
bool shares_memos();

/// What `work_out` gives, or has given another run for the same `question`. That must name all that
/// the answer depends on.
std::string memo(const std::string& question, const std::function<std::string()>& work_out);

}  // namespace nearside
