// The entry points that tell of queues and waits.
#define _GNU_SOURCE
#include "queue.h"

#include <sched.h>
#include <unistd.h>

#include "_cgo_export.h"
#include "device.h"
#include "gpu.h"
#include "observe.h"
#include "shim.h"

__thread int32_t ferry_queue = ferry_no_queue;

int32_t acc_get_default_async_(void);

static int32_t resolved(int32_t queue) {
  if (queue == ferry_initial_queue) return ferry_default_queue;
  return queue == ferry_default_queue ? acc_get_default_async_() : queue;
}

struct ferry_caller ferry_this_caller(void) {
  static __thread int32_t thread;
  if (!thread) thread = gettid();
  return (struct ferry_caller){ferry_queue, thread};
}

void ferry_queue_use(int32_t queue) { ferry_queue = resolved(queue); }

// Kept out of line, so that a plain wait saves no registers for it.
__attribute__((noinline)) static void wait_observed(void *site, int32_t awaited, int32_t waiter) {
  ferry_gpu_wait(site, awaited, waiter);
  ferry_observe_wait(site, awaited, waiter);
}

void ferry_queue_wait(void *site, int32_t awaited, int32_t waiter) {
  if (ferry_space || (awaited = resolved(awaited)) == ferry_no_queue) return;
  waiter = resolved(waiter);
  (ferry_observed ? wait_observed : ferry_gpu_wait)(site, awaited, waiter);
}

// A queue that is found to be done has been waited for.
static int32_t test(int32_t number, int32_t queue) {
  if (ferry_space || resolved(queue) == ferry_no_queue) return true;
  if (!ferry_gpu_test(number, resolved(queue))) return false;
  if (ferry_observed) ferry_observe_wait(NULL, resolved(queue), ferry_no_queue);
  return true;
}

enum { current_device = -1 };

int32_t acc_async_test_(int32_t *queue) { return test(current_device, *queue); }
int32_t acc_async_test_device_(int32_t *queue, int32_t *number) { return test(*number, *queue); }
int32_t acc_async_test_all_(void) { return test(current_device, ferry_all_queues); }
int32_t acc_async_test_all_device_(int32_t *number) { return test(*number, ferry_all_queues); }

// The driver cannot wait for the first of several streams, so each is asked in turn.
int32_t acc_wait_any_device_(int32_t *count, int32_t *queues, int32_t *number) {
  for (bool some = true; some; sched_yield()) {
    some = false;
    for (int32_t i = 0; i < *count; i++) {
      if (queues[i] == ferry_no_queue) continue;
      if (test(*number, queues[i])) return i + 1;
      some = true;
    }
  }
  return -1;
}

int32_t acc_wait_any_(int32_t *count, int32_t *queues) { return acc_wait_any_device_(count, queues, &(int32_t){current_device}); }

uintptr_t acc_get_cuda_stream(int32_t queue) {
  FERRY_KEEP_FP;
  return ferry_go_gpu_stream(ferry_this_thread(ferry_default_acc_device), resolved(queue));
}

uintptr_t acc_get_cuda_stream_(int32_t *queue) { return acc_get_cuda_stream(*queue); }
