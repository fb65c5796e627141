/* Remote procedures for active storage: see docs/workloads/programs.md.
 *
 * `main` runs on the host. An element that is sent a request starts the same program, as far as
 * `main`, and then runs the procedure. Elements share files, and no memory.
 *
 * Outside the simulator, natively or under an emulator, there are no workers and no disks. */
#ifndef NEARSIDE_ACTIVE_H
#define NEARSIDE_ACTIVE_H

#include <fcntl.h>
#include <nearside/abi.h>
#include <stddef.h>
#include <stdio.h>

NEARSIDE_NOTE(NEARSIDE_NOTE_ACTIVE, 0)

/* The processing elements. */
#define AS_HOST ((int)NEARSIDE_HOST)
#define AS_CONTROLLER ((int)NEARSIDE_CONTROLLER)
#define AS_DISK(index) ((int)NEARSIDE_FIRST_DISK + (index))

/* What as_receive and as_next_size give once every request has been answered in full. */
#define AS_ALL_DONE (-1)

typedef void (*AsProcedure)(const void* arguments, size_t size);

/* Gives `otherwise` where nothing serves the call. */
static inline long as_call_(enum NearsideCall call, long otherwise, long a, long b, long c,
                            long d) {
#if defined(__riscv) && __riscv_xlen == 64
  register long a0 __asm__("a0") = a;
  register long a1 __asm__("a1") = b;
  register long a2 __asm__("a2") = c;
  register long a3 __asm__("a3") = d;
  register long a7 __asm__("a7") = call;
  __asm__ volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a3), "r"(a7) : "memory");
  return a0 < 0 ? otherwise : a0;
#else
  (void)call, (void)a, (void)b, (void)c, (void)d;
  return otherwise;
#endif
}

/* The element that this runs on. */
static inline int as_self(void) {
  return (int)as_call_(NEARSIDE_CALL_SELF, AS_HOST, 0, 0, 0, 0);
}

/* The disks that hold files, whether or not they have processors. */
static inline int as_disk_count(void) {
  return (int)as_call_(NEARSIDE_CALL_DISK_COUNT, 0, 0, 0, 0, 0);
}

/* The elements that --on has chosen for the work. With none, the host is to do it itself. */
static inline int as_worker_count(void) {
  return (int)as_call_(NEARSIDE_CALL_WORKER_COUNT, 0, 0, 0, 0, 0);
}
static inline int as_worker(int index) {
  return (int)as_call_(NEARSIDE_CALL_WORKER, -1, index, 0, 0, 0);
}

/* The AS_DISK on which a file begins, or -1 if there is no such file. */
static inline int as_disk_of(const char* path) {
  return (int)as_call_(NEARSIDE_CALL_DISK_OF, -1, (long)path, 0, 0, 0);
}

/* How many cores have the same data nearest to them as the caller: those of its disk, of the
 * controller, or of all the hosts. Its rank is its number among them, from 0. */
static inline int as_rank_count(void) {
  return (int)as_call_(NEARSIDE_CALL_RANK_COUNT, 1, 0, 0, 0, 0);
}
static inline int as_rank(void) {
  return (int)as_call_(NEARSIDE_CALL_RANK, 0, 0, 0, 0, 0);
}

static inline int as_open_under_(const char* folder, const char* path) {
  char whole[4096];
  if (snprintf(whole, sizeof whole, "%s%s", folder, path) >= (int)sizeof whole) return -1;
  return open(whole, O_RDONLY);
}

/* Like open(path, O_RDONLY), but on a disk it reads only the units of the file that lie there. */
static inline int as_open_local(const char* path) {
  if (as_self() < AS_DISK(0)) return open(path, O_RDONLY);
  return as_open_under_(NEARSIDE_LOCAL_FOLDER, path);
}

/* The same, but those are dealt to the ranks a page at a time, and it reads only the caller's. */
static inline int as_open_share(const char* path) {
  if (as_rank_count() == 1) return as_open_local(path);
  return as_open_under_(NEARSIDE_SHARE_FOLDER, path);
}

/* Has an element run a procedure on a copy of the arguments. It returns when the request has
 * arrived. An element serves its requests one at a time, in order. */
static inline void AS_COMPUTE_REQUEST(int element, AsProcedure procedure, const void* arguments,
                                      size_t size) {
  as_call_(NEARSIDE_CALL_COMPUTE_REQUEST, 0, element, (long)procedure, (long)arguments, (long)size);
}

/* In `main`: the same for every core of every node that --on has chosen, even if those are hosts.
 * Each core has its own process, and answers for itself. */
static inline void AS_COMPUTE_ON_ALL(AsProcedure procedure, const void* arguments, size_t size) {
  as_call_(NEARSIDE_CALL_COMPUTE_ON_ALL, 0, (long)procedure, (long)arguments, (long)size, 0);
}

/* Whether AS_COMPUTE_ON_ALL would reach any core but that of `main`. */
static inline int as_has_other_cores(void) {
  return as_worker_count() > 0 || as_rank_count() > 1;
}

/* In a procedure: sends data to the requester, and returns when it has arrived. */
static inline void AS_DATA_READY(const void* data, size_t size) {
  as_call_(NEARSIDE_CALL_DATA_READY, 0, (long)data, (long)size, 0, 0);
}

/* In a procedure: tells the requester that there is no more data. Returning does that too. */
static inline void AS_COMPUTE_DONE(void) {
  as_call_(NEARSIDE_CALL_COMPUTE_DONE, 0, 0, 0, 0, 0);
}

/* Waits for the next data that this element's requests bring, and gives its size or AS_ALL_DONE. */
static inline long as_next_size(void) {
  return as_call_(NEARSIDE_CALL_NEXT_SIZE, AS_ALL_DONE, 0, 0, 0, 0);
}

/* The same, and takes the data, which must fit. `sender` may be NULL. */
static inline long as_receive(void* buffer, size_t capacity, int* sender) {
  return as_call_(NEARSIDE_CALL_RECEIVE, AS_ALL_DONE, (long)buffer, (long)capacity, (long)sender,
                  0);
}

#endif
