// The entry points for input and output.
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <unistd.h>

#include "_cgo_export.h"
#include "gpu.h"
#include "shim.h"
#include "stream.h"

enum { error_status = 2 };

// A program that has done no I/O ends without waiting for Go to start.
static atomic_bool used;

// Go does not survive a fork, and the buffers belong to the parent.
static void forget_units(void) { used = 0; }

__attribute__((constructor)) static void watch_forks(void) { pthread_atfork(NULL, NULL, forget_units); }

// The floating-point state of the innermost statement that may call procedures for defined I/O.
static _Thread_local ferry_fp_state *program_fp;

static uintptr_t this_thread(void) { return (uintptr_t)&program_fp; }

static inline __attribute__((always_inline)) int32_t execute(void *site, void *plan, void *words) {
  if (!used) used = 1;
  // What C has printed came after our last statement and before this one.
  if (__fpending(stdout)) {
    goFlushOutput();
    fflush(stdout);
  }
  return goIO(site, plan, words, this_thread());
}

int32_t ferry_io(void *site, void *plan, void *words) {
  if (!(((unsigned char *)plan)[1] & flag_edited) && ferry_through_window(plan, words)) return 0;
  FERRY_KEEP_FP;
  return execute(site, plan, words);
}

int32_t ferry_defined_io(void *site, void *plan, void *words) {
  ferry_fp_state state = ferry_fp_enter(), *outer = program_fp;
  program_fp = &state;
  int32_t status = execute(site, plan, words);
  program_fp = outer;
  ferry_fp_leave(&state);
  return status;
}

// A procedure ignores the words beyond its own arguments.
void ferry_invoke(void *procedure, uintptr_t arguments) {
  typedef uintptr_t word;
  const word *a = (const word *)arguments;
  ferry_fp_leave(program_fp);
  ((void (*)(word, word, word, word, word, word, word, word))procedure)(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7]);
  *program_fp = ferry_fp_enter();
}

void ferry_await_io(void) {
  FERRY_KEEP_FP;
  if (used) goAwaitTransfers();
  ferry_gpu_await_all();
}

// The GNU procedures that act on a unit.

void ferry_flush_unit(int32_t unit) {
  if (!used || ferry_flush_through_window(unit)) return;
  FERRY_KEEP_FP;
  goFlushUnit(unit);
}

int32_t ferry_unit_descriptor(int32_t unit) {
  FERRY_KEEP_FP;
  return goUnitDescriptor(unit, this_thread());
}

int64_t ferry_unit_tell(int32_t unit) {
  FERRY_KEEP_FP;
  return goUnitTell(unit, this_thread());
}

int32_t ferry_unit_seek(int32_t unit, int64_t offset, int32_t whence) {
  FERRY_KEEP_FP;
  return goUnitSeek(unit, offset, whence, this_thread());
}

int32_t ferry_unit_byte(int32_t unit, char *byte, bool reading) {
  if (ferry_byte_through_window(unit, byte, !reading)) return 0;
  FERRY_KEEP_FP;
  used = 1;
  return goUnitByte(unit, byte, reading, this_thread());
}

void ferry_flush_all(void) {
  FERRY_KEEP_FP;
  if (used) goFlushAll();
  fflush(stdout);
}

void ferry_finish(void) {
  FERRY_KEEP_FP;
  if (atomic_exchange(&used, 0) && !goFinish()) exit(error_status);
}

// This runs after the exit handlers, which may still write.
__attribute__((destructor)) static void finish_at_exit(void) {
  FERRY_KEEP_FP;
  if (used && !goFinish()) {
    fflush(NULL);
    _exit(error_status);
  }
}
