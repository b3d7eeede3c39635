// How the checker, the profile and the trace come to hear of kernels and waits.
#ifndef FERRY_OBSERVE_H
#define FERRY_OBSERVE_H

#include <stdbool.h>
#include <stdint.h>

// Whether one of them is on.
extern bool ferry_observed __attribute__((visibility("hidden")));

// Called from a constructor.
void ferry_start_observing(void);
void ferry_observe_wait(void *site, int32_t awaited, int32_t waiter);

#endif
