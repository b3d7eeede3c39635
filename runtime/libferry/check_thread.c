// What each thread of a checked program knows of where it is, and how a team's threads inherit that.
#define _GNU_SOURCE
#include <string.h>
#include <unistd.h>

#include "_cgo_export.h"
#include "check.h"
#include "device.h"
#include "queue.h"
#include "shim.h"

enum { most_members = 128 };

struct crew;

struct context {
  void *frame, *call, *kernel;
  struct crew *crew;
  int32_t space, launch, member;
};

// The threads of one fork. Each counts the barriers that it has reached.
struct crew {
  struct context starter;
  uint32_t progress[most_members];
};

_Static_assert(sizeof(struct context) <= 8 * 8 && sizeof(struct crew) <= 72 * 8, "abi.ContextWords and abi.CrewWords");

__thread void *ferry_check_frame, *ferry_check_call, *ferry_check_callee;
__thread int64_t ferry_check_device;
static __thread __attribute__((tls_model("initial-exec"))) struct context own;

static struct context current(void) {
  struct context now = own;
  now.frame = ferry_check_frame, now.call = ferry_check_call, now.space = ferry_space;
  return now;
}

// While a launch is followed for the sake of other queues, every inline test of device memory fails.
static void adopt(struct context next) {
  own = next;
  ferry_check_frame = next.frame, ferry_check_call = next.call, ferry_space = next.space;
  ferry_check_device = next.space && !next.launch ? ferry_on_device * 0x0101010101010101 : 0;
}

struct ferry_check_caller ferry_check_caller(void) {
  return (struct ferry_check_caller){ferry_check_frame, ferry_check_call, own.kernel, ferry_this_caller().thread, ferry_space};
}

int32_t ferry_check_launch(void) { return own.launch; }

void ferry_check_kernel(void *site, struct context *saved) {
  struct context next = *saved = current();
  if (!next.space || next.kernel) return;
  FERRY_KEEP_FP;
  next.kernel = site, next.crew = NULL, next.launch = ferry_go_check_kernel(ferry_this_caller().thread);
  adopt(next);
}

void ferry_check_fork(struct crew *crew) {
  crew->starter = current();
  if (own.kernel) memset(crew->progress, 0, sizeof crew->progress);
}

void ferry_check_join(struct crew *crew, int32_t member, struct context *saved) {
  struct context next = crew->starter;
  *saved = current();
  if (next.kernel) next.crew = crew, next.member = member;
  adopt(next);
}

void ferry_check_leave(struct context *saved) {
  if (own.crew && own.crew != saved->crew && own.member < most_members)
    __atomic_store_n(&own.crew->progress[own.member], UINT32_MAX, __ATOMIC_RELEASE);
  adopt(*saved);
}

void ferry_check_barrier(void) {
  if (own.crew && own.member < most_members) __atomic_fetch_add(&own.crew->progress[own.member], 1, __ATOMIC_RELEASE);
}

// Threads with lower numbers run earlier iterations, so a fault is reported only once they have got past
// theirs. The wait has a limit, in case one of them needs a lock that this thread holds.
void ferry_check_await_turn(void) {
  enum { nap_microseconds = 1000 };
  int naps = 30000;
  for (const struct context *c = &own; c->crew && c->member < most_members; c = &c->crew->starter)
    for (int32_t earlier = 0; earlier < c->member; earlier++)
      while (__atomic_load_n(&c->crew->progress[earlier], __ATOMIC_ACQUIRE) <= c->crew->progress[c->member] && naps-- > 0)
        usleep(nap_microseconds);
}
