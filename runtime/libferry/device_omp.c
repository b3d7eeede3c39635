// The OpenMP routines that concern devices and teams. The others are libomp's.
//
// libomp has versions of some of these that know nothing of Ferry's devices, so
// omp_lib calls them by names of their own. The plain names serve C, and programs
// that declare them external, provided that libferry is linked before libomp.
#include <stdbool.h>

#include "_cgo_export.h"
#include "device.h"
#include "gpu.h"
#include "libomp.h"
#include "shim.h"

enum { success, failure, max_rect_rank = 15 };

int32_t ferry_omp_get_num_devices_(void) {
  if (!ferry_separate_memory) return 0;
  FERRY_KEEP_FP;
  return ferry_go_omp_get_num_devices();
}

int32_t ferry_omp_get_device_num_(void) { return ferry_space ? ferry_space - 1 : ferry_omp_get_num_devices_(); }
int32_t ferry_omp_is_initial_device_(void) { return ferry_space == 0; }
int32_t ferry_omp_devices_are_gpus_(void) { return ferry_omp_get_num_devices_() && ferry_gpu_spaces; }
int32_t ferry_omp_get_team_num_(void) { return ferry_team; }
int32_t ferry_omp_get_num_teams_(void) { return ferry_teams ? ferry_teams : 1; }

ALIAS(ferry_omp_get_initial_device_, ferry_omp_get_num_devices_);
ALIAS(omp_get_num_devices_, ferry_omp_get_num_devices_);
ALIAS(omp_get_initial_device_, ferry_omp_get_num_devices_);
ALIAS(omp_get_device_num_, ferry_omp_get_device_num_);
ALIAS(omp_is_initial_device_, ferry_omp_is_initial_device_);
ALIAS(omp_get_team_num_, ferry_omp_get_team_num_);
ALIAS(omp_get_num_teams_, ferry_omp_get_num_teams_);

// Teams and target regions run inside parallel regions of libomp's, which these routines leave out.
// This is the number of those levels, and in the upper half that of the active ones.
__thread int32_t ferry_outer_levels;

__thread int64_t *ferry_crew, ferry_claimed;
__thread int32_t ferry_crew_level, ferry_at_far_end;
int32_t ferry_has_tasks;

int32_t ferry_count_levels(void) { return omp_get_level ? omp_get_level() | omp_get_active_level() << 16 : 0; }
int32_t ferry_omp_get_level(void) { return omp_get_level ? (omp_get_level() - ferry_outer_levels) & 0xffff : 0; }

static int32_t active_level(void) { return omp_get_active_level ? omp_get_active_level() - (ferry_outer_levels >> 16) : 0; }
int32_t ferry_omp_get_active_level(void) { return active_level(); }
int32_t ferry_omp_in_parallel(void) { return active_level() > 0; }

__attribute__((noinline)) static int32_t ask_level(int (*ask)(int), int32_t level) {
  return level < 0 || level > ferry_omp_get_level() ? -1 : ask(level + (ferry_outer_levels & 0xffff));
}

int32_t ferry_omp_get_team_size(const int32_t *level) { return *level ? ask_level(omp_get_team_size, *level) : 1; }
int32_t ferry_omp_get_ancestor_thread_num(const int32_t *level) { return *level ? ask_level(omp_get_ancestor_thread_num, *level) : 0; }

uintptr_t ferry_omp_target_alloc(size_t bytes, int32_t device) {
  FERRY_KEEP_FP;
  return ferry_go_omp_target_alloc(bytes, device);
}

void ferry_omp_target_free(uintptr_t address, int32_t device) {
  FERRY_KEEP_FP;
  ferry_go_omp_target_free(address, device);
}

uintptr_t ferry_omp_get_mapped_ptr(uintptr_t data, int32_t device) {
  FERRY_KEEP_FP;
  return ferry_go_omp_get_mapped_ptr(data, device);
}

int32_t ferry_omp_target_is_present(uintptr_t data, int32_t device) {
  return ferry_omp_get_mapped_ptr(data, device) != 0;
}

int32_t ferry_omp_target_is_accessible(uintptr_t data, size_t bytes, int32_t device) {
  (void)data, (void)bytes;  // No device shares any of the host's memory.
  FERRY_KEEP_FP;
  return ferry_go_omp_is_host(device);
}

int32_t ferry_omp_target_associate_ptr(uintptr_t data, uintptr_t address, size_t bytes, size_t offset, int32_t device) {
  FERRY_KEEP_FP;
  return address && ferry_go_omp_associate(data, address + offset, bytes, device) ? success : failure;
}

int32_t ferry_omp_target_disassociate_ptr(uintptr_t data, int32_t device) {
  FERRY_KEEP_FP;
  return ferry_go_omp_disassociate(data, device) ? success : failure;
}

int32_t ferry_omp_target_memcpy(uintptr_t to, uintptr_t from, size_t bytes, size_t to_offset, size_t from_offset,
                                int32_t to_device, int32_t from_device) {
  FERRY_KEEP_FP;
  return ferry_go_omp_memcpy(to, from, bytes, to_offset, from_offset, to_device, from_device) ? success : failure;
}

int32_t ferry_omp_target_memcpy_rect(uintptr_t to, uintptr_t from, size_t elem_bytes, int32_t rank, size_t *volume,
                                     size_t *to_offsets, size_t *from_offsets, size_t *to_dimensions,
                                     size_t *from_dimensions, int32_t to_device, int32_t from_device) {
  if (!to && !from) return max_rect_rank;  // The standard's way to ask for the limit.
  FERRY_KEEP_FP;
  bool copied = ferry_go_omp_memcpy_rect(to, from, elem_bytes, rank, volume, to_offsets, from_offsets, to_dimensions,
                                         from_dimensions, to_device, from_device);
  return copied ? success : failure;
}

// An asynchronous copy runs at once, after the tasks that it depends on.
static void await_dependences(int32_t count, const int64_t *objects) {
  for (int32_t i = 0; objects && i < count; i++) ferry_task_depend(objects[i]);
  ferry_task_await();
}

int32_t ferry_omp_target_memcpy_async(uintptr_t to, uintptr_t from, size_t bytes, size_t to_offset, size_t from_offset,
                                      int32_t to_device, int32_t from_device, int32_t dependences, int64_t *objects) {
  await_dependences(dependences, objects);
  return ferry_omp_target_memcpy(to, from, bytes, to_offset, from_offset, to_device, from_device);
}

int32_t ferry_omp_target_memcpy_rect_async(uintptr_t to, uintptr_t from, size_t elem_bytes, int32_t rank,
                                           size_t *volume, size_t *to_offsets, size_t *from_offsets,
                                           size_t *to_dimensions, size_t *from_dimensions, int32_t to_device,
                                           int32_t from_device, int32_t dependences, int64_t *objects) {
  await_dependences(dependences, objects);
  return ferry_omp_target_memcpy_rect(to, from, elem_bytes, rank, volume, to_offsets, from_offsets, to_dimensions,
                                      from_dimensions, to_device, from_device);
}

#define SAME_IN_C(name) WEAK_ALIAS(name, ferry_##name)

WEAK_ALIAS(omp_get_num_devices, ferry_omp_get_num_devices_);
WEAK_ALIAS(omp_get_initial_device, ferry_omp_get_num_devices_);
WEAK_ALIAS(omp_get_device_num, ferry_omp_get_device_num_);
WEAK_ALIAS(omp_is_initial_device, ferry_omp_is_initial_device_);
SAME_IN_C(omp_get_mapped_ptr);
SAME_IN_C(omp_target_alloc);
SAME_IN_C(omp_target_free);
SAME_IN_C(omp_target_is_present);
SAME_IN_C(omp_target_is_accessible);
SAME_IN_C(omp_target_associate_ptr);
SAME_IN_C(omp_target_disassociate_ptr);
SAME_IN_C(omp_target_memcpy);
SAME_IN_C(omp_target_memcpy_rect);
SAME_IN_C(omp_target_memcpy_async);
SAME_IN_C(omp_target_memcpy_rect_async);

int32_t ferry_requirements;

void ferry_omp_require(int32_t requirement) { ferry_requirements |= requirement; }

void ferry_omp_error(void *site, int32_t is_warning, char *text, int64_t length) {
  FERRY_KEEP_FP;
  ferry_go_omp_error(site, is_warning, text, length);
}
