#pragma once

#include <memory>

#include "apps/workloads/tpch/queries.hpp"
#include "platform/api/program.hpp"

namespace nearside {

/// A query, where its tables lie, and how it is to be carried out.
struct QueryPlan {
  Query query;
  StoredTable line_items;
  StoredTable orders;
  bool aggregates_first = false;  ///< Each node groups what it has, and nothing is sorted.
  bool gives_answer = true;
};

/// Throws InputError if the plan does not fit the target.
std::unique_ptr<Program> make_query_run(QueryPlan plan, const Target& target);

}  // namespace nearside
