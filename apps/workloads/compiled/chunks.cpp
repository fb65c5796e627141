#include "apps/workloads/compiled/chunks.hpp"

#include <algorithm>
#include <utility>

namespace nearside {
namespace {

std::uint64_t first_chunk_size(std::string_view rest, std::uint64_t record_size,
                               std::uint64_t page) {
  if (rest.size() <= page) return rest.size();
  if (record_size != 0) return std::max(page - (page % record_size), record_size);
  std::size_t line_end = rest.rfind('\n', page - 1);
  if (line_end == std::string_view::npos) line_end = rest.find('\n', page);
  return line_end == std::string_view::npos ? rest.size() : line_end + 1;
}

}  // namespace

Chunks::Chunks(std::string_view input, std::uint64_t record_size, const Machine& machine)
    : input_(input) {
  for (std::uint64_t end = 0; end < input.size();) {
    const std::uint64_t size =
        first_chunk_size(input.substr(end), record_size, machine.page_size.value());
    largest_ = std::max(largest_, Bytes(size));
    ends_.push_back(end += size);
  }
  place(machine);
}

std::string_view Chunks::operator[](std::uint64_t chunk) const {
  const std::uint64_t start = chunk == 0 ? 0 : ends_[chunk - 1];
  return input_.substr(start, ends_[chunk] - start);
}

// Every placement reads the same pages. Where each next one is on the next drive, the chunks are
// dealt to the nodes nearest the data. Otherwise they lie end to end, and a long one may straddle
// drives.
void Chunks::place(const Machine& machine) {
  const std::uint32_t nodes = machine.volume().alternates() ? machine.tiers.back().nodes : 1;
  std::vector<std::uint64_t> pages_used(nodes);
  std::vector<std::pair<std::uint64_t, std::optional<std::uint64_t>>> placed;
  for (std::uint64_t chunk = 0; chunk < count(); ++chunk) {
    const std::uint64_t node = chunk % nodes;
    for (auto left = units_to_hold(Bytes((*this)[chunk].size()), machine.page_size); left > 0;
         --left)
      placed.emplace_back(node + (nodes * pages_used[node]++), std::nullopt);
    placed.back().second = chunk;
  }
  std::sort(placed.begin(), placed.end(),
            [](const auto& a, const auto& b) { return a.first < b.first; });
  for (const auto& [page, ending] : placed) {
    pages_.push_back(page);
    endings_.push_back(ending);
  }
  std::vector<std::uint64_t> next_end(nodes);
  last_pages_.resize(pages_.size());
  for (std::uint64_t index = pages_.size(); index-- > 0;) {
    std::uint64_t& end = next_end[pages_[index] % nodes];
    if (endings_[index]) end = index;
    last_pages_[index] = end;
  }
}

}  // namespace nearside
