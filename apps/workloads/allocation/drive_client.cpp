#include "apps/workloads/allocation/drive_client.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "apps/software/kv/server/messages.hpp"
#include "apps/workloads/allocation/prefixes.hpp"
#include "platform/api/key_value_client.hpp"
#include "platform/core/error.hpp"

namespace nearside::allocation {
namespace {

/// Its keys are all new or known to be there, so no write needs a version.
kv::Request forced(kv::Command command) {
  kv::Request request;
  request.command = command;
  request.is_forced = true;
  return request;
}

std::uint64_t keys_in_message(Bytes limit) {
  kv::Request request = forced(kv::Command::p2p_put);
  const Bytes empty = kv::message_size(request);
  request.keys.push_back(key_of(0));
  return (limit - empty).value() / (kv::message_size(request) - empty).value();
}

}  // namespace

DriveClient::DriveClient(kv::Service& service)
    : service_(service),
      links_(service.servers(), Link(service.limits())),
      keys_at_once_(std::min<std::uint64_t>(service.limits().key_range_count,
                                            keys_in_message(service.limits().message_size))) {}

void DriveClient::connect(Context& context, Drive drive) {
  links_[drive].connection = service_.connect(context, drive, kv::first_identity);
}

kv::Reply DriveClient::call(Context& context, Drive drive, const kv::Request& request) {
  Link& link = links_[drive];
  const Gate::Pass place(kv::is_read(request.command) ? link.reads : link.writes, context,
                         "a drive to answer an earlier request");
  kv::Reply reply = kv::reported_call(context, service_, link.connection, request);
  if (reply.status != kv::Status::success && reply.status != kv::Status::not_found) {
    const char* remedy = reply.status == kv::Status::no_space
                             ? "; lower workload.drive_capacity, which counts only live values"
                             : "";
    throw SimulationError(fmt::format("drive {} answered a {} with {}: {}{}", drive,
                                      name_of(request.command), name_of(reply.status), reply.cause,
                                      remedy));
  }
  return reply;
}

void DriveClient::put(Context& context, Drive drive, Prefix prefix, Bytes value_size) {
  kv::Request request = forced(kv::Command::put);
  request.key = key_of(prefix);
  request.value.size = value_size;
  Link& link = links_[drive];
  ++link.puts;
  call(context, drive, request);
  --link.puts;
  link.put_ended.notify();
}

bool DriveClient::has(Context& context, Drive drive, Prefix prefix) {
  kv::Request request;
  request.key = key_of(prefix);
  return call(context, drive, request).status == kv::Status::success;
}

Prefix DriveClient::migrate(Context& context, const Move& move) {
  if (move.keys == 0) return 0;
  for (const Drive drive : {move.from, move.to}) {
    Link& link = links_[drive];
    link.put_ended.wait_until(context, "the puts before a migration",
                              [&link] { return link.puts == 0; });
  }
  const std::vector<kv::Key> keys = copy(context, move);
  call(context, move.to, forced(kv::Command::flush));
  kv::Request removal = forced(kv::Command::remove);
  for (const kv::Key& key : keys) {
    removal.key = key;
    call(context, move.from, removal);
  }
  return prefix_of(keys.back());
}

/// Returns the keys, from the highest down.
std::vector<kv::Key> DriveClient::copy(Context& context, const Move& move) {
  kv::Request listing;
  listing.command = kv::Command::get_key_range;
  listing.direction = kv::Direction::descending;
  listing.range.includes_last = false;
  kv::Request push = forced(kv::Command::p2p_put);
  push.peer = move.to;

  std::vector<kv::Key> keys;
  while (keys.size() < move.keys) {
    listing.most_keys = std::min(keys_at_once_, move.keys - keys.size());
    push.keys = call(context, move.from, listing).keys;
    if (push.keys.empty()) {
      throw SimulationError(
          fmt::format("drive {} has fewer keys than the metadata server counted", move.from));
    }
    bytes_migrated_ += call(context, move.from, push).value_bytes;
    keys.insert(keys.end(), push.keys.begin(), push.keys.end());
    listing.range.last = keys.back();
  }
  return keys;
}

}  // namespace nearside::allocation
