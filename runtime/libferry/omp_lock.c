// OpenMP's locks and critical sections, which in libomp take four times as long.
//
// They have libomp's names, so C in the same program gets them too. Where some code could get libomp's
// instead, or the user has asked for what only those can do, each call is passed on to libomp.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <sched.h>
#include <stdbool.h>
#include <stdlib.h>
#include <time.h>

#include "device.h"

// Four bytes, as GCC's omp_lock_t has, and 0 when free. Only a thread that is starving takes it while another is.
typedef struct {
  uint16_t held, starving;
} lock;

static bool take(lock *l) { return !__atomic_exchange_n(&l->held, 1, __ATOMIC_ACQUIRE); }
static bool is_set(uint16_t *flag) { return __atomic_load_n(flag, __ATOMIC_RELAXED); }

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

__attribute__((noinline)) static void await(lock *l) {
  for (int looks = 0;; looks += looks < waking_looks) {
    rest(looks);
    bool starving = looks >= patient_looks;
    if (starving && !is_set(&l->starving)) __atomic_store_n(&l->starving, 1, __ATOMIC_RELAXED);
    if (is_set(&l->held) || (!starving && is_set(&l->starving)) || !take(l)) continue;
    if (starving) __atomic_store_n(&l->starving, 0, __ATOMIC_RELAXED);
    return;
  }
}

static bool try_acquire(lock *l) { return !is_set(&l->starving) && take(l); }

// A program may test in a loop, which is not to keep writing to the lock.
static bool test(lock *l) { return !is_set(&l->held) && try_acquire(l); }

static void acquire(lock *l) {
  if (!try_acquire(l)) await(l);
}

static void release(lock *l) { __atomic_store_n(&l->held, 0, __ATOMIC_RELEASE); }

// A nestable lock belongs to a task. Only the thread that it names looks past the first two fields.
struct nestable {
  lock lock;
  void *thread, *region, *task;
  int32_t depth;
};

static void *this_thread(void) { return &ferry_explicit_task; }

static bool is_mine(struct nestable *n) {
  return __atomic_load_n(&n->thread, __ATOMIC_RELAXED) == this_thread() && n->region == ferry_crew && n->task == ferry_explicit_task;
}

static int32_t make_mine(struct nestable *n) {
  __atomic_store_n(&n->thread, this_thread(), __ATOMIC_RELAXED);
  n->region = ferry_crew, n->task = ferry_explicit_task;
  return n->depth = 1;
}

LIBOMP int32_t __kmpc_global_thread_num(void *);
typedef void lock_routine(void *site, int32_t thread, void *lock);
typedef int32_t lock_test(void *site, int32_t thread, void *lock);
LIBOMP lock_routine __kmpc_destroy_lock, __kmpc_set_lock, __kmpc_unset_lock;
LIBOMP lock_routine __kmpc_destroy_nest_lock, __kmpc_set_nest_lock, __kmpc_unset_nest_lock;
LIBOMP lock_test __kmpc_test_lock, __kmpc_test_nest_lock;
LIBOMP void __kmpc_init_lock_with_hint(void *, int32_t, void *, uintptr_t), __kmpc_init_nest_lock_with_hint(void *, int32_t, void *, uintptr_t);
LIBOMP void __kmpc_critical_with_hint(void *, int32_t, void *, uint32_t);
LIBOMP lock_routine __kmpc_end_critical;

#define HERE NULL, __kmpc_global_thread_num(NULL)

static enum { undecided, ours, libomps } provider;
static __typeof__(__kmpc_critical_with_hint) *libomp_critical;
static lock_routine *libomp_end_critical;

static void set_lock(void *l);
static lock_routine end_critical;

static bool in_same_object(void *a, void *b) {
  Dl_info first, second;
  return dladdr(a, &first) && dladdr(b, &second) && first.dli_fbase == second.dli_fbase;
}

static bool can_replace_libomps(void) {
  if (getenv("KMP_LOCK_KIND") || getenv("KMP_CONSISTENCY_CHECK") || getenv("OMP_TOOL_LIBRARIES")) return false;
  // The program's handle leaves out libraries that were loaded privately, as Python loads them.
  void *program = dlopen(NULL, RTLD_LAZY);
  if (!program) return false;
  void *tool = dlsym(program, "ompt_start_tool");
  return (!tool || in_same_object(tool, __kmpc_set_lock)) && dlsym(program, "omp_set_lock") == set_lock &&
         dlsym(program, "__kmpc_end_critical") == end_critical;
}

// Finds the definition that this file's hides. If libomp is no library by itself, its definition has won the link.
static void *libomps_own(const char *name, void *linked) {
  Dl_info libomp;
  void *handle = dladdr(__kmpc_set_lock, &libomp) ? dlopen(libomp.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
  void *found = dlsym(handle ? handle : dlopen(NULL, RTLD_LAZY), name);
  return found ? found : linked;
}

// Another library's constructor may need a lock before this one has run.
__attribute__((constructor(101), noinline)) static void choose_provider(void) {
  if (__atomic_load_n(&provider, __ATOMIC_ACQUIRE) != undecided) return;
  bool replace = !__kmpc_set_lock || can_replace_libomps();
  if (!replace) {
    libomp_critical = libomps_own("__kmpc_critical_with_hint", __kmpc_critical_with_hint);
    libomp_end_critical = libomps_own("__kmpc_end_critical", __kmpc_end_critical);
  }
  dlerror();  // The program is not to see a search that failed.
  __atomic_store_n(&provider, replace ? ours : libomps, __ATOMIC_RELEASE);
}

static bool uses_libomp(void) {
  choose_provider();
  return provider == libomps;
}

// A short routine hands all else to one of the next two, and so saves no registers. own is the routine itself.
static bool is_known_ours(void) { return __builtin_expect(__atomic_load_n(&provider, __ATOMIC_RELAXED) == ours, 1); }

__attribute__((noinline)) static void redirect(void *l, void (*own)(void *), lock_routine *theirs) {
  uses_libomp() ? theirs(HERE, l) : own(l);
}

__attribute__((noinline)) static int32_t redirect_test(void *l, int32_t (*own)(void *), lock_test *theirs) {
  return uses_libomp() ? theirs(HERE, l) : own(l);
}

static void init_lock_with_hint(lock *l, int32_t hint) {
  if (!is_known_ours() && uses_libomp()) return __kmpc_init_lock_with_hint(HERE, l, hint);
  *l = (lock){0};
}

static void destroy_lock(void *l) {
  if (!is_known_ours()) redirect(l, destroy_lock, __kmpc_destroy_lock);
}

static void set_lock(void *l) { is_known_ours() ? acquire(l) : redirect(l, set_lock, __kmpc_set_lock); }
static void unset_lock(void *l) { is_known_ours() ? release(l) : redirect(l, unset_lock, __kmpc_unset_lock); }
static int32_t test_lock(void *l) { return is_known_ours() ? test(l) : redirect_test(l, test_lock, __kmpc_test_lock); }

static void init_nest_lock_with_hint(struct nestable **variable, int32_t hint) {
  if (!is_known_ours() && uses_libomp()) return __kmpc_init_nest_lock_with_hint(HERE, variable, hint);
  *variable = ferry_resize(NULL, sizeof **variable);
  **variable = (struct nestable){0};
}

static void destroy_nest_lock(void *variable) {
  if (!is_known_ours()) return redirect(variable, destroy_nest_lock, __kmpc_destroy_nest_lock);
  struct nestable **n = variable;
  free(*n);
  *n = NULL;
}

static int32_t test_nest_lock(void *variable) {
  if (!is_known_ours()) return redirect_test(variable, test_nest_lock, __kmpc_test_nest_lock);
  struct nestable *n = *(struct nestable **)variable;
  if (is_mine(n)) return ++n->depth;
  return test(&n->lock) ? make_mine(n) : 0;
}

static void set_nest_lock(void *variable) {
  if (!is_known_ours()) return redirect(variable, set_nest_lock, __kmpc_set_nest_lock);
  struct nestable *n = *(struct nestable **)variable;
  if (is_mine(n)) {
    n->depth++;
    return;
  }
  acquire(&n->lock);
  make_mine(n);
}

static void unset_nest_lock(void *variable) {
  if (!is_known_ours()) return redirect(variable, unset_nest_lock, __kmpc_unset_nest_lock);
  struct nestable *n = *(struct nestable **)variable;
  if (--n->depth > 0) return;
  __atomic_store_n(&n->thread, NULL, __ATOMIC_RELAXED);
  release(&n->lock);
}

static void init_lock(lock *l) { init_lock_with_hint(l, 0); }
static void init_nest_lock(struct nestable **n) { init_nest_lock_with_hint(n, 0); }
static void init_lock_with_hint_(lock *l, const int32_t *hint) { init_lock_with_hint(l, *hint); }
static void init_nest_lock_with_hint_(struct nestable **n, const int32_t *hint) { init_nest_lock_with_hint(n, *hint); }

#define IN_BOTH_LANGUAGES(name)                                       \
  WEAK_ALIAS(omp_##name, name);                                       \
  WEAK_ALIAS(omp_##name##_, name)
#define ROUTINES(kind)                                                \
  WEAK_ALIAS(omp_init_##kind##_with_hint, init_##kind##_with_hint);   \
  WEAK_ALIAS(omp_init_##kind##_with_hint_, init_##kind##_with_hint_); \
  IN_BOTH_LANGUAGES(init_##kind);                                     \
  IN_BOTH_LANGUAGES(destroy_##kind);                                  \
  IN_BOTH_LANGUAGES(set_##kind);                                      \
  IN_BOTH_LANGUAGES(unset_##kind);                                    \
  IN_BOTH_LANGUAGES(test_##kind)

ROUTINES(lock);
ROUTINES(nest_lock);

static void begin_in_libomp(void *site, int32_t thread, void *name) {
  // This hint chooses a test-and-set lock. The default is a queue, which is ten times as slow under contention.
  enum { uncontended = 1 };
  libomp_critical(site, thread, name, uncontended);
}

static void end_in_libomp(void *site, int32_t thread, void *name) { libomp_end_critical(site, thread, name); }

void ferry_critical_begin(void *name) { is_known_ours() ? acquire(name) : redirect(name, ferry_critical_begin, begin_in_libomp); }
void ferry_critical_end(void *name) { is_known_ours() ? release(name) : redirect(name, ferry_critical_end, end_in_libomp); }

static void critical_with_hint(void *site, int32_t thread, void *name, uint32_t hint) {
  uses_libomp() ? libomp_critical(site, thread, name, hint) : acquire(name);
}

static void critical(void *site, int32_t thread, void *name) { critical_with_hint(site, thread, name, 0); }
static void end_critical(void *site, int32_t thread, void *name) { uses_libomp() ? end_in_libomp(site, thread, name) : release(name); }

WEAK_ALIAS(__kmpc_critical, critical);
WEAK_ALIAS(__kmpc_critical_with_hint, critical_with_hint);
WEAK_ALIAS(__kmpc_end_critical, end_critical);
