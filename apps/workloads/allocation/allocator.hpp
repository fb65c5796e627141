#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "apps/workloads/allocation/directory.hpp"
#include "apps/workloads/allocation/drive_client.hpp"

namespace nearside::allocation {

struct LookupCounts {
  std::uint64_t lookups = 0;
  std::uint64_t found = 0;
  std::uint64_t drives_searched = 0;
};

/// A metadata server and its clients, all on the node that calls it.
class Allocator {
 public:
  /// `overhead` is the server's operations for each question, on top of its search.
  Allocator(Directory directory, kv::Service& service, std::uint32_t clients, double overhead)
      : directory_(std::move(directory)),
        drives_(service),
        clients_(clients),
        overhead_(overhead) {}

  void connect(Context& context);
  /// Puts the keys, which must be new. Returns those for which there was room.
  std::vector<Prefix> load(Context& context, const std::vector<Prefix>& prefixes, Bytes value_size);
  LookupCounts look_up(Context& context, const std::vector<Prefix>& prefixes);

  [[nodiscard]] const Directory& directory() const { return directory_; }
  [[nodiscard]] Bytes bytes_migrated() const { return drives_.bytes_migrated(); }

 private:
  void charge_question(Context& context) const;
  /// The drive that has counted the key, after any migration that this takes.
  std::optional<Drive> find_room(Context& context, Prefix prefix);
  void relieve(Context& context, const Relief& relief);

  Directory directory_;
  DriveClient drives_;
  std::uint32_t clients_;
  double overhead_;
  std::uint64_t ended_reliefs_ = 0;
  Condition relief_ended_;
};

}  // namespace nearside::allocation
