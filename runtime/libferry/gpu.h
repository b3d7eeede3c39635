// What the shims for GPUs share with Go. Package abi describes the entry points.
#ifndef FERRY_GPU_H
#define FERRY_GPU_H

#include <stdbool.h>
#include <stdint.h>

#include "observe.h"

extern int32_t ferry_gpu_spaces, ferry_has_gpu_code;

// This mirrors cuda.Caller.
struct ferry_gpu_caller {
  void *site;
  int32_t queue;
  uint32_t thread;
  bool settles;
};
struct ferry_gpu_caller ferry_gpu_caller(void);
void ferry_gpu_set_site(void *site);

extern __thread void *ferry_gpu_site;
extern __thread bool ferry_gpu_settles;

// Starts the copies or the kernels of a compute construct. Observers time each, and so need a wait after each.
static inline void ferry_gpu_begin_part(void *site) { ferry_gpu_site = site, ferry_gpu_settles = !ferry_observed; }

void ferry_gpu_wait(void *site, int32_t awaited, int32_t waiter);
bool ferry_gpu_test(int32_t number, int32_t queue);

// A task as package abi describes it. The kind is 0 for one that must run on the host's thread.
struct ferry_target_task {
  int32_t kind, device, count;
  int64_t *dependences;
};
bool ferry_gpu_begin_task(struct ferry_target_task *task);
void ferry_gpu_end_task(struct ferry_target_task *task);
void ferry_gpu_await_tasks(void);

void ferry_gpu_await_all(void);
void ferry_gpu_finish_at_exit(void);
void ferry_gpu_print(char *file, int32_t line, int32_t col, void *plan);

#endif
