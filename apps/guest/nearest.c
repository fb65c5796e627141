/* nearest DATABASE K LATITUDE LONGITUDE BYTES
 *
 * Prints how many records there are, and then the number and the distance of the K that are nearest
 * to a place. It reads BYTES from each disk at a time. Each core scans its own share and sends its
 * K nearest. The cores of a host read from all the disks in parallel. */
#include "nearest.h"

#include <math.h>
#include <nearside/active.h>
#include <string.h>
#include <unistd.h>

#include "disks.h"
#include "need.h"

typedef struct {
  double latitude;
  double longitude;
  size_t k;
  size_t bytes_a_disk;
  char path[256];
} Query;

typedef struct {
  double distance;
  uint64_t record;
} Match;

typedef struct {
  uint64_t scanned;
  uint64_t count;
  Match nearest[]; /* Nearest first. */
} Found;

static size_t found_size(size_t matches) {
  return sizeof(Found) + (matches * sizeof(Match));
}

/* Of two at the same distance, the earlier record is nearer. */
static int is_nearer(Match a, Match b) {
  return a.distance < b.distance || (a.distance == b.distance && a.record < b.record);
}

static void offer(Found* found, size_t k, Match match) {
  if (found->count == k && !is_nearer(match, found->nearest[k - 1])) return;
  size_t place = found->count < k ? found->count++ : k - 1;
  for (; place > 0 && is_nearer(match, found->nearest[place - 1]); --place) {
    found->nearest[place] = found->nearest[place - 1];
  }
  found->nearest[place] = match;
}

static Found* scan(const Query* query) {
  const size_t room = query->bytes_a_disk * (size_t)disks_for_a_core();
  struct StormRecord* records = need_zeros(room, 1);
  Found* found = need_zeros(found_size(query->k), 1);
  const int file = as_open_share(query->path);
  need(file >= 0, "cannot open the database");
  posix_fadvise(file, 0, 0, POSIX_FADV_SEQUENTIAL);
  for (ssize_t size = read(file, records, room); size > 0; size = read(file, records, room)) {
    const size_t count = (size_t)size / sizeof *records;
    for (size_t i = 0; i < count; ++i) {
      const double north = records[i].latitude - query->latitude;
      const double east = records[i].longitude - query->longitude;
      offer(found, query->k, (Match){sqrt((north * north) + (east * east)), records[i].number});
    }
    found->scanned += count;
  }
  close(file);
  free(records);
  return found;
}

static void scan_here(const void* query, size_t size) {
  (void)size;
  Found* found = scan(query);
  AS_DATA_READY(found, found_size(found->count));
  AS_COMPUTE_DONE();
  free(found);
}

static Found* ask_all_cores(const Query* query) {
  AS_COMPUTE_ON_ALL(scan_here, query, sizeof *query);
  Found* all = need_zeros(found_size(query->k), 1);
  Found* part = need_zeros(found_size(query->k), 1);
  while (as_receive(part, found_size(query->k), NULL) != AS_ALL_DONE) {
    all->scanned += part->scanned;
    for (size_t i = 0; i < part->count; ++i) offer(all, query->k, part->nearest[i]);
  }
  free(part);
  return all;
}

int main(int argc, char** argv) {
  need(argc == 6, "usage: nearest DATABASE K LATITUDE LONGITUDE BYTES");
  Query query = {strtod(argv[3], NULL), strtod(argv[4], NULL), strtoul(argv[2], NULL, 10),
                 strtoul(argv[5], NULL, 10), ""};
  need(strlen(argv[1]) < sizeof query.path, "the database's name is too long");
  need(query.k > 0, "K must be at least 1");
  need(query.bytes_a_disk > 0 && query.bytes_a_disk % sizeof(struct StormRecord) == 0,
       "BYTES must hold whole records");
  memcpy(query.path, argv[1], strlen(argv[1]) + 1);

  Found* found = as_has_other_cores() ? ask_all_cores(&query) : scan(&query);
  printf("%llu\n", (unsigned long long)found->scanned);
  for (size_t i = 0; i < found->count; ++i) {
    printf("%llu %.17g\n", (unsigned long long)found->nearest[i].record,
           found->nearest[i].distance);
  }
  free(found);
  return 0;
}
