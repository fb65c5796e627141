/* What a compiled program and the simulator agree on. Programs include active.h or kernel.h.
 * Built programs are kept, so nothing here may change its number or its place. */
#ifndef NEARSIDE_ABI_H
#define NEARSIDE_ABI_H

/* NOLINTBEGIN(modernize-*,performance-enum-size): this is C as well. */

/* System calls beyond those of Linux. */
enum NearsideCall {
  NEARSIDE_CALL_SELF = 0x4e5300,
  NEARSIDE_CALL_DISK_COUNT,
  NEARSIDE_CALL_WORKER_COUNT,
  NEARSIDE_CALL_WORKER,
  NEARSIDE_CALL_DISK_OF,
  NEARSIDE_CALL_COMPUTE_REQUEST,
  NEARSIDE_CALL_DATA_READY,
  NEARSIDE_CALL_COMPUTE_DONE,
  NEARSIDE_CALL_NEXT_SIZE,
  NEARSIDE_CALL_RECEIVE,
  NEARSIDE_CALL_COMPUTE_ON_ALL,
  NEARSIDE_CALL_RANK,
  NEARSIDE_CALL_RANK_COUNT
};

enum NearsideElement { NEARSIDE_HOST, NEARSIDE_CONTROLLER, NEARSIDE_FIRST_DISK };

/* A path under this folder is the part of that file which lies on the caller's own disk. */
#define NEARSIDE_LOCAL_FOLDER "/.local/"
/* Under this one, it is the caller's share of that part, by its rank. */
#define NEARSIDE_SHARE_FOLDER "/.share/"

/* An ELF note, which survives `strip`, says what kind of program it is. It holds four 64-bit
 * numbers: this version, and the addresses of `main`, of `exit` and of a kernel's description. */
#define NEARSIDE_NOTE_OWNER "Nearside"
#define NEARSIDE_NOTE_ACTIVE 0x4e01
#define NEARSIDE_NOTE_KERNEL 0x4e02
#define NEARSIDE_ABI_VERSION 1

#define NEARSIDE_TEXT_OF(value) #value
#define NEARSIDE_TEXT(value) NEARSIDE_TEXT_OF(value)
#if defined(__riscv) && __riscv_xlen == 64
/* clang-format off */
#define NEARSIDE_NOTE(type, description)                                       \
  __asm__(".pushsection .note.nearside, \"a\", @note\n"                        \
          ".balign 4\n"                                                        \
          ".4byte 9, 32, " NEARSIDE_TEXT(type) "\n"                            \
          ".ascii \"" NEARSIDE_NOTE_OWNER "\\0\\0\\0\\0\"\n"                   \
          ".8byte " NEARSIDE_TEXT(NEARSIDE_ABI_VERSION) ", main, exit, " #description "\n" \
          ".popsection");
/* clang-format on */
#else
#define NEARSIDE_NOTE(type, description)
#endif

/* NOLINTEND(modernize-*,performance-enum-size) */

#endif
