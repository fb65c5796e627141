#include "apps/software/kv/server/channel.hpp"

#include <fmt/format.h>

#include <utility>

#include "apps/software/kv/server/messages.hpp"
#include "apps/software/kv/server/peer_copy.hpp"
#include "apps/software/kv/server/refusal.hpp"
#include "apps/software/kv/server/validation.hpp"

namespace nearside::kv {
namespace {

constexpr const char* earlier_message = "an earlier message on its connection";

void carry(Context& context, Gate& direction, NodeId destination, Bytes size) {
  if (context.node() == destination) return;
  const Gate::Pass turn(direction, context, earlier_message);
  context.transfer(destination, size);
}

}  // namespace

std::unique_ptr<Channel> Channel::open(Context& context, Servers& servers, std::uint32_t server,
                                       Identity identity, Caller caller) {
  Server& target = servers[server];
  auto channel = std::make_unique<Channel>(servers, target, identity, caller);
  const NodeId home = context.node();
  carry(context, channel->requests_, target.node(), greeting_size());
  const bool is_accepted = target.add_connection();
  context.on(target.node(),
             [&](Context& there) { carry(there, channel->replies_, home, greeting_size()); });
  if (!is_accepted) return nullptr;
  return channel;
}

Reply Channel::call(Context& context, const Request& request) {
  const NodeId home = context.node();
  const bool is_signed = !(home == server_.node());
  if (is_signed) {
    // Signing takes the turn too, or a short message could overtake a long one.
    const Gate::Pass turn(requests_, context, earlier_message);
    server_.authenticate(context, message_size(request));
    context.transfer(server_.node(), wire_size(request));
  }
  Reply reply;
  context.on(server_.node(), [&](Context& there) {
    reply = serve(there, request, is_signed);
    carry(there, replies_, home, wire_size(request.command, reply));
  });
  if (is_signed) server_.authenticate(context, message_size(reply));
  return reply;
}

Reply Channel::serve(Context& context, const Request& request, bool is_signed) {
  if (std::optional<std::string> fault = find_fault(request, server_.limits()))
    return refusal(Status::invalid_request, std::move(*fault));
  Outstanding& outstanding = server_.outstanding(request.command);
  if (caller_ == Caller::peer) {
    outstanding.wait_for_room(context);
  } else if (outstanding.is_full()) {
    return refusal(Status::service_busy,
                   fmt::format("the server has {} {} outstanding, which is its limit",
                               outstanding.limit(), is_read(request.command) ? "reads" : "writes"));
  }
  const Outstanding::Place place(outstanding, is_p2p(request.command));
  Reply reply = server_.execute(context, identity_, request, is_signed);
  if (reply.status != Status::success || !is_p2p(request.command)) return reply;
  return copy_with_peer(context, servers_, server_, identity_, request);
}

}  // namespace nearside::kv
