// The entry points of data directives, and the state that generated code reads.
#define _GNU_SOURCE
#include "device.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "_cgo_export.h"
#include "gpu.h"
#include "libomp.h"
#include "shim.h"

int32_t ferry_separate_memory;
__thread int32_t ferry_space, ferry_team, ferry_teams;
struct ferry_declaration *ferry_declarations;

static bool is_unset_or(const char *name, const char *harmless) {
  const char *value = getenv(name);
  return !value || !*value || !strcasecmp(value, harmless);
}

// Any setting that is not plainly the host's sends directives to Go, which
// judges it. The priority puts this before the constructors of generated code.
__attribute__((constructor(101))) static void read_environment(void) {
  ferry_separate_memory =
      !is_unset_or("FERRY_DEVICE", "host") || !is_unset_or("ACC_DEVICE_TYPE", "host") ||
      !(is_unset_or("OMP_TARGET_OFFLOAD", "default") || is_unset_or("OMP_TARGET_OFFLOAD", "disabled"));
}

// A thread follows the main thread's OpenACC device until it chooses its own.
struct acc_choice {
  int32_t type, number;
};
static struct acc_choice main_choice = {ferry_acc_none, -1};
static __thread struct acc_choice own_choice;

struct ferry_thread ferry_this_thread(int32_t device) {
  struct ferry_thread thread = {ferry_space, ferry_default_omp_device, own_choice.type, own_choice.number};
  if (thread.acc_type == ferry_acc_none) {
    thread.acc_type = __atomic_load_n(&main_choice.type, __ATOMIC_RELAXED);
    thread.acc_number = __atomic_load_n(&main_choice.number, __ATOMIC_RELAXED);
  }
  // libomp keeps the default device for each task, if the program links it.
  if (device == ferry_default_omp_device && omp_get_default_device) thread.omp_device = omp_get_default_device();
  return thread;
}

void ferry_keep_acc_choice(const struct ferry_thread *thread) {
  own_choice = (struct acc_choice){thread->acc_type, thread->acc_number};
  if (gettid() != getpid()) return;
  __atomic_store_n(&main_choice.type, thread->acc_type, __ATOMIC_RELAXED);
  __atomic_store_n(&main_choice.number, thread->acc_number, __ATOMIC_RELAXED);
}

void ferry_region_enter(void *site, int32_t device, struct ferry_item *items, int64_t n, void *region) {
  FERRY_KEEP_FP;
  ferry_gpu_site = site;
  ferry_go_region_enter(ferry_this_thread(device), site, device, items, n, region);
}

void ferry_region_exit(void *site, void *region) {
  FERRY_KEEP_FP;
  ferry_gpu_site = site;
  ferry_go_region_exit(site, region);
}

#define DATA_DIRECTIVE(name)                                                                 \
  void ferry_data_##name(void *site, int32_t device, struct ferry_item *items, int64_t n) { \
    FERRY_KEEP_FP;                                                                           \
    ferry_go_data_##name(ferry_this_thread(device), site, device, items, n);                 \
  }

DATA_DIRECTIVE(enter)
DATA_DIRECTIVE(exit)
DATA_DIRECTIVE(update)
DATA_DIRECTIVE(lookup)

void ferry_data_end(void *site, uintptr_t storage, int64_t bytes) {
  FERRY_KEEP_FP;
  if (!ferry_space) ferry_go_data_end(site, storage, bytes);
}

void *ferry_copy_descriptor(struct ferry_data *to, const struct ferry_data *from) {
  if (!from) return memset(to, 0, sizeof *to);
  return memcpy(to, from, sizeof *from + from->rank * sizeof from->dim[0]);
}

// In a static link Go has not started when constructors run, so the declaration
// waits in a list, with the variable's initial value, for the first device call.
void ferry_declare(void *site, struct ferry_item *item, void **copies) {
  const struct ferry_data *data = item->data;
  size_t bytes = data->elem_len;
  for (int k = 0; k < data->rank; k++) bytes *= data->dim[k].extent > 0 ? data->dim[k].extent : 0;

  struct ferry_declaration *d = ferry_resize(NULL, sizeof *d);
  *d = (struct ferry_declaration){.site = site, .item = *item, .address = data->base, .copies = copies, .bytes = bytes};
  if (item->flags & ferry_map_to) d->initial = memcpy(ferry_resize(NULL, bytes), data->base, bytes);
  copies[0] = data->base;
  while (!__atomic_compare_exchange_n(&ferry_declarations, &d->next, d, false, __ATOMIC_RELEASE, __ATOMIC_RELAXED)) {
  }
}

// Fills counters with the fields of mapping.Stats, for tests and benchmarks.
void ferry_device_stats(int32_t device, int64_t *counters) {
  FERRY_KEEP_FP;
  ferry_go_device_stats(device, counters);
}

int64_t ferry_call_mapper(uintptr_t mapper, uintptr_t object, uintptr_t out, int64_t room) {
  return ((int64_t(*)(void *, void *, int64_t))mapper)((void *)object, (void *)out, room);
}
