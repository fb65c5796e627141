#pragma once

#include <cstdint>
#include <memory>

#include "models/ssd/mapping_cache.hpp"
#include "models/ssd/write_buffer.hpp"

namespace nearside {

/// The flash translation layer: turns reads and writes of logical pages into pieces to be moved.
class Ftl {
 public:
  /// Its components are named within `drive`.
  Ftl(Simulation& simulation, const sc_core::sc_module& drive, const SsdSpec& spec,
      DataMover& mover);

  void access(const PageAccess& access);
  /// Calls back once every write that has completed is in flash.
  void flush(Callback done);
  /// Unmaps the units that lie wholly from byte `begin` up to `end`. It takes no time.
  void trim(std::uint64_t begin, std::uint64_t end);

  /// Those that the FTL knows of.
  [[nodiscard]] FlashCounts counts() const;

 private:
  /// A write that completes only when it is in flash.
  struct DirectWrite {
    Ftl* ftl = nullptr;
    PieceOwner* owner = nullptr;
    PageWrite write;

    void programmed();
  };

  void serve(const PageAccess& access);
  void read(const PageAccess& access);
  void read_from_dram(const PageAccess& access, Bytes size);
  void write_directly(const PageAccess& access);

  FlashBackEnd flash_;
  Regions regions_;
  std::unique_ptr<WriteBuffer> buffer_;  ///< Null if there is none.
  std::unique_ptr<MappingCache> cache_;  ///< Null if the whole table is in DRAM.
  Pool<DirectWrite> direct_writes_;
};

}  // namespace nearside
