#include "apps/software/os/requests.hpp"

#include <optional>

namespace nearside::os {

void submit_all(Context& context, const std::vector<BlockRequest>& requests) {
  constexpr std::uint64_t most_outstanding = 4096;
  if (requests.empty()) return;
  Load load;
  load.depth = most_outstanding;
  load.next = [&requests, next = std::size_t{0}](Duration) mutable -> std::optional<PacedRequest> {
    if (next == requests.size()) return std::nullopt;
    return PacedRequest{requests[next++], {}, {}, false};
  };
  context.submit(load);
}

}  // namespace nearside::os
