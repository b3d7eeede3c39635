// The entry points for input and output.
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <unistd.h>

#include "_cgo_export.h"
#include "shim.h"

enum { error_status = 2 };

// A program that has done no I/O ends without waiting for Go to start.
static atomic_bool used;

// Go does not survive a fork, and the buffers belong to the parent.
static void forget_units(void) { used = 0; }

__attribute__((constructor)) static void watch_forks(void) { pthread_atfork(NULL, NULL, forget_units); }

int32_t ferry_io(void *site, void *plan, void *words) {
  FERRY_KEEP_FP;
  if (!used) used = 1;
  // What C has printed came after our last statement and before this one.
  if (__fpending(stdout)) {
    goFlushOutput();
    fflush(stdout);
  }
  return goIO(site, plan, words, (uintptr_t)pthread_self());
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
