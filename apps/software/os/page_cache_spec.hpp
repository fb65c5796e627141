#pragma once

#include <string>

#include "platform/core/parameters.hpp"

namespace nearside::os {

/// An operating system's page cache. The defaults are those of Linux.
struct PageCacheSpec {
  Bytes read_ahead;
  double background_share = 0;
  double dirty_share = 0;
  Duration dirty_time;

  void declare(Parameters& keys) {
    keys.add("read_ahead", read_ahead, {"0B", "64MiB"},
             "The least that a miss reads for each drive, if it continues the file's last read")
        .or_default("128KiB");
    keys.add("background_share", background_share, {"0", "1"},
             "The share of the page cache that is dirty when write-back starts")
        .or_default("0.1");
    keys.add("dirty_share", dirty_share, {"0", "1"}, "The share at which writers wait")
        .or_default("0.2");
    keys.add("dirty_time", dirty_time, {"0s", "3600s"},
             "Data that has been dirty this long is written back, at the next use of any file")
        .or_default("30s");
  }

  /// Throws InputError for values that cannot work together. The `group` is that of its keys.
  void check(const Config& config, const std::string& group) const {
    if (background_share <= dirty_share) return;
    refuse_settings(config, {group + ".background_share", group + ".dirty_share"},
                    group +
                        ".background_share is above dirty_share, so writers would wait for a "
                        "write-back that has not started");
  }
};

}  // namespace nearside::os
