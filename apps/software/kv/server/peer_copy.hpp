#pragma once

#include "apps/software/kv/server/server.hpp"

namespace nearside::kv {

/// Carries out a p2p_get or p2p_put on the initiator, which becomes a client of the peer under the
/// same identity. It holds no worker while it waits for the peer.
Reply copy_with_peer(Context& context, Servers& servers, Server& initiator, Identity identity,
                     const Request& request);

}  // namespace nearside::kv
