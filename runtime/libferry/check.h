// What the checker's shims share. The constants and structs mirror packages abi and checker.
#ifndef FERRY_CHECK_H
#define FERRY_CHECK_H

#include <stdint.h>

enum {
  ferry_shared = 1,
  ferry_stale = 2,
  ferry_undefined = 4,
  ferry_on_device = 8,
  ferry_being_read = 32,
  ferry_being_written = 64,

  ferry_writes = 1,
  ferry_follows = 2,
  ferry_needs_mapping = 16,
  ferry_perhaps = 32,
  ferry_held = 64,
  ferry_atomically = 128,

  ferry_shadow_chunks = 1 << 16,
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
  uintptr_t zeros, arena;
  struct ferry_check_log *logs;
  int64_t epoch; // counts Go's changes to the shadow
  int32_t faults;
};

struct ferry_check_caller {
  void *frame, *call, *kernel;
  int32_t thread, space;
};

extern int64_t ferry_shadow[ferry_shadow_chunks];
extern struct ferry_check_globals ferry_check_globals;

struct ferry_check_caller ferry_check_caller(void);
int32_t ferry_check_launch(void);
void ferry_check_await_turn(void);

#endif
