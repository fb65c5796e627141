/* A kernel that runs on any placement: see docs/guide/own-kernel.md.
 *
 *   NEARSIDE_KERNEL(.record_size = 8, .result_size = sizeof(Sum), .process = add, .merge = merge);
 *
 * That also defines `main`, with which the kernel runs on standard input anywhere else. */
#ifndef NEARSIDE_KERNEL_H
#define NEARSIDE_KERNEL_H

#include <nearside/abi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>

#ifdef __cplusplus
#include <iostream>
#endif

/* The record_size of text. Every line of a chunk ends in '\n', but perhaps the input's last. */
#define NEARSIDE_LINES 0

/* All but `process` may be left out. */
struct NearsideKernel {
  size_t record_size;
  /* Each core has a result of its own. It is copied between nodes, so it can hold no pointers. */
  size_t result_size;

  /* Runs first, on the host. Every core starts with a copy of the variables that it has set, and
   * of `result`, which is otherwise all zeros. */
  void (*setup)(void* result, int argc, char** argv);
  /* Runs where the kernel is placed, on whole records that are followed by a zero byte. Chunks come
   * in any order. What it prints goes to the host, and comes out in the order of the input. */
  void (*process)(void* result, const char* records, size_t size);
  /* Adds another core's result. Results come in any order. */
  void (*merge)(void* result, const void* other);
  /* Runs last, on the host. */
  void (*report)(const void* result);
};

/* What the simulator reads. */
struct NearsideKernelEntry {
  const struct NearsideKernel* kernel;
  void (*process)(void* result, const char* records, size_t size);
  void (*flush)(void);
};

static inline void nearside_flush_(void) {
#ifdef __cplusplus
  std::cout.flush(); /* It has a buffer of its own after sync_with_stdio(false). */
#endif
  if (__fpending(stdout) > 0) fflush(stdout);
}

/* How many of the bytes are whole records. */
static inline size_t nearside_whole_(const struct NearsideKernel* kernel, const char* bytes,
                                     size_t size) {
  if (kernel->record_size != NEARSIDE_LINES) return size - (size % kernel->record_size);
  while (size > 0 && bytes[size - 1] != '\n') --size;
  return size;
}

static inline void* nearside_need_(void* memory) {
  if (memory != NULL) return memory;
  fputs("out of memory\n", stderr);
  exit(1);
}

/* Gives the bytes that were left over at the end, being less than a record. */
static inline size_t nearside_process_all_(const struct NearsideKernel* kernel, void* result) {
  size_t room = 65536;
  size_t held = 0;
  char* bytes = (char*)nearside_need_(malloc(room + 1));
  for (int more = 1; more;) {
    held += fread(bytes + held, 1, room - held, stdin);
    more = held == room;
    const int takes_all = !more && kernel->record_size == NEARSIDE_LINES;
    const size_t whole = takes_all ? held : nearside_whole_(kernel, bytes, held);
    if (whole > 0) {
      const char next = (char)(whole < held ? bytes[whole] : 0);
      bytes[whole] = 0;
      kernel->process(result, bytes, whole);
      bytes[whole] = next;
      held -= whole;
      memmove(bytes, bytes + whole, held);
    } else if (more) {
      room *= 2;
      bytes = (char*)nearside_need_(realloc(bytes, room + 1));
    }
  }
  free(bytes);
  return held;
}

static inline int nearside_run_alone_(const struct NearsideKernel* kernel, int argc, char** argv) {
  void* total = nearside_need_(calloc(kernel->result_size + 1, 1));
  void* part = nearside_need_(malloc(kernel->result_size + 1));
  if (kernel->setup != NULL) kernel->setup(total, argc, argv);
  memcpy(part, total, kernel->result_size);
  const int is_cut = nearside_process_all_(kernel, part) > 0 || ferror(stdin);
  if (is_cut) {
    fputs("the input ends within a record\n", stderr);
  } else {
    if (kernel->merge != NULL) kernel->merge(total, part);
    if (kernel->report != NULL) kernel->report(total);
  }
  free(part);
  free(total);
  return is_cut ? 2 : 0;
}

#ifdef __cplusplus
#define NEARSIDE_C_NAME extern "C"
#else
#define NEARSIDE_C_NAME
#endif

#define NEARSIDE_KERNEL(...)                                                                       \
  _Pragma("GCC diagnostic ignored \"-Wmissing-field-initializers\"") static const struct           \
      NearsideKernel nearside_kernel_ = {__VA_ARGS__};                                             \
  static void nearside_process_(void* result, const char* records, size_t size) {                  \
    nearside_kernel_.process(result, records, size);                                               \
    nearside_flush_();                                                                             \
  }                                                                                                \
  int main(int argc, char** argv) {                                                                \
    return nearside_run_alone_(&nearside_kernel_, argc, argv);                                     \
  }                                                                                                \
  NEARSIDE_NOTE(NEARSIDE_NOTE_KERNEL, nearside_kernel_entry_)                                      \
  NEARSIDE_C_NAME __attribute__((used))                                                            \
  const struct NearsideKernelEntry nearside_kernel_entry_ = {&nearside_kernel_, nearside_process_, \
                                                             nearside_flush_}

#endif
