// Quick paths for OpenMP's simple locks and critical sections, which in libomp take several times as long.
//
// libomp makes every lock. These functions know the word of its test-and-set kind, so other code may use the same lock
// through libomp at the same time, however it was linked or loaded. They decline any other kind, and the caller goes to libomp.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <time.h>

// The low byte tells the kind, and the rest is 0 in a free lock. So libomp takes a lock that is kept for a starving thread to be held.
enum { kind_bits = 0xff, test_and_set = 3, held = 1 << 8, starving = 1 << 30 };

// Until this is set, libomp does everything.
static bool enabled;

static uint32_t look(uint32_t *lock) { return __atomic_load_n(lock, __ATOMIC_RELAXED); }
static bool is_known(uint32_t word) { return __atomic_load_n(&enabled, __ATOMIC_RELAXED) && (word & kind_bits) == test_and_set; }

static bool take(uint32_t *lock, uint32_t seen) {
  return __atomic_compare_exchange_n(lock, &seen, test_and_set | held, false, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED);
}

// A thread spins, then offers its core to others, and at last naps. Patience is counted in looks, not time,
// or on a busy machine all would starve, and the lock would pass only once in each time slice.
enum { spinning_looks = 3, patient_looks = 500, waking_looks = 5000, nap_nanoseconds = 100000 };

static void rest(int looks) {
  if (looks >= waking_looks) {
    nanosleep(&(struct timespec){.tv_nsec = nap_nanoseconds}, NULL);
    return;
  }
  if (looks >= spinning_looks) sched_yield();
#ifdef __x86_64__
  // Each look takes from the holder a cache line in which it may have its data.
  for (int i = looks < spinning_looks ? 16 << looks : 64; i > 0; i--) __builtin_ia32_pause();
#endif
}

__attribute__((noinline)) static int32_t await(uint32_t *lock) {
  for (int looks = 0;; looks += looks < waking_looks) {
    rest(looks);
    uint32_t word = look(lock), my_claim = looks >= patient_looks ? starving : 0;
    if ((word & ~my_claim) == test_and_set && take(lock, word)) return true;
    if (my_claim & ~word) __atomic_fetch_or(lock, starving, __ATOMIC_RELAXED);
  }
}

// These two report whether they did it.
int32_t ferry_critical_enter(uint32_t *lock) {
  uint32_t word = look(lock);
  if (!is_known(word)) return false;
  return word == test_and_set && take(lock, word) ? true : await(lock);
}

int32_t ferry_critical_leave(uint32_t *lock) {
  uint32_t word = look(lock);
  if (!is_known(word)) return false;
  // A starving thread whose claim this misses makes it again.
  __atomic_store_n(lock, word & (kind_bits | starving), __ATOMIC_RELEASE);
  return true;
}

// Returns whether it has set the lock, or -1 to decline.
int32_t ferry_critical_try(uint32_t *lock) {
  uint32_t word = look(lock);
  return is_known(word) ? word == test_and_set && take(lock, word) : -1;
}

static void *object_defining(const char *name) {
  Dl_info found;
  return dladdr(dlsym(RTLD_DEFAULT, name), &found) ? found.dli_fbase : NULL;
}

// Reports whether a tool, or libomp's own checks, must see each use of a lock.
static bool is_watched(void) {
  if (getenv("KMP_CONSISTENCY_CHECK") || getenv("OMP_TOOL_LIBRARIES")) return true;
  void *tool = object_defining("ompt_start_tool");
  bool has_tool = tool && tool != object_defining("__kmpc_set_lock");
  dlerror();  // The program is not to see a search that failed.
  return has_tool;
}

// A child process lacks the starving threads, and libomp forgets their claims as it unsets a lock.
static void disable(void) { enabled = false; }

__attribute__((constructor)) static void enable(void) {
  __atomic_store_n(&enabled, !is_watched() && !pthread_atfork(NULL, NULL, disable), __ATOMIC_RELAXED);
}
