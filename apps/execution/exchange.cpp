#include "apps/execution/exchange.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "apps/guest/include/nearside/abi.h"

namespace nearside::guest {
namespace {

static_assert(NEARSIDE_CALL_SELF == riscv::first_own_call);

/// The host can run both the main program and procedures, so their replies are kept apart.
enum Tag : std::uint8_t { request_tag, reply_to_main_tag, reply_to_procedure_tag };

/// A request names its procedure, and a reply says whether it is the last.
constexpr Bytes request_head{8};
constexpr Bytes reply_head{1};
/// What a message takes of the allowance besides its bytes.
constexpr Bytes message_cost{256};
constexpr std::int64_t none = -1;
constexpr std::size_t longest_path = 4096;

std::int64_t element_of(NodeId node) {
  if (node.placement == Placement::host) return NEARSIDE_HOST;
  if (node.placement == Placement::controller) return NEARSIDE_CONTROLLER;
  return NEARSIDE_FIRST_DISK + std::int64_t{node.index};
}

}  // namespace

Exchange::Exchange(Session& session, Element& element, Ensemble& ensemble, bool is_main)
    : session_(session),
      element_(element),
      ensemble_(ensemble),
      reply_tag_(is_main ? reply_to_main_tag : reply_to_procedure_tag),
      is_main_(is_main) {
  element.environment().own_calls = [this](std::uint64_t number, const CallArguments& arguments) {
    return answer(number, arguments);
  };
}

void Exchange::serve_node(Session& session, Context& context, Ensemble& ensemble) {
  Message message = context.receive(request_tag);
  if (!message.content.has_value()) return;
  Element element(*ensemble.unstarted, context);
  Exchange exchange(session, element, ensemble, false);
  if (!element.run_to_main()) element.fail("it exited before it could serve a request");
  for (; message.content.has_value(); message = context.receive(request_tag)) {
    exchange.serve(std::any_cast<Request>(std::move(message.content)));
  }
  // The C library then writes out what it holds.
  element.call(session.launch().image.exit, {0});
  element.account();
}

void Exchange::dismiss(Context& context, NodeId node) {
  context.send(node, {request_tag, {}, {}, {}});
}

void Exchange::serve(Request request) {
  const std::string arguments = std::move(request.arguments);
  session_.allowance().give_back(message_cost + Bytes(arguments.size()));
  if (arguments.size() >= argument_room_) {
    argument_room_ = (2 * arguments.size()) + 1;
    argument_buffer_ = element_.allocate(argument_room_);
  }
  element_.put(argument_buffer_, arguments);
  const riscv::Address procedure = served_.emplace(std::move(request)).procedure;
  element_.call_and_return("a procedure", procedure, {argument_buffer_, arguments.size()});
  if (served_) reply("a return", std::nullopt);
}

std::optional<std::int64_t> Exchange::answer(std::uint64_t number, const CallArguments& arguments) {
  switch (number) {
    case NEARSIDE_CALL_SELF:
      return element_of(element_.node());
    case NEARSIDE_CALL_DISK_COUNT:
      return session_.files().volume().drives().count;
    case NEARSIDE_CALL_WORKER_COUNT:
      return worker_count();
    case NEARSIDE_CALL_WORKER:
      if (arguments[0] >= static_cast<std::uint64_t>(worker_count())) return none;
      return element_of({ensemble_.workers, static_cast<std::uint32_t>(arguments[0])});
    case NEARSIDE_CALL_DISK_OF:
      return disk_of(arguments[0]);
    case NEARSIDE_CALL_COMPUTE_REQUEST:
      request(arguments);
      return 0;
    case NEARSIDE_CALL_DATA_READY:
      reply("AS_DATA_READY", bytes_for("AS_DATA_READY", arguments[0], arguments[1]));
      return 0;
    case NEARSIDE_CALL_COMPUTE_DONE:
      reply("AS_COMPUTE_DONE", std::nullopt);
      return 0;
    case NEARSIDE_CALL_NEXT_SIZE:
      return next_size();
    case NEARSIDE_CALL_RECEIVE:
      return receive(arguments);
    default:
      return std::nullopt;
  }
}

std::int64_t Exchange::worker_count() const {
  return ensemble_.workers == Placement::host ? 0
                                              : session_.machine().find(ensemble_.workers)->nodes;
}

NodeId Exchange::node_of(std::int64_t element) const {
  for (const Tier& tier : session_.machine().tiers) {
    const std::int64_t first = element_of({tier.placement, 0});
    if (element >= first && element - first < tier.nodes)
      return {tier.placement, static_cast<std::uint32_t>(element - first)};
  }
  std::string name = fmt::format("element {}", element);
  if (element == NEARSIDE_CONTROLLER) name = "AS_CONTROLLER";
  if (element >= NEARSIDE_FIRST_DISK)
    name = fmt::format("AS_DISK({})", element - NEARSIDE_FIRST_DISK);
  throw ValueError("AS_COMPUTE_REQUEST is for " + name + ", but this system has no such processor");
}

std::int64_t Exchange::disk_of(riscv::Address path) {
  std::string text;
  while (text.size() < longest_path && (text.empty() || text.back() != '\0')) {
    text += element_.process().read(path + text.size(), 1);
  }
  text.pop_back();
  const std::shared_ptr<os::Inode> file = session_.files().find(riscv::absolute_path(text));
  if (!file || file->is_folder) return none;
  return element_of({Placement::drive, file->chain.drive_of_unit(0)});
}

std::string Exchange::bytes_for(const char* call, riscv::Address address, std::uint64_t size) {
  try {
    session_.allowance().check(Bytes(size));
    std::string bytes = element_.process().read(address, size);
    session_.allowance().take(message_cost + Bytes(size));
    return bytes;
  } catch (const riscv::CallError&) {
    throw ValueError(
        fmt::format("{} is given {} bytes at {:#x}, which cannot be read", call, size, address));
  }
}

// A procedure cannot end before its requests have, so one that leads back to it never could.
void Exchange::wait_for(NodeId node) {
  const std::int64_t self = element_of(element_.node());
  std::set<std::int64_t> seen;
  for (std::vector<std::int64_t> open{element_of(node)}; !open.empty();) {
    const std::int64_t next = open.back();
    open.pop_back();
    if (next == self) {
      throw ValueError(fmt::format(
          "AS_COMPUTE_REQUEST would deadlock: {} cannot serve it until this procedure has ended",
          name_of(node)));
    }
    if (!seen.insert(next).second) continue;
    const auto [first, end] = ensemble_.waits.equal_range(next);
    for (auto wait = first; wait != end; ++wait) open.push_back(wait->second);
  }
  ensemble_.waits.emplace(self, element_of(node));
}

void Exchange::request(const CallArguments& arguments) {
  if (!is_main_ && !served_)
    throw ValueError("AS_COMPUTE_REQUEST is called away from the host, and outside a request");
  const NodeId node = node_of(static_cast<std::int64_t>(arguments[0]));
  if (!is_main_) wait_for(node);
  Request sent{arguments[1], bytes_for("AS_COMPUTE_REQUEST", arguments[2], arguments[3]),
               reply_tag_, element_.node()};
  ++outstanding_;
  context().send(node, {request_tag, request_head + Bytes(arguments[3]), std::move(sent), {}});
}

void Exchange::reply(const char* call, std::optional<std::string> bytes) {
  if (!served_) {
    throw ValueError(fmt::format("{} is called {}", call,
                                 is_main_ ? "outside a procedure" : "after AS_COMPUTE_DONE"));
  }
  const NodeId requester = served_->requester;
  Message message{served_->reply_tag, reply_head, {}, {}};
  if (bytes) {
    message.size += Bytes(bytes->size());
    message.content = std::move(*bytes);
  } else {
    served_.reset();
    drain();
    if (message.tag == reply_to_procedure_tag) {
      const auto [first, end] = ensemble_.waits.equal_range(element_of(requester));
      ensemble_.waits.erase(std::find_if(first, end, [this](const auto& wait) {
        return wait.second == element_of(element_.node());
      }));
    }
  }
  context().send(requester, std::move(message));
}

std::int64_t Exchange::next_size() {
  while (!next_ && outstanding_ > 0) {
    Message message = context().receive(reply_tag_);
    if (message.content.has_value()) {
      next_ = {message.sender, std::any_cast<std::string>(std::move(message.content))};
      session_.allowance().give_back(message_cost + Bytes(next_->bytes.size()));
    } else {
      --outstanding_;
    }
  }
  return next_ ? static_cast<std::int64_t>(next_->bytes.size()) : none;
}

std::int64_t Exchange::receive(const CallArguments& arguments) {
  const std::int64_t size = next_size();
  if (!next_) return none;
  const Data data = std::move(*next_);
  next_.reset();
  if (data.bytes.size() > arguments[1]) {
    throw ValueError(fmt::format("as_receive has room for {} bytes, but {} sent {}", arguments[1],
                                 name_of(data.sender), size));
  }
  const std::int64_t sender = element_of(data.sender);
  const std::array as_int{static_cast<char>(sender), static_cast<char>(sender >> 8), '\0', '\0'};
  try {
    element_.process().write(arguments[0], data.bytes);
    if (arguments[2] != 0) element_.process().write(arguments[2], {as_int.data(), as_int.size()});
  } catch (const riscv::CallError&) {
    throw ValueError("as_receive is given an address that cannot be written");
  }
  return size;
}

void Exchange::drain() {
  while (next_size() != none) next_.reset();
}

}  // namespace nearside::guest
