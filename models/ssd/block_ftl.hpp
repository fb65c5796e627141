#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "models/ssd/ftl.hpp"
#include "models/ssd/mapping_cache.hpp"
#include "models/ssd/write_buffer.hpp"

namespace nearside {

/// The page-mapped FTL, with garbage collection. Each placement handle has blocks of its own.
class BlockFtl : public Ftl {
 public:
  explicit BlockFtl(const FtlSetting& setting);

  BlockResult admit(BlockRequest& request) override;
  void access(const PageAccess& access) override;
  void flush(Callback done) override;
  /// Unmaps the units that lie wholly within.
  void trim(std::uint64_t begin, std::uint64_t end) override;
  void set_busy(bool is_busy) override;
  void start_from(double compressed_share,
                  const std::shared_ptr<const SettledState>& settled) override;
  bool show_state(Ledger& ledger) override;
  [[nodiscard]] FlashCounts counts() const override;

 protected:
  FlashBackEnd& flash() { return flash_; }
  [[nodiscard]] const FlashBackEnd& flash() const { return flash_; }
  /// For a part of a read, as in FlashBackEnd::read.
  virtual void read_flash(const PageAccess& access, std::uint32_t region, RegionPage page,
                          std::uint64_t begin, std::uint64_t end, std::uint64_t gaps) {
    flash_.read(*access.owner, access.requester, access.leased, region, page, begin, end, gaps);
  }
  /// The units of a region from `first` up to `end`, also in writes that are under way.
  void unmap(std::uint32_t region, Unit first, Unit end);

 private:
  /// A write that completes only when it is in flash.
  struct DirectWrite {
    BlockFtl* ftl = nullptr;
    PieceOwner* owner = nullptr;
    PageWrite write;

    void programmed();
  };

  void check_idle();
  void serve(const PageAccess& access);
  void read(const PageAccess& access);
  void write_directly(const PageAccess& access);

  FlashBackEnd flash_;
  Regions regions_;
  std::unique_ptr<WriteBuffer> buffer_;  ///< Null if there is none.
  std::unique_ptr<MappingCache> cache_;  ///< Null if the whole table is in DRAM.
  Pool<DirectWrite> direct_writes_;
  Cause* idling_ = nullptr;  ///< Null if it has nothing to do when idle.
  std::optional<Instant> quiet_since_;
  bool is_check_due_ = false;
  bool has_only_streams_ = true;
  /// What skipped writes would have taken of each region, and then of the SLC cache.
  std::vector<std::uint64_t> pages_owed_;
};

}  // namespace nearside
