/* transfers TASK [ARGUMENT]...: patterns of reads and writes, for tests of their timing. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for O_DIRECT and pwritev2. */
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

enum { BLOCK = 4096, PICKS = 40, WRITES = 20 };

static _Alignas(BLOCK) char block[BLOCK];

static int is(const char* word, const char* wanted) {
  return strcmp(word, wanted) == 0;
}

static void think(long steps) {
  for (volatile long step = 0; step < steps; ++step) {
  }
}

/* scan HOW STEPS BLOCKS: reads up to so many blocks in order, and thinks after each. */
static int scan(const char* how, long steps, long blocks) {
  const int file = open("data", O_RDONLY | (is(how, "direct") ? O_DIRECT : 0));
  if (file < 0) return 3;
  if (is(how, "made-direct")) fcntl(file, F_SETFL, O_DIRECT);
  if (is(how, "random")) posix_fadvise(file, 0, 0, POSIX_FADV_RANDOM);
  if (is(how, "sequential")) posix_fadvise(file, 0, 0, POSIX_FADV_SEQUENTIAL);
  long done = 0;
  for (; done < blocks && read(file, block, BLOCK) > 0; ++done) think(steps);
  printf("%ld\n", done);
  return 0;
}

/* merge WAYS: reads so many parts of the file side by side. */
static int merge(long ways) {
  const int file = open("data", O_RDONLY);
  if (file < 0) return 3;
  const off_t part = lseek(file, 0, SEEK_END) / ways;
  for (off_t done = 0; done < part; done += BLOCK) {
    for (long way = 0; way < ways; ++way) {
      if (pread(file, block, BLOCK, (way * part) + done) != BLOCK) return 1;
    }
  }
  return 0;
}

/* pick HOW BLOCKS: reads records of so many blocks at random places, a block at a time. */
static int pick(const char* how, long blocks) {
  const int file = open("data", O_RDONLY);
  if (file < 0) return 3;
  const uint64_t places = (uint64_t)((lseek(file, 0, SEEK_END) / BLOCK) - blocks);
  off_t starts[PICKS];
  uint64_t state = 1;
  for (int i = 0; i < PICKS; ++i) {
    state = (state * 6364136223846793005U) + 1442695040888963407U;
    starts[i] = (off_t)((state >> 33U) % places * BLOCK);
    if (is(how, "announced")) posix_fadvise(file, starts[i], blocks * BLOCK, POSIX_FADV_WILLNEED);
  }
  for (int i = 0; i < PICKS; ++i) {
    for (long j = 0; j < blocks; ++j) {
      if (pread(file, block, BLOCK, starts[i] + (j * BLOCK)) != BLOCK) return 1;
    }
  }
  return 0;
}

/* append HOW, overwrite HOW: writes blocks, and makes each durable in that way. */
static int keep_log(const char* how, int overwrites) {
  const int flags = (is(how, "O_SYNC") ? O_SYNC : 0) | (is(how, "O_DSYNC") ? O_DSYNC : 0);
  const int file = open(overwrites ? "data" : "log", O_WRONLY | O_CREAT | flags, 0644);
  if (file < 0) return 3;
  /* Linux neither sets nor clears them here. */
  fcntl(file, F_SETFL, flags ^ O_SYNC);
  const struct iovec all = {block, BLOCK};
  const int once = (is(how, "RWF_SYNC") ? RWF_SYNC : 0) | (is(how, "RWF_DSYNC") ? RWF_DSYNC : 0);
  for (long i = 0; i < WRITES; ++i) {
    lseek(file, i * BLOCK, SEEK_SET);
    ssize_t written = 0;
    if (once != 0) {
      written = pwritev2(file, &all, 1, -1, once);
    } else if (i % 3 == 0) {
      written = write(file, block, BLOCK);
    } else {
      written = i % 3 == 1 ? pwrite(file, block, BLOCK, i * BLOCK) : writev(file, &all, 1);
    }
    if (written != BLOCK) return 1;
    if (is(how, "fsync")) fsync(file);
    if (is(how, "fdatasync")) fdatasync(file);
  }
  return close(file);
}

static long number(const char* text) {
  return strtol(text, NULL, 10);
}

int main(int argc, char** argv) {
  if (argc == 5 && is(argv[1], "scan")) return scan(argv[2], number(argv[3]), number(argv[4]));
  if (argc == 4 && is(argv[1], "pick")) return pick(argv[2], number(argv[3]));
  if (argc == 3 && is(argv[1], "merge")) return merge(number(argv[2]));
  return argc == 3 ? keep_log(argv[2], is(argv[1], "overwrite")) : 2;
}
