#include "apps/software/pfs/striped_file.hpp"

#include <algorithm>
#include <utility>

#include "platform/api/in_flight.hpp"

namespace nearside::pfs {

StripedFile::StripedFile(const Spec& spec, std::vector<Server*> servers, Bytes size,
                         Caching caching)
    : spec_(spec), servers_(std::move(servers)) {
  // A file of a few stripes has no use for the other servers.
  servers_.resize(
      std::clamp<std::uint64_t>(units_to_hold(size, spec.stripe_size), 1, servers_.size()));
  striping_ = {static_cast<std::uint32_t>(servers_.size()), spec.stripe_size};
  for (Server* server : servers_)
    objects_.push_back(
        server->allocate(part_of({0, size.value()}, objects_.size()).size(), caching));
}

Span StripedFile::part_of(Span span, std::uint64_t object) const {
  const auto member = static_cast<std::uint32_t>(object);
  return {striping_.address_in(member, span.begin), striping_.address_in(member, span.end)};
}

void StripedFile::fill() {
  for (Object& object : objects_) object.written.add(Span::at({}, object.blocks->size()));
}

// The requests go round the servers, so that all of them have work from the start.
void StripedFile::move(Context& client, Access access, Span span) {
  if (span.size() == Bytes()) return;
  const std::uint64_t first = span.begin / spec_.stripe_size.value();
  const std::uint64_t touched = std::min<std::uint64_t>(
      units_to_hold(Bytes(span.end), spec_.stripe_size) - first, objects_.size());
  Bytes longest;
  for (std::uint64_t turn = 0; turn < touched; ++turn)
    longest = std::max(longest, part_of(span, (first + turn) % objects_.size()).size());

  const std::uint64_t most = spec_.request_size.value();
  for_each_in_flight(client, touched * units_to_hold(longest, spec_.request_size),
                     spec_.requests_in_flight, [&](Context& lane, std::uint64_t request) {
                       const std::uint64_t object = (first + (request % touched)) % objects_.size();
                       const Span part = part_of(span, object);
                       const std::uint64_t begin = part.begin + (request / touched * most);
                       if (begin >= part.end) return;
                       servers_[object]->move(lane, objects_[object], access,
                                              {begin, std::min(begin + most, part.end)});
                     });
}

void StripedFile::sync(Context& client) {
  for_each_in_flight(client, objects_.size(), spec_.requests_in_flight,
                     [this](Context& lane, std::uint64_t object) {
                       servers_[object]->sync(lane, objects_[object]);
                     });
}

}  // namespace nearside::pfs
