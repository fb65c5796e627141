#pragma once

#include <map>
#include <utility>
#include <vector>

#include "apps/software/kv/lsm/entry.hpp"
#include "apps/software/os/cached_files.hpp"

namespace nearside::lsm {

/// The newest writes, and the log that has them too.
class Memtable {
 public:
  struct Record {
    Entry entry;
    Bytes log_end;
  };

  explicit Memtable(os::CachedFiles::Handle log) : log_(std::move(log)) {}

  void add(Record record);

  /// Its newest version, or null.
  [[nodiscard]] const Entry* find(const kv::Key& key) const;
  /// The same for the key that a scan of the range comes to first.
  [[nodiscard]] const Entry* first_in(const kv::KeyRange& range, kv::Direction direction) const;
  /// Every version, in the order of a table.
  [[nodiscard]] std::vector<Entry> sorted() const;

  /// In their order of arrival.
  [[nodiscard]] const std::vector<Record>& records() const { return records_; }
  [[nodiscard]] Bytes size() const { return size_; }
  [[nodiscard]] const os::CachedFiles::Handle& log() const { return log_; }

 private:
  os::CachedFiles::Handle log_;
  std::vector<Record> records_;
  std::map<kv::Key, std::size_t> newest_;
  Bytes size_;
};

}  // namespace nearside::lsm
