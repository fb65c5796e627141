/* requests TASK [ARGUMENT]: uses and misuses remote procedures. */
#include <nearside/active.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static int calls;
static char buffer[1 << 20];

static void introduce(const void* greeting, size_t size) {
  char text[64];
  const int length = snprintf(text, sizeof text, "%.*s %d.%d", (int)size, (const char*)greeting,
                              as_self(), ++calls);
  AS_DATA_READY(text, (size_t)length);
}

static void delegate(const void* greeting, size_t size) {
  for (int disk = 0; disk < as_disk_count(); ++disk) {
    AS_COMPUTE_REQUEST(AS_DISK(disk), introduce, greeting, size);
  }
  for (long got = 0; (got = as_receive(buffer, sizeof buffer, NULL)) != AS_ALL_DONE;) {
    AS_DATA_READY(buffer, (size_t)got);
  }
}

static void read_own_part(const void* path, size_t size) {
  (void)size;
  const int file = as_open_local(path);
  size_t held = 0;
  for (ssize_t got = 0; (got = read(file, buffer + held, 700)) > 0;) held += (size_t)got;
  AS_DATA_READY(buffer, held);
}

static void give_rank(const void* unused, size_t size) {
  (void)unused, (void)size;
  char text[64];
  const int length =
      snprintf(text, sizeof text, "%d of %d, %d", as_rank(), as_rank_count(), ++calls);
  AS_DATA_READY(text, (size_t)length);
}

/* Every core asks the first of its own element, which cannot ask itself. */
static void ask_first_core(const void* unused, size_t size) {
  if (as_rank() == 0) return;
  AS_COMPUTE_REQUEST(as_self(), give_rank, unused, size);
  const long got = as_receive(buffer, sizeof buffer, NULL);
  AS_DATA_READY(buffer, (size_t)got);
}

static void fill_buffer(const void* unused, size_t size) {
  (void)unused, (void)size;
  memset(buffer, 1, sizeof buffer);
}

static void misbehave(const void* how, size_t size) {
  (void)size;
  if (strcmp(how, "print") == 0) printf("from %d", as_self());
  if (strcmp(how, "exit") == 0) exit(7);
  if (strcmp(how, "wild") == 0) AS_DATA_READY((void*)16, 8);
  if (strcmp(how, "all") == 0) AS_COMPUTE_ON_ALL(introduce, "", 0);
  if (strcmp(how, "large") == 0) AS_DATA_READY(buffer, 100);
  if (strcmp(how, "circle") == 0) AS_COMPUTE_REQUEST(as_self(), introduce, "", 0);
  if (strcmp(how, "ping") == 0) AS_COMPUTE_REQUEST(as_self() ^ 1, misbehave, how, 5);
  while (strcmp(how, "flood") == 0) AS_DATA_READY(buffer, sizeof buffer);
  AS_COMPUTE_DONE();
  if (strcmp(how, "late") == 0) AS_DATA_READY("", 0);
}

static double seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + ((double)now.tv_nsec * 1e-9);
}

static void print_replies(size_t room) {
  int sender = -1;
  for (long size = 0; (size = as_receive(buffer, room, &sender)) != AS_ALL_DONE;) {
    printf("%d:%.*s\n", sender, (int)size, buffer);
  }
}

int main(int argc, char** argv) {
  const char* task = argv[1];
  const char* word = argc > 2 ? argv[2] : "";
  calls = 100;
  if (strcmp(task, "twice") == 0) {
    for (int i = 0; i < 2 * as_worker_count(); ++i) {
      AS_COMPUTE_REQUEST(as_worker(i / 2), introduce, "hi", 2);
    }
  } else if (strcmp(task, "through") == 0) {
    AS_COMPUTE_REQUEST(AS_CONTROLLER, delegate, "hi", 2);
  } else if (strcmp(task, "parts") == 0) {
    printf("begins on %d\n", as_disk_of(word));
    for (int i = 0; i < as_worker_count(); ++i) {
      AS_COMPUTE_REQUEST(as_worker(i), read_own_part, word, strlen(word) + 1);
    }
  } else if (strcmp(task, "ranks") == 0) {
    AS_COMPUTE_ON_ALL(give_rank, "", 0);
    AS_COMPUTE_ON_ALL(give_rank, "", 0);
  } else if (strcmp(task, "first") == 0) {
    AS_COMPUTE_ON_ALL(ask_first_core, "", 0);
  } else if (strcmp(task, "fill") == 0) {
    AS_COMPUTE_ON_ALL(fill_buffer, "", 0);
  } else if (strcmp(task, "time") == 0) {
    const double start = seconds();
    AS_COMPUTE_REQUEST(AS_DISK(0), misbehave, buffer, strtoul(word, NULL, 10));
    printf("%.9f\n", seconds() - start);
  } else if (strcmp(task, "outside") == 0) {
    AS_COMPUTE_DONE();
  } else {
    AS_COMPUTE_REQUEST(AS_DISK((int)strtol(word, NULL, 10)), misbehave, task, strlen(task) + 1);
    if (strcmp(task, "flood") == 0) sleep(100);
    print_replies(10);
  }
  print_replies(sizeof buffer);
  return 0;
}
