// Quick paths for OpenMP's simple locks and critical sections, which in libomp take several times as long.
// They are linked into the program, since a call into a shared library costs as much as the lock.
//
// libomp chooses the kind of lock. These functions know the word of its test-and-set kind, so other code may use the same lock
// through libomp at the same time, however it was linked or loaded. They decline any other kind, and the caller goes to libomp.
#include <sched.h>
#include <stdbool.h>
#include <stdint.h>
#include <time.h>

// The low byte tells the kind, and the rest is 0 in a free lock. So libomp takes a lock that is kept for a starving thread to be held.
enum { kind_bits = 0xff, test_and_set = 3, held = 1 << 8, starving = 1 << 30 };

extern bool ferry_may_bypass_libomp;

static uint32_t look(uint32_t *lock) { return __atomic_load_n(lock, __ATOMIC_RELAXED); }
static bool is_known(uint32_t word) {
  return __builtin_expect(__atomic_load_n(&ferry_may_bypass_libomp, __ATOMIC_RELAXED) && (word & kind_bits) == test_and_set, true);
}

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
  return __builtin_expect(word == test_and_set && take(lock, word), true) ? true : await(lock);
}

int32_t ferry_critical_leave(uint32_t *lock) {
  uint32_t word = look(lock);
  if (!is_known(word)) return false;
  // A starving thread whose claim this misses makes it again.
  __atomic_store_n(lock, word & (kind_bits | starving), __ATOMIC_RELEASE);
  return true;
}

void omp_init_lock_with_hint(uint32_t *, uintptr_t);
void omp_destroy_lock(uint32_t *), omp_set_lock(uint32_t *), omp_unset_lock(uint32_t *);
int omp_test_lock(uint32_t *);

// This hint chooses a test-and-set lock. libomp's default is a queue, which is ten times as slow under contention.
enum { uncontended = 1 };

// A program may have its own routine of such a name.
#define FORTRAN __attribute__((weak))

// A test-and-set lock is only its word, so those after the first are copies of what libomp made.
FORTRAN void omp_init_lock_(uint32_t *lock) {
  static uint32_t first;
  uint32_t word = look(&first);
  if (is_known(word)) {
    *lock = word;
    return;
  }
  omp_init_lock_with_hint(lock, uncontended);
  __atomic_store_n(&first, *lock, __ATOMIC_RELAXED);
}

FORTRAN void omp_destroy_lock_(uint32_t *lock) {
  if (is_known(*lock)) *lock = 0;
  else omp_destroy_lock(lock);
}

FORTRAN void omp_set_lock_(uint32_t *lock) {
  if (!ferry_critical_enter(lock)) omp_set_lock(lock);
}

FORTRAN void omp_unset_lock_(uint32_t *lock) {
  if (!ferry_critical_leave(lock)) omp_unset_lock(lock);
}

FORTRAN int32_t omp_test_lock_(uint32_t *lock) {
  uint32_t word = look(lock);
  return is_known(word) ? word == test_and_set && take(lock, word) : omp_test_lock(lock) != 0;
}
