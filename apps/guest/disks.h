/* How the built-in programs keep the disks busy. */
#ifndef NEARSIDE_DISKS_H
#define NEARSIDE_DISKS_H

#include <nearside/active.h>

/* From how many disks the caller must read at once, so that the cores together read from all. */
static inline int disks_for_a_core(void) {
  const int disks = as_self() < AS_DISK(0) ? as_disk_count() : 1;
  return disks > 0 ? ((disks - 1) / as_rank_count()) + 1 : 1;
}

#endif
