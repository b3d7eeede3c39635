// OpenACC's queues. The constants mirror package abi.
#ifndef FERRY_QUEUE_H
#define FERRY_QUEUE_H

#include <stdint.h>

enum { ferry_default_queue = -1, ferry_no_queue = -2, ferry_initial_queue = -3, ferry_all_queues = INT32_MIN };

// The queue of the directive or routine that this thread is carrying out, or ferry_no_queue.
extern __thread int32_t ferry_queue;

struct ferry_caller {
  int32_t queue, thread;
};
struct ferry_caller ferry_this_caller(void);

void ferry_queue_use(int32_t queue);
void ferry_queue_wait(void *site, int32_t awaited, int32_t waiter);

#endif
