// The entry points of GPU code.
#define _GNU_SOURCE
#include "gpu.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "_cgo_export.h"
#include "device.h"
#include "queue.h"
#include "shim.h"

int32_t ferry_gpu_spaces, ferry_has_gpu_code;

// Without a driver the default is plainly the host, and directives need never enter Go.
void ferry_gpu_register(const void *image) {
  const char *device = getenv("FERRY_DEVICE");
  if (!ferry_has_gpu_code && !ferry_separate_memory && !(device && *device) && getauxval(AT_BASE))
    ferry_separate_memory = dlopen("libcuda.so.1", RTLD_LAZY) != NULL;
  ferry_has_gpu_code = 1;
}

void ferry_gpu_launch(void *site, void *region, void *launch) {
  FERRY_KEEP_FP;
  ferry_gpu_begin_part(site);
  ferry_go_gpu_launch(site, region, launch);
  ferry_gpu_settles = false;
}

void ferry_gpu_wait(void *site, int32_t awaited, int32_t waiter) {
  if (!ferry_gpu_spaces) return;
  FERRY_KEEP_FP;
  ferry_go_gpu_wait(ferry_this_thread(ferry_default_acc_device), site, awaited, waiter);
}

bool ferry_gpu_test(int32_t number, int32_t queue) {
  if (!ferry_gpu_spaces) return true;
  FERRY_KEEP_FP;
  return ferry_go_gpu_test(ferry_this_thread(ferry_default_acc_device), number, queue);
}

// libomp runs a task at once in no parallel region. There the main thread's target tasks go to queues instead.
static __thread bool has_tasks;

int32_t ferry_count_levels(void);

// Returns whether the thread's work now goes to a queue. If not, the task's dependences have been met.
bool ferry_gpu_begin_task(struct ferry_target_task *task) {
  bool may_queue = task->kind && ferry_has_gpu_code && ferry_separate_memory && ferry_gpu_caller().thread == 0;
  if ((!may_queue && !(has_tasks && task->count)) || ferry_count_levels()) return false;
  if (!may_queue) task->device = ferry_initial_device;
  FERRY_KEEP_FP;
  ferry_queue = ferry_go_gpu_begin_task(ferry_this_thread(task->device), task);
  return ferry_queue != ferry_no_queue;
}

void ferry_gpu_end_task(struct ferry_target_task *task) {
  FERRY_KEEP_FP;
  ferry_go_gpu_end_task(task);
  ferry_queue = ferry_no_queue, has_tasks = true;
}

void ferry_gpu_await_tasks(void) {
  if (!has_tasks || ferry_count_levels()) return;
  FERRY_KEEP_FP;
  ferry_go_gpu_await_tasks();
  has_tasks = false;
}

void ferry_gpu_await_all(void) {
  if (!ferry_gpu_spaces) return;
  FERRY_KEEP_FP;
  ferry_go_gpu_await_all();
}

// These two are for MPI's copies of sections. Either address of a copy may be a GPU's.
bool ferry_gpu_holds(uintptr_t address) {
  if (!ferry_gpu_spaces) return false;
  FERRY_KEEP_FP;
  return ferry_go_gpu_holds(address);
}

void ferry_gpu_copy(uintptr_t to, uintptr_t from, int64_t bytes) {
  FERRY_KEEP_FP;
  ferry_go_gpu_copy(to, from, bytes);
}

__thread void *ferry_gpu_site;
__thread bool ferry_gpu_settles;

void ferry_gpu_set_site(void *site) { ferry_gpu_site = site; }

struct ferry_gpu_caller ferry_gpu_caller(void) {
  static uint32_t others;
  static __thread uint32_t number;  // from 1, which is the main thread's
  if (!number) number = gettid() == getpid() ? 1 : 2 + __atomic_fetch_add(&others, 1, __ATOMIC_RELAXED);
  return (struct ferry_gpu_caller){ferry_gpu_site, ferry_queue, number - 1, ferry_gpu_settles};
}

static pid_t owner;

static void finish(void) {
  FERRY_KEEP_FP;
  if (getpid() == owner) ferry_go_gpu_finish();
}

// Called after the driver has started, so that the handler runs before the driver's own.
void ferry_gpu_finish_at_exit(void) {
  owner = getpid();
  atexit(finish);
}

int32_t ferry_io(void *site, void *plan, void *words);

void ferry_gpu_print(char *file, int32_t line, int32_t col, void *plan) {
  struct {
    char *file;
    int32_t line, col;
  } site = {file, line, col};
  int64_t place = 0;
  ferry_io(file ? &site : NULL, plan, &place);
}
