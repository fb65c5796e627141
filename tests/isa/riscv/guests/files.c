// Makes calls on files in the working folder, and prints what each gives.

#define _GNU_SOURCE
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

static void show(const char* call, long result) {
  printf("%s = %ld%s%s\n", call, result, result < 0 ? " " : "", result < 0 ? strerror(errno) : "");
}
#define SHOW(call) show(#call, (long)(call))

static int needed(int result) {
  if (result < 0) abort();
  return result;
}

static void transfer(int file) {
  char text[32] = "";
  const struct iovec out[] = {{"abc", 3}, {NULL, 0}, {"defgh", 5}};
  const struct iovec in[] = {{text, 2}, {text + 2, 20}};
  SHOW(writev(file, out, 3));
  SHOW(pwrite(file, "XY", 2, 12));
  SHOW(lseek(file, 0, SEEK_CUR));
  SHOW(lseek(file, -13, SEEK_END));
  SHOW(readv(file, in, 2));
  SHOW(pread(file, text + 7, 9, 12));
  puts(text);
  SHOW(read(file, text, 1));
  SHOW(lseek(file, -99, SEEK_CUR));
  SHOW(pread(file, text, 1, -1));
  SHOW(ftruncate(file, 6));
  SHOW(fsync(file));
  SHOW(isatty(file));
}

static void duplicate(int file) {
  const int twin = needed(dup(file));
  SHOW(lseek(twin, 2, SEEK_SET));
  SHOW(lseek(file, 0, SEEK_CUR));
  SHOW(dup2(file, 140));
  SHOW(fcntl(file, F_DUPFD, 140));
  SHOW(fcntl(140, F_SETFL, O_APPEND));
  SHOW(fcntl(twin, F_GETFL) & (O_ACCMODE | O_APPEND));
  SHOW(write(141, "end", 3));
  SHOW(close(twin));
  SHOW(close(twin));
}

static int status_flags(int file) {
  return fcntl(file, F_GETFL) & (O_ACCMODE | O_APPEND | O_NONBLOCK | O_SYNC);
}

static void use_flags(void) {
  const int file = needed(open("durable", O_RDWR | O_CREAT | O_DSYNC | O_NONBLOCK, 0644));
  SHOW(status_flags(file));
  SHOW(fcntl(file, F_SETFL, O_SYNC | O_APPEND));
  SHOW(status_flags(file));
  SHOW(write(file, "kept", 4));
  SHOW(posix_fadvise(file, 1, 0, POSIX_FADV_WILLNEED));
  SHOW(posix_fadvise(file, 0, -1, POSIX_FADV_NORMAL));
  SHOW(posix_fadvise(file, 0, 0, 99));
  SHOW(posix_fadvise(99, 0, 0, POSIX_FADV_NORMAL));
  SHOW(readahead(file, 0, 99));
  const int other = needed(open("durable", O_WRONLY | O_SYNC));
  SHOW(status_flags(other));
  SHOW(readahead(other, 0, 99));
  SHOW(close(other) + close(file) + unlink("durable"));
}

static void describe(int file) {
  struct stat status;
  struct statx extended;
  SHOW(fstat(file, &status));
  SHOW(status.st_size * S_ISREG(status.st_mode));
  SHOW(stat("folder", &status));
  SHOW(S_ISDIR(status.st_mode));
  SHOW(statx(AT_FDCWD, "folder/file", 0, STATX_BASIC_STATS, &extended));
  SHOW(extended.stx_size * S_ISREG(extended.stx_mode));
  SHOW(access("folder/file", R_OK | W_OK));
  SHOW(access("folder/file", X_OK));
  SHOW(readlink("folder/file", (char*)&status, sizeof status));
}

static void map(int file) {
  char* bytes = mmap(NULL, 100, PROT_READ | PROT_WRITE, MAP_PRIVATE, file, 0);
  bytes[0] = '!';
  puts(bytes);
  puts(mmap(NULL, 100, PROT_READ, MAP_SHARED, file, 0));
}

static void refuse(void) {
  static char long_name[300];
  for (size_t index = 0; index + 1 < sizeof long_name; ++index) long_name[index] = 'n';
  SHOW(open("missing", O_RDONLY));
  SHOW(open("", O_RDONLY));
  SHOW(open(long_name, O_RDONLY));
  SHOW(open("folder", O_WRONLY));
  SHOW(open("folder/file", O_RDONLY | O_DIRECTORY));
  SHOW(open("folder/file", O_WRONLY | O_CREAT | O_EXCL, 0644));
  SHOW(write(open("folder/file", O_RDONLY), "x", 1));
  SHOW(read(open("folder/file", O_WRONLY), long_name, 1));
  SHOW(read(open("folder", O_RDONLY), long_name, 1));
  SHOW(chdir("folder/file"));
  SHOW(unlink("folder"));
  SHOW(rmdir("folder/file"));
  SHOW(rmdir("folder"));
}

static void list(void) {
  struct dirent** entries = NULL;
  const int count = scandir(".", &entries, NULL, alphasort);
  for (int index = 0; index < count; ++index) puts(entries[index]->d_name);
}

int main(void) {
  char path[4096];
  SHOW(mkdir("folder", 0755));
  const int file = needed(open("folder/.//../folder/file", O_RDWR | O_CREAT, 0644));
  transfer(file);
  duplicate(file);
  use_flags();
  describe(file);
  map(file);
  refuse();
  SHOW(renameat(needed(open("folder", O_RDONLY)), "file", AT_FDCWD, "folder/a longer name"));
  SHOW(chdir("folder"));
  if (getcwd(path, sizeof path) != NULL) puts(strrchr(path, '/'));
  list();
  SHOW(unlink("a longer name"));
  SHOW(chdir(".."));
  SHOW(rmdir("folder"));
  return 0;
}
