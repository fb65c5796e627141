#include "apps/software/pfs/file_system.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "platform/api/in_flight.hpp"
#include "platform/core/error.hpp"
#include "platform/text/text.hpp"

namespace nearside::pfs {

FileSystem::FileSystem(const Spec& spec, const Machine& machine, Placement clients)
    : spec_(spec),
      clients_(clients),
      placement_(server_placement(machine, clients)),
      server_capacity_(Server::capacity_on(machine, {placement_, 0})),
      buffer_(spec, machine) {
  const std::uint64_t count =
      std::min<std::uint64_t>(spec.servers.value_or(UINT64_MAX), machine.find(placement_)->nodes);
  for (std::uint32_t index = 0; index < count; ++index)
    servers_.emplace_back(spec, machine, NodeId{placement_, index});
}

// Draining needs room for the whole of a file, so a buffer that is too small saves none.
void FileSystem::check_room(const std::string& what, Footprint footprint,
                            const std::string& input) const {
  const bool stays_in_buffer = footprint.options.purpose == Purpose::intermediate &&
                               !stays_on({clients_, 0}, footprint.options) &&
                               footprint.more <= buffer_.capacity();
  const Bytes needed = footprint.on_servers + (stays_in_buffer ? Bytes() : footprint.more);
  const Bytes capacity = server_capacity_ * servers_.size();
  if (needed <= capacity) return;
  const auto in_words = [](Bytes size) {
    return with_prefix(static_cast<double>(size.value()), "B");
  };
  throw InputError(
      Location::named(input),
      fmt::format("{} would take {}, but the disks of {} hold only {}; use less data, or raise {}",
                  what, in_words(needed), counted(servers_.size(), "server"), in_words(capacity),
                  spec_.servers ? "pfs.servers" : "drive.count"));
}

bool FileSystem::stays_on(NodeId client, FileOptions options) const {
  return options.prefers_own_node && client.placement == placement_ &&
         client.index < servers_.size();
}

// Each file starts on the next server, so that small ones do not all land on the first.
std::unique_ptr<StripedFile> FileSystem::lay_out(NodeId client, Bytes size, FileOptions options) {
  if (stays_on(client, options)) {
    return std::make_unique<StripedFile>(spec_, std::vector{&servers_[client.index]}, size,
                                         Caching::direct);
  }
  std::vector<Server*> order(servers_.size());
  for (std::size_t turn = 0; turn < order.size(); ++turn)
    order[turn] = &servers_[(files_striped_ + turn) % order.size()];
  ++files_striped_;
  return std::make_unique<StripedFile>(spec_, std::move(order), size, options.caching);
}

std::unique_ptr<File> FileSystem::existing(NodeId client, Bytes size, FileOptions options) {
  std::unique_ptr<StripedFile> file = lay_out(client, size, options);
  file->fill();
  return file;
}

std::unique_ptr<File> FileSystem::create(Context& client, Bytes size, FileOptions options) {
  if (stays_on(client.node(), options)) return lay_out(client.node(), size, options);
  if (options.purpose == Purpose::lasting || !buffer_.exists())
    return create_on_servers(client, size, options);
  ask_metadata_server(client, Change::on_disk);
  return buffer_.create(size, options.caching, [this, size, options](Context& drainer) {
    return create_on_servers(drainer, size, options);
  });
}

std::unique_ptr<File> FileSystem::create_on_servers(Context& client, Bytes size,
                                                    FileOptions options) {
  ask_metadata_server(client, Change::on_disk);
  std::unique_ptr<StripedFile> file = lay_out(client.node(), size, options);
  const std::vector<Server*>& holders = file->servers();
  for_each_in_flight(
      client, holders.size(), spec_.requests_in_flight,
      [&holders](Context& lane, std::uint64_t index) { holders[index]->ask(lane, Change::none); });
  return file;
}

void FileSystem::open(Context& client) {
  ask_metadata_server(client, Change::none);
}

void FileSystem::remove(Context& client, std::unique_ptr<File> file, FileOptions options) {
  file.reset();
  if (!stays_on(client.node(), options)) ask_metadata_server(client, Change::on_disk);
}

void FileSystem::ask_metadata_server(Context& client, Change change) {
  ++metadata_requests_;
  servers_.front().ask(client, change);
}

Bytes FileSystem::read_from_caches() const {
  Bytes total = buffer_.read_from_caches();
  for (const Server& server : servers_) total += server.read_from_cache();
  return total;
}

std::vector<Metric> FileSystem::metrics() const {
  const auto count = [](Bytes size) { return static_cast<double>(size.value()); };
  Bytes read;
  Bytes written;
  for (const Server& server : servers_) {
    read += server.bytes_moved(Access::read);
    written += server.bytes_moved(Access::write);
  }
  std::vector<Metric> all{{"pfs_read_bytes", count(read)},
                          {"pfs_written_bytes", count(written)},
                          {"pfs_metadata_requests", static_cast<double>(metadata_requests_)}};
  if (!buffer_.exists()) return all;
  all.insert(all.end(), {{"buffer_read_bytes", count(buffer_.bytes_moved(Access::read))},
                         {"buffer_written_bytes", count(buffer_.bytes_moved(Access::write))},
                         {"buffer_drained_bytes", count(buffer_.drained())},
                         {"buffer_stall_s", to_seconds(buffer_.stall_time())}});
  return all;
}

}  // namespace nearside::pfs
