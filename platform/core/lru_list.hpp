#pragma once

#include <boost/intrusive/list.hpp>

namespace nearside {

/// Some of the entries of a map, from the least recently used to the most. The map owns them and
/// must not move them, and its values each have a `Link` called `age`. An entry that is erased from
/// the map leaves the list.
template <class Entry>
class LruList {
 public:
  class Link : public boost::intrusive::list_base_hook<
                   boost::intrusive::link_mode<boost::intrusive::auto_unlink>> {
   public:
    [[nodiscard]] Entry& entry() const { return *entry_; }

   private:
    friend LruList;
    Entry* entry_ = nullptr;
  };

  /// Makes it the most recently used, whether or not it was in the list.
  void use(Entry& entry) {
    Link& link = entry.second.age;
    link.unlink();
    link.entry_ = &entry;
    links_.push_back(link);
  }

  [[nodiscard]] bool empty() const { return links_.empty(); }
  [[nodiscard]] Entry& oldest() const { return links_.front().entry(); }
  [[nodiscard]] auto begin() const { return links_.begin(); }
  [[nodiscard]] auto end() const { return links_.end(); }

 private:
  boost::intrusive::list<Link, boost::intrusive::constant_time_size<false>> links_;
};

}  // namespace nearside
