#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "apps/software/kv/hash/spill_area.hpp"
#include "apps/software/kv/hash/store_spec.hpp"
#include "apps/software/kv/hash/table.hpp"
#include "platform/api/context.hpp"

namespace nearside::hashtable {

/// Moves a table's records to and from storage. A changed key keeps its old copy there until the
/// change has been saved, so a power cut goes back to that copy. One task may call at a time, but
/// for `cut_power`.
class Saver {
 public:
  /// The costs and the table must outlive it.
  Saver(const StoreCosts& costs, const os::Partition& partition, Table& table)
      : costs_(costs), table_(table), area_(partition) {}

  /// Of a key that the table lacks, as if it had been saved before the run.
  Table::Entry& preload(const kv::Item& item);
  /// Gives the key a value in memory, or none.
  void change(const kv::Key& key, const kv::Value* value);
  /// Whether all changes and one more of this size could be saved at once.
  [[nodiscard]] bool has_room_for(Bytes size) const { return unsaved_size_ + size <= area_.free(); }

  /// In one write and a flush. It leaves out keys that have not changed.
  void save(Context& context, const std::vector<kv::Key>& keys);
  void save_all(Context& context);
  void read(Context& context, const std::vector<Table::Entry*>& entries);

  /// Forgets every record, in no time.
  void clear();
  /// The same for good. If it `overwrites`, it writes over all that it has used.
  void erase(Context& context, bool overwrites);

  /// Nothing is saved or read from now until the matching `recover`.
  void cut_power() { ++cuts_to_recover_; }
  [[nodiscard]] bool is_off() const { return cuts_to_recover_ > 0; }
  void recover(Context& context);

  [[nodiscard]] Bytes bytes_written() const { return bytes_written_; }
  [[nodiscard]] Bytes bytes_read() const { return bytes_read_; }
  [[nodiscard]] std::uint64_t saves() const { return saves_; }

 private:
  struct OldCopy {
    kv::Value value;
    Slot slot;
  };

  /// Of the key's record, or of the header alone that says that it is deleted.
  [[nodiscard]] Bytes size_to_save(const kv::Key& key) const;
  void submit(Context& context, const std::vector<BlockRequest>& requests) const;

  const StoreCosts& costs_;
  Table& table_;
  SpillArea area_;
  std::map<kv::Key, std::optional<OldCopy>> unsaved_;
  Bytes unsaved_size_;
  std::uint32_t cuts_to_recover_ = 0;
  Bytes bytes_written_;
  Bytes bytes_read_;
  std::uint64_t saves_ = 0;
};

}  // namespace nearside::hashtable
