// What each thread of a checked program knows of where it is, and how a team's threads inherit that.
#define _GNU_SOURCE
#include <string.h>

#include "_cgo_export.h"
#include "check.h"
#include "device.h"
#include "queue.h"
#include "shim.h"

// These mirror abi.Milestone. Each but the last has a place in a position.
enum { league, team_loop, team_chunk, team, parallel, thread_loop, thread_chunk, thread, after_barrier };

struct context {
  void *frame, *call, *kernel;
  int32_t space, launch;
  int32_t depth, in_loop; // of parallel regions, within the kernel if there is one; and in the outermost's shared loop
  int64_t position[after_barrier];
};

_Static_assert(sizeof(struct context) <= 14 * 8, "abi.ContextWords");

__thread void *ferry_check_frame, *ferry_check_call, *ferry_check_callee;
__thread int64_t ferry_check_device;
__thread int32_t ferry_check_launch;
__thread bool ferry_check_moot;
static __thread struct context own;

static struct context current(void) {
  struct context now = own;
  now.frame = ferry_check_frame, now.call = ferry_check_call, now.space = ferry_space;
  return now;
}

// While a launch is followed for the sake of other queues, every inline test of device memory fails, since it expects states that no byte has.
static void adopt(struct context next) {
  own = next;
  ferry_check_frame = next.frame, ferry_check_call = next.call, ferry_space = next.space, ferry_check_launch = next.launch;
  int64_t expected = next.launch ? ferry_stale | ferry_undefined | ferry_being_written : ferry_on_device;
  ferry_check_device = next.space ? expected * 0x0101010101010101 : 0;
}

struct ferry_check_caller ferry_check_caller(void) {
  struct ferry_check_caller caller = {ferry_check_frame, ferry_check_call, own.kernel, ferry_this_caller().thread, ferry_space};
  memcpy(caller.position, own.position, sizeof own.position);
  caller.in_parallel = own.kernel || (own.depth && own.in_loop);
  return caller;
}

void ferry_check_kernel(void *site, struct context *saved) {
  struct context now = *saved = current();
  if (!now.space || now.kernel) return;
  FERRY_KEEP_FP;
  adopt((struct context){now.frame, now.call, site, now.space, ferry_go_check_kernel(ferry_this_caller().thread)});
}

void ferry_check_fork(struct context *starter) { *starter = current(); }

void ferry_check_join(struct context *starter, struct context *saved) {
  *saved = current();
  adopt(*starter);
}

void ferry_check_leave(struct context *saved) { adopt(*saved); }

// Sets one place of the position, and starts the later ones afresh. A team and a thread keep their numbers.
static void move_on(int32_t place, int64_t value) {
  own.position[place] = value;
  for (int32_t later = place + 1; later < after_barrier; later++)
    if (later != team && later != thread) own.position[later] = 0;
}

// The faults in a kernel are reported as it ends, and those in a loop of the host's threads once all have left it.
static void conclude(void) {
  if (own.kernel || !ferry_check_globals.faults) return;
  FERRY_KEEP_FP;
  ferry_go_check_conclude();
}

void ferry_check_progress(int32_t milestone, int64_t value) {
  if (milestone == parallel && value > 0) own.depth++;
  bool is_nested = milestone >= parallel && own.depth > 1;
  if (milestone == parallel && value < 0) own.depth--;
  if (is_nested) return;
  switch (milestone) {
  case team: // One thread may run several teams, each from the start.
    move_on(team_loop, 0);
    own.position[team] = value, ferry_check_moot = false;
    return;
  case thread:
    own.position[thread] = value;
    return;
  case team_chunk:
  case thread_chunk:
    return move_on(milestone, value);
  case after_barrier:
    move_on(thread_loop, own.position[thread_loop] + 1);
    return conclude();
  case thread_loop:
    own.in_loop = value > 0;
  }
  move_on(milestone, own.position[milestone] + 1);
  if (milestone == parallel && value < 0) conclude();
}
