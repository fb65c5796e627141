#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "platform/api/key_value.hpp"

namespace nearside::kv {

/// What one identity may do.
class Rights {
 public:
  explicit Rights(std::vector<Scope> scopes) : scopes_(std::move(scopes)) {}

  [[nodiscard]] bool allow(Permission permission, const Key& key) const;
  [[nodiscard]] bool allow_some_keys(Permission permission) const;
  [[nodiscard]] bool allow_all_keys(Permission permission) const;

 private:
  std::vector<Scope> scopes_;
};

/// A server's access lists and PIN. A new one is as it leaves the factory.
class Security {
 public:
  Security();

  /// Null for an unknown identity. They stay valid when the lists are replaced.
  [[nodiscard]] std::shared_ptr<const Rights> rights_of(Identity identity) const;
  /// Empty if the identity may make the request.
  [[nodiscard]] std::optional<Reply> refuse(Identity identity, const Request& request) const;
  /// Carries out a set_security that has not been refused.
  void change(const Request& request);

 private:
  std::map<Identity, std::shared_ptr<const Rights>> rights_;
  std::string pin_;
};

}  // namespace nearside::kv
