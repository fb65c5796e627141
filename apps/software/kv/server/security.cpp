#include "apps/software/kv/server/security.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "apps/software/kv/server/refusal.hpp"

namespace nearside::kv {
namespace {

bool grants(const Scope& scope, Permission permission) {
  return std::find(scope.permissions.begin(), scope.permissions.end(), permission) !=
         scope.permissions.end();
}

bool covers(const Scope& scope, const Key& key) {
  if (scope.bytes.empty()) return true;
  return scope.offset + scope.bytes.size() <= key.size().value() &&
         key.bytes().compare(scope.offset, scope.bytes.size(), scope.bytes) == 0;
}

/// A command that searches or copies is let in if some key is open to it. It checks each later.
bool permits(const Rights& rights, const Request& request) {
  switch (request.command) {
    case Command::put:
      return rights.allow(Permission::write, request.key);
    case Command::remove:
      return rights.allow(Permission::remove, request.key);
    case Command::get:
    case Command::get_metadata:
      return rights.allow(Permission::read, request.key);
    case Command::get_next:
    case Command::get_previous:
      return rights.allow_some_keys(Permission::read);
    case Command::get_key_range:
      return rights.allow_some_keys(Permission::range);
    case Command::set_security:
      return rights.allow_some_keys(Permission::security);
    case Command::p2p_get:
    case Command::p2p_put:
      return rights.allow_some_keys(Permission::p2p);
    case Command::flush:
    case Command::secure_erase:
    case Command::instant_erase:
      break;
  }
  return true;
}

}  // namespace

bool Rights::allow(Permission permission, const Key& key) const {
  return std::any_of(scopes_.begin(), scopes_.end(), [&](const Scope& scope) {
    return grants(scope, permission) && covers(scope, key);
  });
}

bool Rights::allow_some_keys(Permission permission) const {
  return std::any_of(scopes_.begin(), scopes_.end(),
                     [permission](const Scope& scope) { return grants(scope, permission); });
}

bool Rights::allow_all_keys(Permission permission) const {
  return allow(permission, Key());
}

Security::Security() {
  Scope everything;
  everything.permissions = {Permission::read,    Permission::write, Permission::remove,
                            Permission::range,   Permission::setup, Permission::p2p,
                            Permission::security};
  rights_[first_identity] = std::make_shared<Rights>(std::vector{everything});
}

std::shared_ptr<const Rights> Security::rights_of(Identity identity) const {
  const auto found = rights_.find(identity);
  return found == rights_.end() ? nullptr : found->second;
}

std::optional<Reply> Security::refuse(Identity identity, const Request& request) const {
  // An erase names no identity, so that it can free a server that has locked everyone out.
  const bool erases = is_erase(request.command);
  if (!erases) {
    const auto found = rights_.find(identity);
    if (found == rights_.end())
      return refusal(Status::hmac_failure, fmt::format("identity {} is not known", identity));
    if (!permits(*found->second, request)) {
      return refusal(Status::not_authorized, fmt::format("no scope of identity {} permits this {}",
                                                         identity, name_of(request.command)));
    }
  }
  const bool needs_pin = erases || (request.command == Command::set_security && request.new_pin);
  if (needs_pin && request.pin != pin_) return refusal(Status::not_authorized, "the PIN is wrong");
  return std::nullopt;
}

void Security::change(const Request& request) {
  if (request.new_pin) pin_ = *request.new_pin;
  if (request.access_lists.empty()) return;
  rights_.clear();
  for (const AccessList& list : request.access_lists)
    rights_[list.identity] = std::make_shared<Rights>(list.scopes);
}

}  // namespace nearside::kv
