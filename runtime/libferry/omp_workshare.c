// The first thread of a team runs a workshare construct, and posts its loops on a board for the others to join in.
#include <sched.h>
#include <stddef.h>
#include <stdint.h>

// A loop has the form of the functions that libomp forks.
typedef void loop(int32_t *global_number, int32_t *number, void *arguments);

// Generated code provides this, with both counts at 0, and has the team meet at a barrier before it is used again.
typedef struct {
  int64_t posted, finished;  // loops, the end among them; and those times the threads that have finished each
  loop *run;                 // or NULL at the end
  void *arguments;
} board;

static void await(int64_t *count, int64_t least) {
  enum { looks_before_yield = 64 };
  for (int64_t looks = 0; __atomic_load_n(count, __ATOMIC_ACQUIRE) < least; looks++) {
    if (looks >= looks_before_yield) sched_yield();
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
  }
}

// Has the whole team run a loop, or with NULL dismisses the helpers.
void ferry_workshare_post(board *b, int32_t threads, loop *run, void *arguments) {
  int32_t first = 0;
  b->run = run;
  b->arguments = arguments;
  int64_t posted = __atomic_add_fetch(&b->posted, 1, __ATOMIC_RELEASE);
  if (!run) return;
  run(NULL, &first, arguments);
  await(&b->finished, posted * (threads - 1));
}

void ferry_workshare_help(board *b, int32_t threads, int32_t number) {
  // Until this thread has finished a loop, the count stays short of the next multiple.
  for (int64_t next = __atomic_load_n(&b->finished, __ATOMIC_RELAXED) / (threads - 1) + 1;; next++) {
    await(&b->posted, next);
    loop *run = b->run;
    if (run) run(NULL, &number, b->arguments);
    __atomic_add_fetch(&b->finished, 1, __ATOMIC_RELEASE);
    if (!run) return;
  }
}
