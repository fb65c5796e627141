#pragma once

#include <vector>

#include "apps/software/pfs/server.hpp"
#include "platform/core/stripe_map.hpp"

namespace nearside::pfs {

/// A file with an object on each of some servers.
class StripedFile final : public File {
 public:
  /// Takes no time. Its first stripe goes to the first of the servers.
  StripedFile(const Spec& spec, std::vector<Server*> servers, Bytes size, Caching caching);

  /// Makes all of it count as written before the run, and long out of every cache.
  void fill();
  [[nodiscard]] const std::vector<Server*>& servers() const { return servers_; }

  void move(Context& client, Access access, Span span) override;
  void sync(Context& client) override;

 private:
  /// What an object has of a span lies together in it.
  [[nodiscard]] Span part_of(Span span, std::uint64_t object) const;

  const Spec& spec_;
  std::vector<Server*> servers_;
  StripeMap striping_;
  std::vector<Object> objects_;
};

}  // namespace nearside::pfs
