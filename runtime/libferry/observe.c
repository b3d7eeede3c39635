// The entry points of compute constructs, and what tells observers of those and of waits.
#include "observe.h"

#include "_cgo_export.h"
#include "device.h"
#include "gpu.h"
#include "shim.h"

bool ferry_observed;

// A compute construct inside another is no kernel of its own.
static __thread int32_t depth;

static void enter_observed(struct ferry_thread thread, void *site, GoInt32 device, void *items, GoInt64 n, void *region) {
  ferry_go_region_enter(thread, site, device, items, n, region);
  if (!depth++) ferry_go_observe_kernel(site, region, 0);
}

static void exit_observed(void *site, void *region) {
  if (!--depth) ferry_go_observe_kernel(site, region, 1);
  ferry_go_region_exit(site, region);
}

// These are chosen once, so that a launch need not test for observers.
static __typeof__(enter_observed) *enter_compute = ferry_go_region_enter;
static __typeof__(exit_observed) *exit_compute = ferry_go_region_exit;

// Generated code tests one flag, so on the host too it is that one which sends directives to the runtime.
void ferry_start_observing(void) {
  ferry_separate_memory = ferry_observed = true;
  enter_compute = enter_observed, exit_compute = exit_observed;
}

void ferry_compute_enter(void *site, int32_t device, struct ferry_item *items, int64_t n, void *region) {
  FERRY_KEEP_FP;
  ferry_gpu_begin_part(site);
  enter_compute(ferry_this_thread(device), site, device, items, n, region);
  ferry_gpu_settles = false;
}

void ferry_compute_exit(void *site, void *region) {
  FERRY_KEEP_FP;
  ferry_gpu_site = site;
  exit_compute(site, region);
}

void ferry_observe_wait(void *site, int32_t awaited, int32_t waiter) {
  FERRY_KEEP_FP;
  ferry_go_observe_wait(ferry_this_thread(ferry_default_acc_device), site, awaited, waiter);
}
