#include "isa/script/block_stack.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace nearside::script {
namespace {

constexpr std::size_t deepest_nesting = 100;
constexpr std::size_t most_tasks = 1000;

bool does_nothing(const Statement& statement) {
  if (const auto* call = std::get_if<Call>(&statement.what)) {
    return call->size == Bytes() || (call->command->form == Form::transfer && call->count == 0);
  }
  if (const auto* pipeline = std::get_if<Pipeline>(&statement.what))
    return pipeline->size == Bytes();
  if (const auto* requests = std::get_if<Requests>(&statement.what)) return requests->count == 0;
  const auto& block = std::get<Block>(statement.what);
  return block.turns == 0 || block.body.empty();
}

}  // namespace

std::string OpenBlock::in_words() const {
  return fmt::format("the {}{} from line {}", keyword == "parallel" ? "parallel block" : keyword,
                     loop_id.empty() ? "" : " " + in_quotes(loop_id), opened_at.line);
}

OpenBlock& BlockStack::open(std::string keyword, Location where) {
  if (open_.size() > deepest_nesting) {
    throw LimitError(where, fmt::format("blocks may be nested at most {} deep", deepest_nesting));
  }
  OpenBlock& block = open_.emplace_back();
  block.keyword = std::move(keyword);
  block.opened_at = std::move(where);
  return block;
}

void BlockStack::close() {
  OpenBlock block = std::move(open_.back());
  open_.pop_back();
  add(std::move(block.statement), block.tasks);
}

void BlockStack::add(Statement statement, std::size_t tasks) {
  OpenBlock& parent = open_.back();
  auto* block = std::get_if<Block>(&parent.statement.what);
  // A block inside a pipeline has been refused already.
  if (block == nullptr || does_nothing(statement)) return;
  block->body.push_back(std::move(statement));
  parent.tasks = block->parallel ? parent.tasks + tasks + 1 : std::max(parent.tasks, tasks);
  if (parent.tasks > most_tasks) {
    throw LimitError(parent.opened_at,
                     fmt::format("at most {} things may run side by side", most_tasks));
  }
}

std::vector<InputError> BlockStack::close_all() {
  std::vector<InputError> errors;
  for (; !at_top_level(); close()) {
    const OpenBlock& block = open_.back();
    errors.emplace_back(block.opened_at,
                        fmt::format("{} is never closed; it needs '{}'", block.in_words(),
                                    block.is_loop() ? "ssd_loops_end" : "end"));
  }
  return errors;
}

}  // namespace nearside::script
