// What the shims for GPUs share with Go. Package abi describes the entry points.
#ifndef FERRY_GPU_H
#define FERRY_GPU_H

#include <stdint.h>

extern int32_t ferry_gpu_spaces, ferry_has_gpu_code;

// This mirrors cuda.Caller.
struct ferry_gpu_caller {
  void *site;
  int32_t queue;
  uint32_t thread;
};
struct ferry_gpu_caller ferry_gpu_caller(void);
void ferry_gpu_set_site(void *site);

void ferry_gpu_wait(void *site, int32_t awaited, int32_t waiter);
void ferry_gpu_finish_at_exit(void);
void ferry_gpu_print(char *file, int32_t line, int32_t col, void *plan);

#endif
