// A quick path for barriers, and the test of whether threads may meet without libomp hearing of it.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

// Until this is set, libomp does everything. The support library's locks read it too.
bool ferry_may_bypass_libomp;

enum {
  few_threads = 4,     // More are left to libomp's tree, in which they do not all write to one word.
  patient_looks = 128, // These take a few microseconds, beside which libomp's barrier costs little.
  hasty_looks = 16,    // after a barrier that was given up, as all are if the threads share a core
};

// Waits until a team that has no tasks has arrived at its barriers goal times in all. If that takes long, it
// returns false to every thread, and they meet in libomp, which knows when to yield and when to sleep.
//
// The upper half of the word counts arrivals, and the lower is the latest goal that was given up. Both may wrap.
int32_t ferry_quick_barrier(uint64_t *word, uint32_t goal, int32_t threads) {
  if (threads > few_threads || !__atomic_load_n(&ferry_may_bypass_libomp, __ATOMIC_RELAXED)) return false;
  uint64_t seen = __atomic_add_fetch(word, (uint64_t)1 << 32, __ATOMIC_SEQ_CST);
  int patience = (uint32_t)seen == goal - threads ? hasty_looks : patient_looks;
  for (int looks = 0; (uint32_t)seen != goal; looks++) {
    if ((int32_t)((seen >> 32) - goal) >= 0) return true;
    if (looks >= patience && __atomic_compare_exchange_n(word, &seen, seen >> 32 << 32 | goal, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) break;
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
    seen = __atomic_load_n(word, __ATOMIC_ACQUIRE);
  }
  return false;
}

static void *object_defining(const char *name) {
  Dl_info found;
  return dladdr(dlsym(RTLD_DEFAULT, name), &found) ? found.dli_fbase : NULL;
}

// Reports whether a tool, or libomp's own checks, must see each lock and barrier.
static bool is_watched(void) {
  if (getenv("KMP_CONSISTENCY_CHECK") || getenv("OMP_TOOL_LIBRARIES")) return true;
  void *tool = object_defining("ompt_start_tool");
  bool has_tool = tool && tool != object_defining("__kmpc_set_lock");
  dlerror();  // The program is not to see a search that failed.
  return has_tool;
}

// A child process lacks the starving threads, and libomp forgets their claims as it unsets a lock.
static void disable(void) { ferry_may_bypass_libomp = false; }

__attribute__((constructor)) static void enable(void) {
  __atomic_store_n(&ferry_may_bypass_libomp, !is_watched() && !pthread_atfork(NULL, NULL, disable), __ATOMIC_RELAXED);
}
