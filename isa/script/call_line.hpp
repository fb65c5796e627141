#pragma once

#include "isa/script/nodes.hpp"
#include "isa/script/script.hpp"

// The lines that move data or compute: on their own, and as the stages of a pipeline.
namespace nearside::script {

/// Reads what follows the command's `name`. It runs on the nodes of `on`, if it has any.
Call take_call(Tokens& tokens, const Token& name, const Command& command, const Scope& scope,
               const std::optional<Nodes>& on);

/// The same for the next stage of the `pipeline`.
PipelineStage take_stage(Tokens& tokens, const Token& name, const Command& command,
                         const Scope& scope, const std::optional<Nodes>& on,
                         const Pipeline& pipeline);

/// Reads what follows the word "pipeline".
void read_pipeline_head(Tokens& tokens, const Scope& scope, Pipeline& pipeline);

}  // namespace nearside::script
