#include "apps/software/kv/server/peer_copy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "apps/software/kv/server/channel.hpp"
#include "apps/software/kv/server/refusal.hpp"
#include "platform/api/waiting.hpp"

namespace nearside::kv {
namespace {

/// Enough to keep both ends and the link busy, and to leave the peer room for its clients.
constexpr std::size_t keys_in_flight = 8;

class PeerCopy {
 public:
  PeerCopy(Server& initiator, Channel& peer, Identity identity, const Request& request)
      : initiator_(initiator),
        peer_(peer),
        identity_(identity),
        request_(request),
        rights_(initiator.security().rights_of(identity)),
        power_cuts_(initiator.power_cuts()) {
    reply_.statuses.assign(request.keys.size(), Status::connection_terminated);
  }

  Reply run(Context& context) {
    keep_in_flight(context, std::min(keys_in_flight, request_.keys.size()), [this](Context& task) {
      if (next_key_ == request_.keys.size() || is_lost()) return false;
      copy_next(task);
      return true;
    });
    if (is_lost()) return power_lost();
    if (failures_ > 0) {
      reply_.status = Status::nested_operation_errors;
      reply_.cause = fmt::format("{} of {} keys were not copied; for the first, {}", failures_,
                                 request_.keys.size(), reply_.cause);
    }
    return std::move(reply_);
  }

 private:
  void copy_next(Context& context) {
    const std::size_t index = next_key_++;
    const Reply copied = copy(context, request_.keys[index]);
    reply_.statuses[index] = copied.status;
    reply_.value_bytes += copied.value_bytes;
    if (copied.status == Status::success) return;
    ++failures_;
    if (index > first_failure_) return;
    first_failure_ = index;
    reply_.cause = copied.cause;
  }

  Reply copy(Context& context, const Key& key) {
    if (!rights_ || !rights_->allow(Permission::p2p, key)) {
      return refusal(Status::not_authorized,
                     fmt::format("no scope of identity {} permits P2P with it", identity_));
    }
    const bool pulls = request_.command == Command::p2p_get;
    Request step;
    step.command = Command::get;
    step.key = key;
    Reply read = pulls ? peer_.call(context, step) : initiator_.execute(context, identity_, step);
    if (pulls || read.status == Status::success)
      initiator_.work_as_client(context, read.value_bytes);
    if (is_lost()) return power_lost();
    if (read.status != Status::success) return read;

    step.command = Command::put;
    step.value = std::move(read.item.value);
    step.stored_version = request_.stored_version;
    step.is_forced = request_.is_forced;
    step.mode = request_.mode;
    return pulls ? initiator_.execute(context, identity_, step) : peer_.call(context, step);
  }

  [[nodiscard]] bool is_lost() const { return initiator_.power_cuts() != power_cuts_; }

  Server& initiator_;
  Channel& peer_;
  Identity identity_;
  const Request& request_;
  std::shared_ptr<const Rights> rights_;
  std::uint64_t power_cuts_;

  std::size_t next_key_ = 0;
  std::size_t failures_ = 0;
  std::size_t first_failure_ = SIZE_MAX;
  Reply reply_;
};

}  // namespace

Reply copy_with_peer(Context& context, Servers& servers, Server& initiator, Identity identity,
                     const Request& request) {
  if (request.peer >= servers.size()) {
    return refusal(Status::remote_connection_error,
                   fmt::format("there is no server {}", request.peer));
  }
  if (&servers[request.peer] == &initiator)
    return refusal(Status::invalid_request, "a server cannot be its own peer");
  const std::uint64_t power_cuts = initiator.power_cuts();
  const auto peer = Channel::open(context, servers, request.peer, identity, Caller::peer);
  if (!peer) {
    return refusal(Status::remote_connection_error,
                   fmt::format("server {} has no room for another connection", request.peer));
  }
  Reply reply = initiator.power_cuts() == power_cuts
                    ? PeerCopy(initiator, *peer, identity, request).run(context)
                    : power_lost();
  peer->close();
  return reply;
}

}  // namespace nearside::kv
