// Doacross loops. The thread that has a row, which is one iteration of the shared loops, runs its inner iterations in order.
// So one word says how far it has come, and a plain store posts that. libomp sets a bit for each iteration, with a locked instruction.
#include <sched.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

extern bool ferry_may_bypass_libomp;

enum { line_words = 8, remembered_rows = 4, least_padded_row = 16, spinning_looks = 200 };

// The compiler gives one of these for each loop, outermost first, and then how many of the loops are shared.
struct limits { int64_t from, to, step; };

struct range { int64_t from, step; uint64_t trips; };

// A visit is one thread's part in a run. It remembers what it last saw, since each look takes a cache line from the row's thread.
struct visit {
  struct run *run;
  struct { uint64_t row, done; } seen[remembered_rows];
  int64_t gap[line_words];
};

// A run is one execution of a loop. With NOWAIT a region has several at a time, in a list.
struct run {
  struct run *next;
  int64_t number;
  int32_t visitors, depth, shared;
  uint64_t spacing, *done;
  struct range *ranges;
  int64_t gap[line_words];
  struct visit visits[];
};

static void rest(int looks) {
  if (looks >= spinning_looks) sched_yield();
#ifdef __x86_64__
  for (int i = 0; i < 8; i++) __builtin_ia32_pause();
#endif
}

// The word that leads to a region's list has this value while a thread works on the list.
#define TAKEN ((struct run *)1)

static struct run *take(struct run **list) {
  for (int looks = 0;; looks += looks < spinning_looks) {
    struct run *first = __atomic_exchange_n(list, TAKEN, __ATOMIC_ACQUIRE);
    if (first != TAKEN) return first;
    rest(looks);
  }
}

static void *cleared(size_t count, size_t size) {
  void *block = calloc(count, size);
  if (!block) {
    fputs("error: out of memory for the iterations of a doacross loop\n", stderr);
    exit(EXIT_FAILURE);
  }
  return block;
}

static uint64_t magnitude(int64_t step) { return step < 0 ? -(uint64_t)step : (uint64_t)step; }

// distance is enormous for a value that comes before the first.
static uint64_t distance(int64_t from, int64_t value, int64_t step) { return step < 0 ? (uint64_t)from - value : (uint64_t)value - from; }

static struct run *new_run(int32_t threads, int32_t depth, const struct limits *limits) {
  struct run *run = cleared(1, sizeof *run + threads * sizeof *run->visits + depth * sizeof *run->ranges);
  run->visitors = threads, run->depth = depth, run->shared = *(const int64_t *)&limits[depth];
  run->ranges = (struct range *)&run->visits[threads];
  uint64_t rows = 1, row_length = 1;
  for (int d = 0; d < depth; d++) {
    struct limits l = limits[d];
    run->ranges[d] = (struct range){l.from, l.step, distance(l.from, l.to, l.step) / magnitude(l.step) + 1};
    *(d < run->shared ? &rows : &row_length) *= run->ranges[d].trips;
  }
  run->spacing = row_length < least_padded_row ? 1 : line_words;
  run->done = cleared(rows, run->spacing * sizeof *run->done);
  return run;
}

// This returns null if libomp is to order the loop. No loop of the nest may be empty.
struct visit *ferry_doacross_enter(struct run **list, int64_t number, int32_t thread, int32_t threads, int32_t depth, const struct limits *limits) {
  if (!__atomic_load_n(&ferry_may_bypass_libomp, __ATOMIC_RELAXED)) return NULL;
  struct run *first = take(list), *run = first;
  while (run && run->number != number) run = run->next;
  if (!run) {
    run = new_run(threads, depth, limits);
    run->number = number, run->next = first, first = run;
  }
  __atomic_store_n(list, first, __ATOMIC_RELEASE);
  run->visits[thread].run = run;
  return &run->visits[thread];
}

void ferry_doacross_leave(struct visit *visit, struct run **list) {
  struct run *first = take(list), *run = visit->run, **link = &first;
  bool last = --run->visitors == 0;
  if (last) {
    while (*link != run) link = &(*link)->next;
    *link = run->next;
  }
  __atomic_store_n(list, first, __ATOMIC_RELEASE);
  if (last) free(run->done), free(run);
}

// locate finds the row of an iteration and its place in that. It reports whether the nest has such an iteration.
static inline bool locate(const struct run *run, const int64_t *indices, uint64_t *row, uint64_t *place) {
  *row = *place = 0;
  for (int d = 0; d < run->depth; d++) {
    struct range r = run->ranges[d];
    uint64_t trip = distance(r.from, indices[d], r.step), step = magnitude(r.step);
    if (step > 1) {
      if (trip % step != 0) return false;
      trip /= step;
    }
    if (trip >= r.trips) return false;
    if (d < run->shared) *row = *row * r.trips + trip;
    else *place = *place * r.trips + trip;
  }
  return true;
}

void ferry_doacross_post(struct visit *visit, const int64_t *indices) {
  uint64_t row, place;
  const struct run *run = visit->run;
  if (locate(run, indices, &row, &place)) __atomic_store_n(&run->done[row * run->spacing], place + 1, __ATOMIC_RELEASE);
}

void ferry_doacross_wait(struct visit *visit, const int64_t *indices) {
  uint64_t row, place;
  const struct run *run = visit->run;
  if (!locate(run, indices, &row, &place)) return;
  __auto_type seen = &visit->seen[row % remembered_rows];
  if (seen->row == row && seen->done > place) return;
  seen->row = row;
  for (int looks = 0; (seen->done = __atomic_load_n(&run->done[row * run->spacing], __ATOMIC_ACQUIRE)) <= place; looks += looks < spinning_looks) rest(looks);
}
