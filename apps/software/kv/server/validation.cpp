#include "apps/software/kv/server/validation.hpp"

#include <fmt/format.h>

#include <set>
#include <utility>

#include "apps/software/kv/server/messages.hpp"

namespace nearside::kv {
namespace {

/// Keeps the first fault that it finds.
class Inspection {
 public:
  Inspection(const Request& request, const Limits& limits) : limits_(limits) {
    check_fields(request);
    check_size("the message", message_size(request), limits.message_size);
  }

  [[nodiscard]] std::optional<std::string> take_fault() { return std::move(fault_); }

 private:
  void check_fields(const Request& request) {
    switch (request.command) {
      case Command::put:
        check_value(request.value);
        [[fallthrough]];
      case Command::remove:
        check_version(request.stored_version);
        [[fallthrough]];
      case Command::get:
      case Command::get_next:
      case Command::get_previous:
      case Command::get_metadata:
        check_key(request.key);
        break;
      case Command::get_key_range:
        if (request.range.first) check_key(*request.range.first);
        if (request.range.last) check_key(*request.range.last);
        check_count("keys", request.most_keys, limits_.key_range_count);
        break;
      case Command::set_security:
        if (request.new_pin) check_pin(*request.new_pin);
        check_access_lists(request.access_lists);
        [[fallthrough]];
      case Command::secure_erase:
      case Command::instant_erase:
        check_pin(request.pin);
        break;
      case Command::p2p_get:
      case Command::p2p_put:
        check_version(request.stored_version);
        for (const Key& key : request.keys) check_key(key);
        break;
      case Command::flush:
        break;
    }
  }

  void check_key(const Key& key) { check_size("the key", key.size(), limits_.key_size); }
  void check_pin(std::string_view pin) {
    check_size("the PIN", Bytes(pin.size()), limits_.pin_size);
  }
  void check_version(std::string_view version) {
    check_size("the version", Bytes(version.size()), limits_.version_size);
  }

  void check_value(const Value& value) {
    check_size("the value", value.size, limits_.value_size);
    if (!value.details) return;
    const Details& details = *value.details;
    check_version(details.version);
    check_size("the tag", Bytes(details.tag.size()), limits_.tag_size);
    if (details.bytes && Bytes(details.bytes->size()) != value.size) {
      note(fmt::format("the value has {} bytes, but its size is given as {}", details.bytes->size(),
                       value.size.value()));
    }
  }

  void check_access_lists(const std::vector<AccessList>& lists) {
    check_count("identities", lists.size(), limits_.identities);
    std::set<Identity> seen;
    for (const AccessList& list : lists) {
      if (!seen.insert(list.identity).second)
        note(fmt::format("identity {} has two access lists", list.identity));
      for (const Scope& scope : list.scopes) {
        if (scope.permissions.empty())
          note(fmt::format("a scope of identity {} has no permission", list.identity));
        if (Bytes(scope.offset) > limits_.key_size)
          note(fmt::format("a scope of identity {} starts past the longest key", list.identity));
      }
    }
  }

  void check_size(const char* what, Bytes size, Bytes limit) {
    if (size > limit)
      note(fmt::format("{} has {} bytes, and the limit is {}", what, size.value(), limit.value()));
  }
  void check_count(const char* what, std::uint64_t count, std::uint64_t limit) {
    if (count > limit)
      note(fmt::format("it asks for {} {}, and the limit is {}", count, what, limit));
  }
  void note(std::string fault) {
    if (!fault_) fault_ = std::move(fault);
  }

  const Limits& limits_;
  std::optional<std::string> fault_;
};

}  // namespace

std::optional<std::string> find_fault(const Request& request, const Limits& limits) {
  return Inspection(request, limits).take_fault();
}

}  // namespace nearside::kv
