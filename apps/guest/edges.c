/* edges THRESHOLD NAME COUNT
 *
 * Prints a map of the edges in each of COUNT images, as PGM. NAME has %d for their numbers, from 0.
 * They are binary PGM with one byte a pixel and no comments. The cores of a disk share the images
 * that lie there, and those of the hosts or the controller share them all. */
#include <nearside/active.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "disks.h"
#include "need.h"
#include "susan.h"

typedef struct {
  int threshold;
  int count;
  char name[248];
} Job;

/* The rows of an image from `first` to `end` parts in `parts` of its height. */
typedef struct {
  int number;
  int first;
  int end;
  int parts;
  int file; /* Once it has been opened. */
} Band;

/* Some of the bytes of a map. */
typedef struct {
  int number;
  uint32_t whole_size;
  uint32_t offset;
  uint32_t size;
  uint8_t bytes[];
} Piece;

/* A map whose pieces are arriving. */
typedef struct {
  Piece* whole;
  uint32_t arrived;
} Map;

/* Each band reads an image's head, with the header. A small one then needs no other read. */
enum { HEAD_SIZE = 65536, MOST_OPEN_AHEAD = 64 };

/* Without snprintf, whose code would take a tenth of a coprocessor's memory. */
static void name_image(const Job* job, int number, char* path) {
  const char* from = job->name;
  while (*from != '\0' && !(from[0] == '%' && from[1] == 'd')) *path++ = *from++;
  if (*from != '\0') {
    int place = 1;
    while (place <= number / 10) place *= 10;
    for (; place > 0; place /= 10) *path++ = (char)('0' + (number / place % 10));
    from += 2;
  }
  memcpy(path, from, strlen(from) + 1);
}

static int is_whole(const Band* band) {
  return band->end - band->first == band->parts;
}

static int least(int a, int b) {
  return a < b ? a : b;
}

static int greatest(int a, int b) {
  return a > b ? a : b;
}

/* Whole images are dealt to the cores in turn. Those that are too few for another round are laid
 * end to end, and cut into a share for each. Returns how many bands are the caller's. */
static int choose_bands(const Job* job, Band* bands) {
  const int self = as_self();
  int* near = need_zeros((size_t)job->count + 1, sizeof *near);
  int images = 0;
  for (int number = 0; number < job->count; ++number) {
    if (self >= AS_DISK(0)) {
      char path[sizeof job->name + 16];
      name_image(job, number, path);
      if (as_disk_of(path) != self) continue;
    }
    near[images++] = number;
  }

  const int rank = as_rank();
  const int ranks = as_rank_count();
  const int left = images % ranks;
  int count = 0;
  for (int i = rank; i < images - left; i += ranks) bands[count++] = (Band){near[i], 0, 1, 1, 0};
  for (long from = (long)rank * left, to = from + left; from < to;) {
    const int first = (int)(from % ranks);
    const int end = least(first + (int)(to - from), ranks);
    bands[count++] = (Band){near[images - left + (from / ranks)], first, end, ranks, 0};
    from += end - first;
  }
  free(near);
  return count;
}

static void open_ahead(const Job* job, Band* band) {
  char path[sizeof job->name + 16];
  name_image(job, band->number, path);
  band->file = open(path, O_RDONLY);
  need(band->file >= 0, "cannot open an image");
  /* The rows after a band are another core's. */
  if (!is_whole(band)) posix_fadvise(band->file, 0, 0, POSIX_FADV_RANDOM);
  posix_fadvise(band->file, 0, is_whole(band) ? 0 : HEAD_SIZE, POSIX_FADV_WILLNEED);
}

static void read_part(int file, char* pgm, size_t from, size_t to) {
  need(pread(file, pgm + from, to - from, (off_t)from) == (ssize_t)(to - from),
       "cannot read an image");
}

static Piece* find_edges(const Likeness* likeness, const Band* band) {
  struct stat status;
  need(fstat(band->file, &status) == 0, "cannot open an image");
  const size_t size = (size_t)status.st_size;
  char* pgm = need_zeros(size + 1, 1);
  const size_t head = is_whole(band) || size < HEAD_SIZE ? size : HEAD_SIZE;
  read_part(band->file, pgm, 0, head);

  need(strncmp(pgm, "P5", 2) == 0, "an image is not binary PGM");
  char* after = pgm + 2;
  const int width = (int)strtol(after, &after, 10);
  const int height = (int)strtol(after, &after, 10);
  need(strtol(after, &after, 10) == 255 && width > 0 && height > 0, "an image has a bad header");
  const size_t header = (size_t)(after + 1 - pgm);
  const size_t row = (size_t)width;
  need(header + (row * (size_t)height) == size, "an image has the wrong size");

  const int first = (int)((long)height * band->first / band->parts);
  const int end = (int)((long)height * band->end / band->parts);
  const int top = greatest(first - SUSAN_REACH, 0);
  const int rows = least(end + SUSAN_REACH, height) - top;
  const size_t start = header + (row * (size_t)top);
  const size_t pixels = row * (size_t)rows;
  if (start + pixels > head)
    read_part(band->file, pgm, start > head ? start : head, start + pixels);
  close(band->file);

  /* The first band also has the header. */
  const size_t lead = band->first == 0 ? header : 0;
  const size_t kept = row * (size_t)(end - first);
  Piece* piece = need_zeros(sizeof(Piece) + lead + pixels, 1);
  *piece = (Piece){band->number, (uint32_t)size, (uint32_t)(header + (row * (size_t)first) - lead),
                   (uint32_t)(lead + kept)};
  memcpy(piece->bytes, pgm, lead);
  uint8_t* edges = piece->bytes + lead;
  uint16_t* responses = need_zeros(pixels, sizeof *responses);
  susan_find_edges(likeness, (const uint8_t*)pgm + start, width, rows, responses, edges);
  if (first > top) memmove(edges, edges + (row * (size_t)(first - top)), kept);
  free(responses);
  free(pgm);
  return piece;
}

static void print(const Piece* piece) {
  fwrite(piece->bytes, 1, piece->size, stdout);
}

static void send(const Piece* piece) {
  if (piece->size > 0) AS_DATA_READY(piece, sizeof(Piece) + piece->size);
}

static void work_through(const Job* job, void (*deliver)(const Piece*)) {
  Band* bands = need_zeros(((size_t)job->count / (size_t)as_rank_count()) + 2, sizeof *bands);
  const int count = choose_bands(job, bands);
  const int ahead = least(disks_for_a_core(), MOST_OPEN_AHEAD);
  Likeness likeness;
  for (int next = 0, opened = 0; next < count; ++next) {
    for (; opened < count && opened <= next + ahead; ++opened) open_ahead(job, &bands[opened]);
    if (next == 0) susan_prepare(&likeness, job->threshold);
    Piece* piece = find_edges(&likeness, &bands[next]);
    deliver(piece);
    free(piece);
  }
  free(bands);
}

static void work_here(const void* job, size_t size) {
  (void)size;
  work_through(job, send);
  AS_COMPUTE_DONE();
}

/* It takes over the piece. */
static void add_piece(Map* map, Piece* piece) {
  map->arrived += piece->size;
  if (piece->size == piece->whole_size) {
    map->whole = piece;
    return;
  }
  if (map->whole == NULL) {
    map->whole = need_zeros(sizeof(Piece) + piece->whole_size, 1);
    map->whole->size = piece->whole_size;
  }
  memcpy(map->whole->bytes + piece->offset, piece->bytes, piece->size);
  free(piece);
}

static void ask_all_cores(const Job* job) {
  AS_COMPUTE_ON_ALL(work_here, job, sizeof *job);
  Map* maps = need_zeros((size_t)job->count + 1, sizeof *maps);
  Map* next = maps;
  for (long size = as_next_size(); size != AS_ALL_DONE; size = as_next_size()) {
    Piece* piece = need_zeros((size_t)size, 1);
    as_receive(piece, (size_t)size, NULL);
    add_piece(&maps[piece->number], piece);
    for (; next->whole != NULL && next->arrived == next->whole->size; ++next) {
      print(next->whole);
      free(next->whole);
    }
  }
  need(next == maps + job->count, "an image is on none of the workers' disks");
  free(maps);
}

int main(int argc, char** argv) {
  need(argc == 4, "usage: edges THRESHOLD NAME COUNT");
  Job job = {(int)strtol(argv[1], NULL, 10), (int)strtol(argv[3], NULL, 10), ""};
  need(job.threshold > 0 && job.count >= 0, "THRESHOLD and COUNT must be positive");
  need(strlen(argv[2]) < sizeof job.name, "the name is too long");
  memcpy(job.name, argv[2], strlen(argv[2]) + 1);
  if (as_has_other_cores()) {
    ask_all_cores(&job);
  } else {
    work_through(&job, print);
  }
  return 0;
}
