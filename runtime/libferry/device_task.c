// OpenMP tasks and task reductions. libomp schedules the tasks; package abi describes the calls.
#include <pthread.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "device.h"
#include "gpu.h"
#include "libomp.h"

// Where code runs. A task runs where its creator did, whichever thread takes it.
struct place {
  int32_t space, team, teams, outer_levels;
};

static struct place current_place(void) { return (struct place){ferry_space, ferry_team, ferry_teams, ferry_outer_levels}; }

static void move_to(struct place p) { ferry_space = p.space, ferry_team = p.team, ferry_teams = p.teams, ferry_outer_levels = p.outer_levels; }

// libomp's kmp_task_t, and what Ferry keeps after it. The task's data and then its arguments follow.
struct task {
  void *shareds, *routine;
  int32_t part;
  void *destructors;
  int32_t priority;

  alignas(16) void (*code)(int32_t *, int32_t *, void *);
  void *arguments;
  struct place place;
  bool included;       // see struct frame
  atomic_int *backlog; // the count that it leaves when it starts, if any
  alignas(16) char data[];
};

// libomp's kmp_depend_info_t and ident_t.
struct dependence {
  intptr_t address;
  size_t bytes;
  uint8_t flags;
};
static struct {
  int32_t words[4];
  const char *source;
} location = {{0, 2, 0, 0}, ";unknown;unknown;0;0;;"};

enum { task_tied = 0x1, task_final = 0x2, task_priority = 0x20, task_detachable = 0x40 };
enum { plain_task = 1, recursive_task }; // abi.TaskKind

#define HERE &location, __kmpc_global_thread_num(&location)

// What a thread has said of its next task, and the data of the task that it is starting.
static __thread struct {
  void (*code)(int32_t *, int32_t *, void *);
  void *arguments, *data;
  size_t bytes, data_bytes;
  int32_t kind, final, priority;
  int32_t thread;  // libomp's number for this one, once a task has been allocated
  struct dependence *dependences;
  int32_t room;
  struct ferry_target_task target; // with the same dependences
  struct task *queued;             // the one whose work is to go to a queue
  alignas(16) char draft[192];     // the data of a plain task, until it is known whether libomp is to have it
} next;

// A plain task that is running. libomp hears of one that ran at once only if it comes to defer a child.
struct frame {
  struct task *task; // libomp's, or NULL
  bool included;     // all its descendants run at once
  int32_t threads;   // 0 until asked
};
static __thread struct frame *running;

// How many plain tasks this thread has deferred that are ready and have not started.
static __thread atomic_int backlog;

void ferry_task_plain(int32_t kind) { next.kind = kind; }

void ferry_task_body(void (*code)(int32_t *, int32_t *, void *), void *arguments, int64_t bytes) {
  next.code = code, next.arguments = arguments, next.bytes = bytes;
}

void *ferry_task_data(void) { return next.data; }

static int32_t run(int32_t thread, struct task *task) {
  struct place before = current_place();
  struct frame *outer = running, frame = {task, task->included, 0};
  if (task->backlog) atomic_fetch_sub_explicit(task->backlog, 1, memory_order_relaxed);
  move_to(task->place);
  running = task->backlog || task->included ? &frame : NULL, next.data = task->data;
  if (task == next.queued) next.queued = NULL;
  task->code(&thread, &thread, task->arguments);
  running = outer;
  move_to(before);
  return 0;
}

// Has libomp take what this thread does next for a new task.
static struct task *begin_in_place(int32_t flags) {
  int32_t thread = __kmpc_global_thread_num(&location);
  struct task *task = __kmpc_omp_task_alloc(&location, thread, task_tied | flags, sizeof *task, 0, run);
  __kmpc_omp_task_begin_if0(&location, thread, task);
  return task;
}

// Makes the running task libomp's current one.
static inline void introduce(void) {
  if (running && !running->task) running->task = begin_in_place(running->included ? task_final : 0);
}

struct task *ferry_task_parent_begin(void) { return begin_in_place(0); }

// The children go first, since the locks of mutexinoutset end with their parent.
void ferry_task_parent_end(struct task *parent) {
  __kmpc_omp_taskwait(HERE);
  __kmpc_omp_task_complete_if0(HERE, parent);
}

static struct task *task_of(void *data) { return (struct task *)((char *)data - offsetof(struct task, data)); }

static struct task *allocate(int32_t flags) {
  introduce();
  flags |= task_tied | (next.final ? task_final : 0) | (next.priority > 0 ? task_priority : 0);
  next.thread = __kmpc_global_thread_num(&location);
  struct task *task = __kmpc_omp_task_alloc(&location, next.thread, flags, sizeof *task + next.data_bytes + next.bytes, 0, run);
  task->priority = next.priority, task->code = next.code, task->place = current_place();
  task->included = next.kind && next.final, task->backlog = NULL;
  task->arguments = memcpy(task->data + next.data_bytes, next.arguments, next.bytes);
  next.kind = 0;
  return task;
}

void *ferry_task_create(int32_t final, int32_t priority, int32_t detachable, int64_t bytes) {
  next.final = final, next.priority = priority, next.data_bytes = (bytes + 15) & ~15;
  if (!next.kind || detachable || next.data_bytes > sizeof next.draft)
    return memset(allocate(detachable ? task_detachable : 0)->data, 0, next.data_bytes);
  return bytes <= 32 ? memset(next.draft, 0, 32) : memset(next.draft, 0, bytes);  // The first needs no call.
}

// Runs the drafted task at once, unless other threads may have use for it.
static bool run_draft(bool deferred) {
  struct frame *outer = running, frame = {NULL, next.final, 0};
  if (outer) frame.included |= outer->included, frame.threads = outer->threads;
  if (deferred && !(outer && outer->included)) {
    if (!frame.threads) frame.threads = omp_get_num_threads();
    if (outer) outer->threads = frame.threads;
    // A thread that takes a recursive task makes more, so a few keep the team busy.
    int enough = next.kind == recursive_task ? 2 * frame.threads : 128;
    if (frame.threads > 1 && atomic_load_explicit(&backlog, memory_order_relaxed) < enough) return false;
  }
  int32_t unused = 0;
  running = &frame, next.kind = 0, next.data = next.draft;
  next.code(&unused, &unused, next.arguments);
  if (frame.task) __kmpc_omp_task_complete_if0(HERE, frame.task);
  running = outer;
  return true;
}

static struct task *publish_draft(bool is_ready) {
  struct task *task = allocate(0);
  memcpy(task->data, next.draft, next.data_bytes);
  // A cancelled task never starts, and would be counted for ever.
  if (is_ready && !omp_get_cancellation()) task->backlog = &backlog, atomic_fetch_add_explicit(&backlog, 1, memory_order_relaxed);
  return task;
}

void *ferry_task_event(void *data) { return __kmpc_task_allow_completion_event(HERE, task_of(data)); }

void ferry_task_depend(int64_t word) {
  // libomp's flags for each abi.DependenceKind.
  static const uint8_t flags[8] = {0, 0x1, 0x3, 0x4, 0x8, 0x80};
  int32_t i = next.target.count++;
  if (i == next.room) {
    next.room = 2 * next.room + 8;
    next.dependences = ferry_resize(next.dependences, next.room * sizeof *next.dependences);
    next.target.dependences = ferry_resize(next.target.dependences, next.room * sizeof word);
  }
  next.dependences[i] = (struct dependence){word >> 3, 0, flags[word & 7]};
  next.target.dependences[i] = word;
}

void ferry_task_target(int32_t kind, int32_t device) { next.target.kind = kind, next.target.device = device; }

// libomp is done with the list before it runs any task that could start another.
static struct ferry_target_task take_dependences(void) {
  struct ferry_target_task taken = next.target;
  next.target.kind = next.target.count = 0;
  return taken;
}

void ferry_task_await(void) {
  struct ferry_target_task listed = take_dependences();
  if (listed.count == 0) return;
  introduce();
  ferry_gpu_begin_task(&listed);
  __kmpc_omp_wait_deps(HERE, listed.count, next.dependences, 0, NULL);
}

static void hand_over(struct task *task, int32_t dependences) {
  if (dependences > 0)
    __kmpc_omp_task_with_deps(&location, next.thread, task, dependences, next.dependences, 0, NULL);
  else
    __kmpc_omp_task(&location, next.thread, task);
}

void ferry_task_start(void *data, int32_t deferred) {
  bool drafted = data == next.draft, is_ready = !next.target.count && !next.target.kind;
  if (drafted && is_ready && run_draft(deferred)) return;
  struct task *task = drafted ? publish_draft(is_ready) : task_of(data);
  if (!deferred) {
    int32_t thread = next.thread;
    if (!is_ready) ferry_task_await();
    __kmpc_omp_task_begin_if0(&location, thread, task);
    run(thread, task);
    __kmpc_omp_task_complete_if0(&location, thread, task);
    return;
  }
  struct ferry_target_task listed = take_dependences();
  if (!ferry_gpu_begin_task(&listed)) return hand_over(task, listed.count);
  next.queued = task;
  hand_over(task, listed.count);
  ferry_gpu_end_task(&listed);
  // libomp has kept the task until a detached one completes. It will then use no queue.
  if (next.queued) ferry_gpu_await_tasks();
  next.queued = NULL;
}

void ferry_task_wait(void) {
  if (running && !running->task) return;  // It has no child left.
  __kmpc_omp_taskwait(HERE);
  ferry_gpu_await_tasks();
}

void ferry_task_barrier(void) { ferry_gpu_await_tasks(); }

void ferry_task_yield(void) {
  introduce();  // Or libomp could start a sibling, which might wait for a critical section that this task is in.
  __kmpc_omp_taskyield(HERE, 0);
}

void ferry_task_group_begin(void) {
  introduce();
  __kmpc_taskgroup(HERE);
}

void ferry_task_group_end(void) {
  __kmpc_end_taskgroup(HERE);
  ferry_gpu_await_tasks();
}

// The items of the task reductions in progress, and the private copies of them, latest first.
static struct published {
  struct published *next;
  void *item, *accumulator;
} *published;
static pthread_mutex_t publishing = PTHREAD_MUTEX_INITIALIZER, combining = PTHREAD_MUTEX_INITIALIZER;

struct published *ferry_task_publish(void *item, void *accumulator) {
  struct published *entry = ferry_resize(NULL, sizeof *entry);
  pthread_mutex_lock(&publishing);
  *entry = (struct published){published, item, accumulator};
  published = entry;
  pthread_mutex_unlock(&publishing);
  return entry;
}

void ferry_task_withdraw(struct published *entry) {
  pthread_mutex_lock(&publishing);
  struct published **link = &published;
  while (*link != entry) link = &(*link)->next;
  *link = entry->next;
  pthread_mutex_unlock(&publishing);
  free(entry);
}

void *ferry_task_accumulator(void *site, void *item) {
  pthread_mutex_lock(&publishing);
  struct published *entry = published;
  while (entry && entry->item != item) entry = entry->next;
  void *accumulator = entry ? entry->accumulator : NULL;
  pthread_mutex_unlock(&publishing);
  if (!entry) ferry_fail(site, "no enclosing construct has a task reduction on this item of in_reduction", 0, 0, 0);
  return accumulator;
}

void ferry_task_lock(void) { pthread_mutex_lock(&combining); }
void ferry_task_unlock(void) { pthread_mutex_unlock(&combining); }
