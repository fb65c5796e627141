#pragma once

#include <string>
#include <vector>

#include "apps/cli/sweep/runs/run_set.hpp"
#include "platform/text/toml_document.hpp"

namespace nearside {

/// The keys by which a TOML table describes a RunSet.
const std::vector<std::string>& run_set_keys();

/// Reads those keys from some tables of a document. What a later table says replaces the same in an
/// earlier one. Paths start from `folder`.
RunSet read_run_set(const TomlDocument& document, const std::vector<const toml::table*>& tables,
                    const std::string& folder);

}  // namespace nearside
