#include "apps/software/kv/server/lookups.hpp"

#include <utility>

#include "apps/software/kv/server/refusal.hpp"

namespace nearside::kv {
namespace {

/// Keys that a search takes from the store at a time if it may have to pass over some.
constexpr std::uint64_t filtered_batch = 64;

Found scan_visible(Context& context, Store& store, KeyRange range, Direction direction,
                   std::uint64_t limit, const Rights& rights, Permission permission) {
  if (rights.allow_all_keys(permission))
    return store.scan(context, range, direction, limit, Fetch::metadata);
  Found visible;
  while (true) {
    const Found batch = store.scan(context, range, direction, filtered_batch, Fetch::metadata);
    visible.waited_for_storage |= batch.waited_for_storage;
    for (const Item& item : batch.items) {
      if (rights.allow(permission, item.key)) visible.items.push_back(item);
      if (visible.items.size() == limit) return visible;
    }
    if (batch.items.size() < filtered_batch) return visible;
    range.start_past(batch.items.back().key, direction);
  }
}

/// Reads no value that the rights hide.
Found first_readable(Context& context, Store& store, KeyRange range, Direction direction,
                     const Rights& rights) {
  if (rights.allow_all_keys(Permission::read))
    return store.scan(context, range, direction, 1, Fetch::value);
  bool waited = false;
  while (true) {
    const Found next = scan_visible(context, store, range, direction, 1, rights, Permission::read);
    waited |= next.waited_for_storage;
    if (next.items.empty()) return {{}, waited};
    Found whole = store.get(context, next.items.front().key, Fetch::value);
    waited |= whole.waited_for_storage;
    if (!whole.items.empty()) return {std::move(whole.items), waited};
    // Another worker has deleted it.
    range.start_past(next.items.front().key, direction);
  }
}

Reply reply_with_item(Found found, Fetch fetch, const char* if_none) {
  Reply reply = found.items.empty() ? refusal(Status::not_found, if_none) : Reply();
  reply.waited_for_storage = found.waited_for_storage;
  if (found.items.empty()) return reply;
  reply.item = std::move(found.items.front());
  Value& value = reply.item.value;
  if (fetch == Fetch::value) {
    reply.value_bytes = value.size;
  } else if (value.details && value.details->bytes) {
    value.details = std::make_shared<Details>(
        Details{value.details->version, value.details->tag, std::nullopt});
  }
  return reply;
}

}  // namespace

Reply find_key(Context& context, Store& store, const Request& request) {
  const Fetch fetch = request.command == Command::get ? Fetch::value : Fetch::metadata;
  return reply_with_item(store.get(context, request.key, fetch), fetch, "there is no such key");
}

Reply find_neighbour(Context& context, Store& store, const Request& request, const Rights& rights) {
  const bool ascends = request.command == Command::get_next;
  const Direction direction = ascends ? Direction::ascending : Direction::descending;
  KeyRange range;
  range.start_past(request.key, direction);
  return reply_with_item(first_readable(context, store, range, direction, rights), Fetch::value,
                         ascends ? "there is no key after it" : "there is no key before it");
}

Reply find_range(Context& context, Store& store, const Request& request, const Rights& rights,
                 std::uint64_t most_keys) {
  Found found = scan_visible(context, store, request.range, request.direction, most_keys, rights,
                             Permission::range);
  Reply reply;
  reply.waited_for_storage = found.waited_for_storage;
  for (Item& item : found.items) reply.keys.push_back(std::move(item.key));
  return reply;
}

}  // namespace nearside::kv
