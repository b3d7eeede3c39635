// The checker's tests of ranges, and what follows a failed inline test. These run for each loop or
// element, so they stay out of Go: a write changes its own copy's state here, and leaves the other copy's to a log.
#define _GNU_SOURCE
#include "check.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "_cgo_export.h"
#include "device.h"
#include "observe.h"
#include "queue.h"
#include "shim.h"

#define GRANULE_BYTES (1ul << 18)
#define GRANULE_STRIDE (GRANULE_BYTES + 4096)
#define GRANULES (1ul << 30)
#define SHADOW_TABLE (256 * GRANULE_STRIDE)
#define SHADOW_BYTES (1ul << 42)
#define ARENA_BYTES (1ul << 42)
#define EACH_BYTE 0x0101010101010101ul

enum { error_status = 2, unsettled = ferry_shared | ferry_stale | ferry_undefined };
enum {
  stops_reads = ferry_on_device | ferry_being_written | ferry_stale | ferry_undefined,
  stops_writes = ferry_on_device | ferry_being_written | ferry_being_read,
};
enum { unknown_bytes = -1, all_memory = -2 };

uintptr_t ferry_shadow, ferry_check_arena;
extern char ferry_unchecked_ __attribute__((weak));
struct ferry_check_globals ferry_check_globals;

static uintptr_t reserve(size_t bytes, int protection) {
  void *memory = mmap(NULL, bytes, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory != MAP_FAILED) return (uintptr_t)memory;
  fputs("ferry: error: the offload checker cannot reserve its address space; it needs `ulimit -v unlimited`\n", stderr);
  _exit(error_status);
}

// Every checked file calls this from a constructor.
void ferry_check_start(void) {
  if (ferry_check_arena) return;
  ferry_check_globals.arena = ferry_check_arena = reserve(ARENA_BYTES, PROT_READ | PROT_WRITE);
  ferry_check_globals.shadow = ferry_shadow = reserve(SHADOW_BYTES, PROT_READ | PROT_WRITE);
  madvise((void *)ferry_shadow, SHADOW_BYTES, MADV_NOHUGEPAGE);
  ferry_check_globals.all_exposed = &ferry_unchecked_ != NULL;
  ferry_start_observing();
}

static char *last_words;

void ferry_check_keep_words(char *text) { __atomic_store_n(&last_words, text, __ATOMIC_RELEASE); }

void ferry_check_last_words(void) {
  if (!__atomic_load_n(&last_words, __ATOMIC_ACQUIRE)) return;
  sleep(1); // Other threads may be about to meet an earlier fault.
  const char *text = __atomic_load_n(&last_words, __ATOMIC_ACQUIRE);
  (void)!write(STDERR_FILENO, text, strlen(text));
  _exit(error_status);
}

// A run that went on after a fault still fails. The priority puts this after the closing of files.
__attribute__((destructor(101))) static void fail_at_exit(void) {
  if (!ferry_check_globals.faults) return;
  fflush(NULL);
  _exit(error_status);
}

static inline uint8_t *shadow_of(uintptr_t at) {
  const uintptr_t *table = (uintptr_t *)(ferry_shadow + SHADOW_TABLE);
  return (uint8_t *)(ferry_shadow + __atomic_load_n(&table[at / GRANULE_BYTES % GRANULES], __ATOMIC_ACQUIRE) + at % GRANULE_BYTES);
}

static inline bool is_uniform(const uint8_t *states) { return (uintptr_t)states - ferry_shadow < SHADOW_TABLE; }
static inline bool in_arena(uintptr_t at) { return at - ferry_check_arena < ARENA_BYTES; }

static inline uintptr_t within_granule(uintptr_t at, uintptr_t bytes) {
  uintptr_t room = GRANULE_BYTES - at % GRANULE_BYTES;
  return bytes < room ? bytes : room;
}

typedef uint64_t lanes __attribute__((vector_size(16), aligned(1), may_alias));
typedef uint64_t word __attribute__((aligned(1), may_alias));

static inline uint64_t gather_granule(const uint8_t *s, uintptr_t n, uint64_t invert) {
  uint64_t found = 0;
  if (n < 8) {
    for (uintptr_t i = 0; i < n; i++) found |= s[i] ^ (uint8_t)invert;
    return found;
  }
  uintptr_t i = 0;
  if (n >= 64) {
    lanes all = {0, 0};
    for (; i + 64 <= n; i += 64) {
      const lanes *v = (const lanes *)(s + i);
      all |= ((v[0] ^ invert) | (v[1] ^ invert)) | ((v[2] ^ invert) | (v[3] ^ invert));
    }
    found = all[0] | all[1];
  }
  for (; i + 8 < n; i += 8) found |= *(const word *)(s + i) ^ invert;
  return found | (*(const word *)(s + n - 8) ^ invert);
}

// Returns every state that some bytes are in, spread over a word, with ferry_on_device inverted in the arena.
static inline uint64_t gather(uintptr_t at, uintptr_t bytes) {
  uint64_t found = 0, invert = in_arena(at) ? ferry_on_device * EACH_BYTE : 0;
  for (uintptr_t n; bytes; at += n, bytes -= n) {
    n = within_granule(at, bytes);
    const uint8_t *s = shadow_of(at);
    found |= is_uniform(s) ? *s * EACH_BYTE ^ invert : gather_granule(s, n, invert);
  }
  return found;
}

static inline bool has(uint64_t found, uint8_t states) { return found & states * EACH_BYTE; }

// The shadow is stored to only where it changes, which spares its pages. Go changes a granule that has no states of its own.
static void settle(uintptr_t at, uintptr_t bytes) {
  for (uintptr_t n; bytes; at += n, bytes -= n) {
    uint8_t *s = shadow_of(at);
    uintptr_t i = 0;
    n = within_granule(at, bytes);
    if (is_uniform(s)) {
      FERRY_KEEP_FP;
      if (*s & unsettled) ferry_go_check_settle(at, n);
      continue;
    }
    for (; i + 8 <= n; i += 8)
      if (has(*(word *)(s + i), unsettled)) *(word *)(s + i) &= ~(unsettled * EACH_BYTE);
    for (; i < n; i++)
      if (s[i] & unsettled) s[i] &= ~unsettled;
  }
}

static struct ferry_check_log *own_log(void) {
  static __thread struct ferry_check_log *log;
  if (log) return log;
  log = (struct ferry_check_log *)reserve(sizeof *log, PROT_READ | PROT_WRITE);
  while (!__atomic_compare_exchange_n(&ferry_check_globals.logs, &log->next, log, false, __ATOMIC_RELEASE, __ATOMIC_RELAXED)) {
  }
  return log;
}

// An access that goes on from one of the last few becomes part of it.
static bool extend(struct ferry_check_log *log, const struct ferry_check_entry *e) {
  enum { recent = 8 };
  for (int32_t i = log->count - 1; i >= 0 && i >= log->count - recent; i--) {
    struct ferry_check_entry *old = &log->entries[i];
    if (e->lo > old->hi || e->hi < old->lo) continue;
    if (old->site != e->site || old->launch != e->launch || old->access != e->access || old->changed != e->changed) continue;
    if (e->lo < old->lo) old->lo = e->lo;
    if (e->hi > old->hi) old->hi = e->hi;
    return true;
  }
  return false;
}

static void append(struct ferry_check_entry e) {
  struct ferry_check_log *log = own_log();
  while (__atomic_exchange_n(&log->lock, 1, __ATOMIC_ACQUIRE)) {
  }
  if (!extend(log, &e)) log->entries[log->count++] = e;
  bool full = log->count == ferry_log_entries;
  __atomic_store_n(&log->lock, 0, __ATOMIC_RELEASE);
  if (!full) return;
  FERRY_KEEP_FP;
  ferry_go_check_drain();
}

// Carries out an access unless it may be a fault.
static inline bool admit(void *site, int32_t access, uintptr_t at, uintptr_t bytes, int32_t launch) {
  uint64_t found = gather(at, bytes);
  bool writes = access & ferry_writes;
  if (has(found, writes ? stops_writes : stops_reads)) return false;
  bool changed = writes && has(found, unsettled);
  if (changed) settle(at, bytes);
  if (changed || launch) append((struct ferry_check_entry){at, at + bytes, site, launch, access & (ferry_writes | ferry_atomically), changed});
  return true;
}

static inline bool on_own_side(int32_t access, uintptr_t at) {
  return in_arena(at) ? ferry_space != 0 : !(access & ferry_needs_mapping) || !ferry_space;
}

static inline int32_t launch_for(int32_t access, uintptr_t at) {
  return in_arena(at) && !(access & ferry_perhaps) ? ferry_check_launch : 0;
}

// A descriptor that device code has set may lead anywhere.
static bool is_attached(uintptr_t cell) {
  uint64_t found = gather(cell, sizeof cell);
  uintptr_t data = *(uintptr_t *)cell;
  return !has(found, ferry_on_device | ferry_stale) && (!data || in_arena(data) || !has(found, ferry_shared));
}

enum { window_slots = 64, manners = 4, gap_bits = 30 };

// A thread's windows, by the gigabyte of the address and by the manner of access.
static __thread struct slot {
  struct ferry_check_window window;
  int32_t launch;
} (*slots)[manners];

static inline struct slot *slot_for(int32_t access, uintptr_t at) {
  return &slots[(at >> gap_bits) % window_slots][!!(access & ferry_writes) + 2 * !!(access & ferry_atomically)];
}

// Notes an access of a followed launch without the log, if the thread has a window on it. Returns whether it has.
static inline bool note_in_window(int32_t access, uintptr_t at, uintptr_t bytes) {
  const struct slot *slot = slot_for(access, at);
  if (slot->launch != ferry_check_launch || at < slot->window.lo || at + bytes > slot->window.hi) return false;
  for (uintptr_t n, offset = at - slot->window.lo; slot->window.bits && bytes; offset += n, bytes -= n) {
    n = bytes < 8 - offset % 8 ? bytes : 8 - offset % 8;
    uint8_t *bits = &slot->window.bits[offset / 8], mask = 0xff >> (8 - n) << offset % 8;
    if (n == 8)
      __atomic_store_n(bits, mask, __ATOMIC_RELAXED);
    else if (~__atomic_load_n(bits, __ATOMIC_RELAXED) & mask)
      __atomic_fetch_or(bits, mask, __ATOMIC_RELAXED);
  }
  return true;
}

static void open_window(int32_t access, uintptr_t at) {
  if (!slots) slots = (void *)reserve(window_slots * sizeof *slots, PROT_READ | PROT_WRITE);
  struct slot *slot = slot_for(access, at);
  if (slot->launch == ferry_check_launch) return;
  FERRY_KEEP_FP;
  ferry_go_check_window(slot->launch = ferry_check_launch, at, access & (ferry_writes | ferry_atomically), &slot->window);
}

static inline bool admit_element(void *site, int32_t access, uintptr_t at, uintptr_t bytes) {
  int32_t launch = launch_for(access, at);
  if (launch) open_window(access, at);
  return on_own_side(access, at) && admit(site, access, at, bytes, launch && note_in_window(access, at, bytes) ? 0 : launch);
}

__attribute__((noinline)) static void judge(void *site, unsigned char *name, int32_t access, uintptr_t at, int64_t bytes, int64_t s1,
                                            int64_t s2, int64_t s3, int64_t s4, int64_t s5, int64_t s6) {
  if (ferry_check_moot || (access & ferry_follows ? !ferry_space || is_attached(at) : admit_element(site, access, at, bytes))) return;
  FERRY_KEEP_FP;
  ferry_check_moot = ferry_go_check_access(site, name, access, at, bytes, (int64_t[]){s1, s2, s3, s4, s5, s6});
}

// Every element that a followed launch uses by itself comes here, so the usual case has a short way out.
void ferry_check_access(void *site, unsigned char *name, int32_t access, uintptr_t at, int64_t bytes, int64_t s1, int64_t s2,
                        int64_t s3, int64_t s4, int64_t s5, int64_t s6) {
  if (ferry_check_launch && slots && bytes > 0 && bytes <= 8 && !(access & ferry_follows)) {
    uint64_t found = (*(const word *)shadow_of(at) ^ ferry_on_device * EACH_BYTE) << (64 - 8 * bytes);
    if (!has(found, access & ferry_writes ? stops_writes | unsettled : stops_reads) && note_in_window(access, at, bytes)) return;
  }
  judge(site, name, access, at, bytes, s1, s2, s3, s4, s5, s6);
}

struct axis {
  int64_t count, stride;
};

static inline void order(struct axis *a, struct axis *b) {
  if (a->stride <= b->stride) return;
  struct axis first = *b;
  *b = *a, *a = first;
}

// Reports whether a loop may touch a box of elements with no further test, and if so does to their state what the loop would.
int32_t ferry_check_range(void *site, int32_t access, uintptr_t at, int64_t bytes, int64_t n1, int64_t s1, int64_t n2,
                          int64_t s2, int64_t n3, int64_t s3) {
  if (n1 <= 0 || n2 <= 0 || n3 <= 0 || ferry_check_moot) return true;
  if (at >> 48 || !on_own_side(access, at)) return false;
  int32_t launch = launch_for(access, at);
  if (n2 == 1 && n3 == 1 && (n1 == 1 || s1 == bytes)) return !((at + n1 * bytes) >> 48) && admit(site, access, at, n1 * bytes, launch);

  struct axis axes[] = {{n1, s1}, {n2, s2}, {n3, s3}};
  uintptr_t reach = bytes;
  for (struct axis *a = axes; a < axes + 3; a++) {
    if (a->stride < 0) at += (a->count - 1) * a->stride, a->stride = -a->stride;
    reach += (a->count - 1) * a->stride;
  }
  if ((at | reach | (at + reach)) >> 48) return false;
  order(&axes[0], &axes[1]), order(&axes[1], &axes[2]), order(&axes[0], &axes[1]);
  for (struct axis *a = axes; a < axes + 3; a++)
    if (a->stride <= bytes) bytes += (a->count - 1) * a->stride, a->count = 1;
  for (int64_t k = 0; k < axes[2].count; k++)
    for (int64_t j = 0; j < axes[1].count; j++)
      for (int64_t i = 0; i < axes[0].count; i++)
        if (!admit(site, access, at + i * axes[0].stride + j * axes[1].stride + k * axes[2].stride, bytes, launch)) return false;
  return true;
}

// A copy that the compiler makes for an argument is no read: it hands the state on.
void ferry_check_carry(void *site, unsigned char *name, uintptr_t to, uintptr_t from, int64_t bytes) {
  if (!has(gather(from, bytes), ferry_stale | ferry_undefined)) {
    ferry_check_access(site, name, ferry_writes, to, bytes, 0, 0, 0, 0, 0, 0);
    return;
  }
  FERRY_KEEP_FP;
  ferry_go_check_carry(to, from, bytes);
}

static inline int64_t epoch(void) { return __atomic_load_n(&ferry_check_globals.epoch, __ATOMIC_RELAXED); }

void ferry_check_free(void *site, unsigned char *name, uintptr_t at, int64_t bytes) {
  if (!epoch() || !at || bytes <= 0 || !gather(at, bytes)) return;
  FERRY_KEEP_FP;
  ferry_go_check_free(site, name, at, bytes);
}

// A loop may hand a library one column after another. What was dealt with stays so until Go changes the shadow.
void ferry_check_unknown(void *site, uintptr_t at, int64_t bytes) {
  enum { remembered = 8 };
  static __thread struct {
    uintptr_t lo, hi;
    int64_t epoch;
  } known[remembered];
  static __thread unsigned next;
  int64_t now = epoch();
  if (!now || !at || at >> 48 || !bytes || (bytes == unknown_bytes && !*shadow_of(at))) return;
  if (bytes < unknown_bytes) at = -bytes; // Each of these is remembered under an address of its own.
  uintptr_t hi = at + (bytes > 0 ? bytes : 1);
  for (int i = 0; i < remembered; i++)
    if (known[i].epoch == now && known[i].lo <= at && hi <= known[i].hi) return;
  if (bytes < 0 || has(gather(at, bytes), unsettled)) {
    FERRY_KEEP_FP;
    hi = ferry_go_check_unknown(site, at, bytes);
  } else if (bytes < 256) {
    return;
  }
  next = (next + 1) % remembered;
  known[next].lo = at, known[next].hi = hi, known[next].epoch = now;
}

void ferry_check_called_back(void) { ferry_check_unknown(ferry_check_caller().call, 1, all_memory); }

void ferry_check_expose(uintptr_t at, int64_t bytes) {
  if (ferry_check_globals.all_exposed || !at || at >> 48 || !bytes || ferry_space) return;
  if (*shadow_of(at) & *shadow_of(bytes > 0 ? at + bytes - 1 : at) & ferry_exposed) return;
  FERRY_KEEP_FP;
  ferry_go_check_expose(at, bytes);
}

void ferry_check_buffer(void *site, unsigned char *name, int32_t access, void *descriptor, int64_t bytes, int64_t s1, int64_t s2,
                        int64_t s3, int64_t s4, int64_t s5, int64_t s6) {
  if (!epoch() && !(access & ferry_held)) return;
  FERRY_KEEP_FP;
  ferry_go_check_buffer(site, name, access, descriptor, bytes, (int64_t[]){s1, s2, s3, s4, s5, s6});
}

void ferry_check_transfer(void *site, int32_t step, int32_t owner, int64_t key, int64_t detail) {
  enum { complete = 1, by_task = 4 };
  if ((step == complete && !epoch()) || (owner == by_task && ferry_space)) return;
  FERRY_KEEP_FP;
  ferry_go_check_transfer(site, step, owner, key, detail);
}
