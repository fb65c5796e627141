#include "apps/software/kv/server/server.hpp"

#include <fmt/format.h>

#include "apps/software/kv/server/lookups.hpp"
#include "apps/software/kv/server/messages.hpp"
#include "apps/software/kv/server/refusal.hpp"
#include "platform/core/error.hpp"

namespace nearside::kv {
namespace {

constexpr const char* a_worker = "a worker of the server";

double cost_of(Bytes size, double each_byte) {
  return static_cast<double>(size.value()) * each_byte;
}

constexpr const char* request_key = "service.operations.request";
constexpr const char* byte_key = "service.operations.byte";

void charge(Context& context, std::initializer_list<KeyedOperations> parts) {
  const Work work = software(parts);
  if (work.operations[Operation::other] > 0) context.compute(work);
}

/// Of a put or a delete that is not forced.
Reply check_version(const Request& request, const Found& stored) {
  if (stored.items.empty()) {
    if (request.command == Command::remove)
      return refusal(Status::not_found, "there is no such key");
    if (request.stored_version.empty()) return {};
    return refusal(Status::version_mismatch, "the key is new, so it has no stored version");
  }
  const std::string_view version = stored.items.front().value.version();
  if (version == request.stored_version) return {};
  return refusal(Status::version_mismatch,
                 fmt::format("the stored version is {}, not {}", in_quotes(version),
                             in_quotes(request.stored_version)));
}

Reply reply_for(Outcome outcome) {
  if (outcome == Outcome::no_space) return refusal(Status::no_space, "the store is full");
  if (outcome == Outcome::no_memory)
    return refusal(Status::no_space, "the store's keys fill its memory");
  return outcome == Outcome::done ? Reply() : power_lost();
}

}  // namespace

Server::Server(const ClusterSpec& spec, const Machine& machine, NodeId node)
    : spec_(spec.service),
      node_(node),
      store_(spec.store.make_store(machine, node)),
      worker_count_(
          static_cast<std::uint32_t>(spec_.workers.value_or(machine.find(node.placement)->cores))),
      workers_(worker_count_),
      reads_(spec_.limits.outstanding_reads),
      writes_(spec_.limits.outstanding_writes) {}

Outstanding& Server::outstanding(Command command) {
  return is_read(command) ? reads_ : writes_;
}

bool Server::add_connection() {
  if (connections_ == spec_.limits.connections) return false;
  ++connections_;
  return true;
}

void Server::cut_power(Context& context) {
  ++power_cuts_;
  store_->cut_power(context);
}

void Server::work_as_client(Context& context, Bytes value) {
  const Gate::Pass worker(workers_, context, a_worker);
  charge(context, {{request_key, spec_.operations.request},
                   {"service.operations.peer_byte", cost_of(value, spec_.operations.peer_byte)}});
}

KeyedOperations Server::hmac_of(Bytes message) const {
  return {"service.operations.hmac_block",
          static_cast<double>(hmac_blocks(message)) * spec_.operations.hmac_block};
}

void Server::authenticate(Context& context, Bytes message) const {
  charge(context, {hmac_of(message)});
}

Reply Server::execute(Context& context, Identity identity, const Request& request, bool is_signed) {
  const Errand errand{identity, request, power_cuts_, is_signed};
  if (is_erase(request.command)) return work_alone(context, errand);
  const Gate::Pass worker(workers_, context, a_worker);
  // The lock comes before any work, so that a small value cannot overtake a large one. It also
  // makes one step of a version's check and its write.
  if (request.command == Command::put || request.command == Command::remove) {
    const KeyLocks::Lock lock(key_locks_, context, request.key);
    return work(context, errand);
  }
  if (request.command == Command::get || request.command == Command::get_metadata)
    key_locks_.wait_for(context, request.key);
  return work(context, errand);
}

Reply Server::work_alone(Context& context, const Errand& errand) {
  // Two that each held some of the workers would wait for each other.
  const Gate::Pass turn(erases_, context, "an earlier erase");
  std::deque<Gate::Pass> all_workers;
  while (all_workers.size() < worker_count_) all_workers.emplace_back(workers_, context, a_worker);
  return work(context, errand);
}

Reply Server::work(Context& context, const Errand& errand) {
  if (is_lost(errand)) return power_lost();
  const Request& request = errand.request;
  const ServiceCosts& costs = spec_.operations;
  const Bytes arriving = request.command == Command::put ? request.value.size : Bytes();
  charge(context, {{request_key, costs.request},
                   {byte_key, cost_of(arriving, costs.byte)},
                   errand.is_signed ? hmac_of(message_size(request)) : KeyedOperations()});
  if (is_lost(errand)) return power_lost();
  std::optional<Reply> refused = security_.refuse(errand.identity, request);
  Reply reply = refused ? std::move(*refused) : dispatch(context, errand);
  const Bytes leaving = returns_value(request.command) ? reply.value_bytes : Bytes();
  charge(context, {{byte_key, cost_of(leaving, costs.byte)},
                   errand.is_signed ? hmac_of(message_size(reply)) : KeyedOperations()});
  if (is_lost(errand)) return power_lost();
  return reply;
}

Reply Server::dispatch(Context& context, const Errand& errand) {
  const Request& request = errand.request;
  const std::shared_ptr<const Rights> rights = security_.rights_of(errand.identity);
  switch (request.command) {
    case Command::put:
    case Command::remove:
      return write(context, errand);
    case Command::get:
    case Command::get_metadata:
      return find_key(context, *store_, request);
    case Command::get_next:
    case Command::get_previous:
      return find_neighbour(context, *store_, request, *rights);
    case Command::get_key_range:
      return find_range(context, *store_, request, *rights,
                        request.most_keys > 0 ? request.most_keys : spec_.limits.key_range_count);
    case Command::flush:
      return reply_for(store_->flush(context));
    case Command::secure_erase:
    case Command::instant_erase:
      store_->erase(context, request.command == Command::secure_erase);
      security_ = Security();
      break;
    case Command::set_security:
      security_.change(request);
      break;
    case Command::p2p_get:
    case Command::p2p_put:
      break;
  }
  return {};
}

Reply Server::write(Context& context, const Errand& errand) {
  const Request& request = errand.request;
  Found stored;
  Reply reply;
  if (!request.is_forced) {
    stored = store_->get(context, request.key, Fetch::metadata);
    reply = is_lost(errand) ? power_lost() : check_version(request, stored);
  }
  if (reply.status == Status::success) {
    const bool puts = request.command == Command::put;
    reply = reply_for(puts ? store_->put(context, request.key, request.value, request.mode)
                           : store_->remove(context, request.key, request.mode));
    if (puts && reply.status == Status::success) reply.value_bytes = request.value.size;
  }
  reply.waited_for_storage = stored.waited_for_storage;
  return reply;
}

}  // namespace nearside::kv
