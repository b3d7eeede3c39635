// What the runtime uses of libomp. Each name here is a pointer, which is null until the process has that library.
#ifndef FERRY_LIBOMP_H
#define FERRY_LIBOMP_H

#include <stddef.h>
#include <stdint.h>

struct dependence;
struct task;
struct trait;

// A name that is tested before others are used comes after them, since another thread may be filling in the pointers.
#define EACH_OF_LIBOMP(X)                                                                                                  \
  X(int32_t, __kmpc_global_thread_num, (void *))                                                                           \
  X(struct task *, __kmpc_omp_task_alloc, (void *, int32_t, int32_t, size_t, size_t, int32_t (*)(int32_t, struct task *))) \
  X(int32_t, __kmpc_omp_task, (void *, int32_t, struct task *))                                                            \
  X(int32_t, __kmpc_omp_task_with_deps, (void *, int32_t, struct task *, int32_t, struct dependence *, int32_t, void *))   \
  X(void, __kmpc_omp_wait_deps, (void *, int32_t, int32_t, struct dependence *, int32_t, void *))                          \
  X(void, __kmpc_omp_task_begin_if0, (void *, int32_t, struct task *))                                                     \
  X(void, __kmpc_omp_task_complete_if0, (void *, int32_t, struct task *))                                                  \
  X(void *, __kmpc_task_allow_completion_event, (void *, int32_t, struct task *))                                          \
  X(int32_t, __kmpc_omp_taskwait, (void *, int32_t))                                                                       \
  X(int32_t, __kmpc_omp_taskyield, (void *, int32_t, int32_t))                                                             \
  X(void, __kmpc_taskgroup, (void *, int32_t))                                                                             \
  X(void, __kmpc_end_taskgroup, (void *, int32_t))                                                                         \
  X(const uintptr_t, omp_default_mem_space, )                                                                              \
  X(uintptr_t, omp_get_default_allocator, (void))                                                                          \
  X(void, omp_free, (void *, uintptr_t))                                                                                   \
  X(void *, omp_aligned_alloc, (size_t, size_t, uintptr_t))                                                                \
  X(uintptr_t, omp_init_allocator, (uintptr_t, int32_t, struct trait *))                                                   \
  X(int, omp_get_default_device, (void))                                                                                   \
  X(int, omp_get_cancellation, (void))                                                                                     \
  X(int, omp_get_num_threads, (void))                                                                                      \
  X(int, omp_get_team_size, (int))                                                                                         \
  X(int, omp_get_ancestor_thread_num, (int))                                                                               \
  X(int, omp_get_active_level, (void))                                                                                     \
  X(int, omp_get_level, (void))

#define DECLARE(type, name, params) extern type(*name) params __asm__("ferry_libomp_" #name) __attribute__((visibility("hidden")));
EACH_OF_LIBOMP(DECLARE)
#undef DECLARE

#endif
