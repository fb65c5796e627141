#pragma once

#include "apps/software/process/exchange.hpp"

namespace nearside::guest {

/// Serves the requests to the context's node until it is dismissed. Each of its cores starts the
/// program with its first request, and serves its requests in order.
void serve_node(Session& session, Ensemble& ensemble, NodeMemory& memory, Context& context);

/// It takes no time.
void dismiss(Context& context, NodeId node);

}  // namespace nearside::guest
