#pragma once

#include <cstdint>
#include <vector>

#include "models/disk/mechanism.hpp"
#include "platform/sim/resource.hpp"

namespace nearside::disk {

/// A write, in bytes, on its way into the buffer.
struct CachedWrite {
  std::uint64_t begin = 0;  ///< Of what has no room yet.
  std::uint64_t end = 0;
  bool crosses_bus = false;
  Callback done;
  std::uint64_t pieces_arriving = 0;
};

/// Data that has been acknowledged and is not yet on the medium: a few runs of consecutive bytes,
/// each a ring of one segment. A run is written back at once, half a segment at a time, so that a
/// stream refills one half while the other is written.
class WriteBuffer {
 public:
  WriteBuffer(Agenda& agenda, const DiskSpec& spec, Resource& bus, Mechanism& mechanism);

  /// Takes writes in order, as room is freed.
  void accept(CachedWrite& write);
  /// Calls back once all that it now holds is on the medium.
  void flush(Callback done);
  /// The end of the data that it holds from `address` on; `address` if it has none.
  [[nodiscard]] std::uint64_t holds_until(std::uint64_t address) const;

 private:
  /// Bytes from `begin` to `arrived` are dirty, and those up to `end` are crossing the bus.
  struct Run : MediaJob {
    WriteBuffer* buffer = nullptr;
    std::uint64_t serial = 0;
    std::uint64_t begin = 0;
    std::uint64_t writing_to = 0;  ///< `begin`, unless the job is with the mechanism.
    std::uint64_t arrived = 0;
    std::uint64_t end = 0;

    void write_back();
    void left_medium() override;
  };

  struct Piece {
    WriteBuffer* buffer = nullptr;
    CachedWrite* write = nullptr;
    Run* run = nullptr;
    Bytes size;

    void arrive();
  };

  struct Flush {
    std::uint64_t below_serial = 0;
    Callback done;
  };

  void admit_writes();
  Run* run_to_take(std::uint64_t address);
  void close(Run& run);
  void finish_flushes();

  Agenda& agenda_;
  const DiskSpec& spec_;
  Resource& bus_;
  Mechanism& mechanism_;
  std::uint64_t sector_;
  std::uint64_t ring_size_;

  std::vector<CachedWrite*> waiting_;
  std::vector<Run*> runs_;  ///< Oldest first.
  std::vector<Flush> flushes_;
  std::uint64_t next_serial_ = 0;
  std::uint64_t sealed_below_ = 0;  ///< A run that a flush waits for takes no more.
  Pool<Run> run_pool_;
  Pool<Piece> pieces_;
};

}  // namespace nearside::disk
