#pragma once

#include <cstdint>
#include <optional>

#include "platform/api/load.hpp"

namespace nearside {

/// On whose behalf something is done. A callback has the origin of what asked for it, so a model
/// only has to keep one with whatever it queues by itself; see Agenda::ActingFor.
struct alignas(std::uint64_t) Origin {
  std::uint32_t group = 0;   ///< Of the tenant's requests, such as a phase. 0 is none.
  std::uint16_t tenant = 0;  ///< Among those of the Simulation.
  Priority priority = Priority::normal;
  bool is_behind_cache = false;  ///< Its requests are a page cache's, and not the program's own.
};

/// Tells when a component has come to serve more than one tenant. Until then it can behave exactly
/// as it does in a run of one program.
class Sharers {
 public:
  void note(Origin origin) {
    are_several_ |= last_ && *last_ != origin.tenant;
    last_ = origin.tenant;
  }
  [[nodiscard]] bool are_several() const { return are_several_; }

 private:
  std::optional<std::uint16_t> last_;
  bool are_several_ = false;
};

}  // namespace nearside
