#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "apps/software/pfs/burst_buffer.hpp"
#include "apps/software/pfs/striped_file.hpp"
#include "platform/api/program.hpp"

namespace nearside::pfs {

/// Intermediate files go to the burst buffer, if there is one.
enum class Purpose : std::uint8_t { lasting, intermediate };

struct FileOptions {
  Purpose purpose = Purpose::lasting;
  Caching caching = Caching::cached;
  /// A client that is a server too keeps the file whole and to itself, and past the page cache,
  /// since it needs the memory.
  bool prefers_own_node = false;
};

/// What a program's files take at the most, at one time.
struct Footprint {
  Bytes on_servers;
  Bytes more;  ///< Wherever its options put it.
  FileOptions options;
};

/// A parallel file system: files are striped over the servers, and the first also keeps their
/// names. A file has a fixed size, and to read bytes of it that were never written is a
/// SimulationError. It must outlive its files, and no file may be removed while another is being
/// written.
class FileSystem {
 public:
  /// The spec must outlive it, and have been checked for this machine.
  FileSystem(const Spec& spec, const Machine& machine, Placement clients);

  /// Throws InputError unless there is room for `what`. The error points to `input`.
  void check_room(const std::string& what, Footprint footprint, const std::string& input) const;

  /// A file that the `client` finds there when the run starts.
  std::unique_ptr<File> existing(NodeId client, Bytes size, FileOptions options);
  std::unique_ptr<File> create(Context& client, Bytes size, FileOptions options);
  /// Looks a file up. Each client does so before it uses one that it has not created.
  void open(Context& client);
  void remove(Context& client, std::unique_ptr<File> file, FileOptions options);

  /// By servers and buffer nodes, without waiting for storage.
  [[nodiscard]] Bytes read_from_caches() const;
  [[nodiscard]] std::vector<Metric> metrics() const;

 private:
  [[nodiscard]] bool stays_on(NodeId client, FileOptions options) const;
  std::unique_ptr<StripedFile> lay_out(NodeId client, Bytes size, FileOptions options);
  std::unique_ptr<File> create_on_servers(Context& client, Bytes size, FileOptions options);
  void ask_metadata_server(Context& client, Change change);

  const Spec& spec_;
  Placement clients_;
  Placement placement_;  ///< Of the servers.
  Bytes server_capacity_;
  std::deque<Server> servers_;
  BurstBuffer buffer_;
  std::uint64_t files_striped_ = 0;
  std::uint64_t metadata_requests_ = 0;
};

}  // namespace nearside::pfs
