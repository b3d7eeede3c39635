// What the checker's shims share. The constants and structs mirror packages abi and checker.
#ifndef FERRY_CHECK_H
#define FERRY_CHECK_H

#include <stdbool.h>
#include <stdint.h>

enum {
  ferry_shared = 1,
  ferry_stale = 2,
  ferry_undefined = 4,
  ferry_on_device = 8,
  ferry_being_read = 32,
  ferry_being_written = 64,
  ferry_exposed = 128,

  ferry_writes = 1,
  ferry_follows = 2,
  ferry_needs_mapping = 16,
  ferry_perhaps = 32,
  ferry_held = 64,
  ferry_atomically = 128,

  ferry_log_entries = 512,
};

struct ferry_check_entry {
  uintptr_t lo, hi;
  void *site;
  int32_t launch;
  int16_t access, changed;
};

// One thread's accesses that Go has yet to hear of.
struct ferry_check_log {
  struct ferry_check_log *next;
  int32_t lock, count;
  struct ferry_check_entry entries[ferry_log_entries];
};

struct ferry_check_globals {
  uintptr_t shadow, arena;
  struct ferry_check_log *logs;
  int64_t epoch; // counts Go's changes to the shadow
  int32_t faults, all_exposed;
};

struct ferry_check_caller {
  void *frame, *call, *kernel;
  int32_t thread, space;
  int64_t position[8], in_parallel;
};

struct ferry_check_window {
  uintptr_t lo, hi;
  uint8_t *bits;
};

// The number under which the thread's kernel notes its accesses, or 0.
extern __thread int32_t ferry_check_launch;
// The thread has met a fault that will end the run, so nothing that it goes on to do needs checking.
extern __thread bool ferry_check_moot;

extern struct ferry_check_globals ferry_check_globals;

struct ferry_check_caller ferry_check_caller(void);
// Keeps the report that is to end the run, for a signal handler to give in place of a crash that the fault brings about.
void ferry_check_keep_words(char *text);
void ferry_check_last_words(void);

#endif
